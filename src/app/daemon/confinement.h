#pragma once

#include "base/log.h"
#include "base/os/fd.h"
#include "counting/settings/settings.h"
#include "exposition/collectors/collector_list.h"

namespace pmu {

/// Gives up the privileges that serving does not need. Call it before any thread starts.
/// Tracepoints are found through `host` and the descriptor from then on, so keep both.
Result<Fd> confine(HostSettings& host, const CollectorList& collectors, bool writes_captures,
                   const Log& log);

}  // namespace pmu
