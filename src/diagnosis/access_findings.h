#pragma once

#include "diagnosis/finding.h"
#include "diagnosis/forecast.h"

namespace pmu {

// Whether this process is allowed to count.

Finding judge_capabilities(const HostSurvey& host, const Forecast& forecast);
Finding judge_paranoid(const HostSurvey& host, const Forecast& forecast);
Finding judge_seccomp(const HostSurvey& host, const Forecast& forecast);

}  // namespace pmu
