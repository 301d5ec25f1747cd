#pragma once

#include "app/diagnosis/finding.h"
#include "counting/settings/settings.h"

namespace pmu {

/// Whether the resctrl collector can work here. It changes nothing.
Finding judge_resctrl(const HostSettings& host);

}  // namespace pmu
