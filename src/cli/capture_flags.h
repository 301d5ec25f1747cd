#pragma once

#include "cli/flags.h"
#include "daemon/daemon.h"

namespace pmu {

void add_capture_flags(Flags& flags, WebSettings& web);

}  // namespace pmu
