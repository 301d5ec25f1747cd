#pragma once

#include "cli/invocation.h"

namespace pmu {

// Each takes an invocation whose config file has been read and found valid.

ExitStatus run_serve(const Invocation& invocation, const Log& log);
ExitStatus run_scrape(const Invocation& invocation, const Log& log);
ExitStatus run_check(const Invocation& invocation);
ExitStatus run_events(const Invocation& invocation);

}  // namespace pmu
