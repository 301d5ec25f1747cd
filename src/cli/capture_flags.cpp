#include "cli/capture_flags.h"

namespace pmu {

void add_capture_flags(Flags& /*flags*/, WebSettings& /*web*/) {}

}  // namespace pmu
