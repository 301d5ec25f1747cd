#include "http/settings.h"

namespace pmu {

Result<bool> requires_credentials(const HttpSettings& settings) {
  if (settings.config_file.empty()) return false;
  return Error{.reason = Reason::kInvalidInput,
               .what = "--web.config.file",
               .cause = "this build cannot read it"};
}

}  // namespace pmu
