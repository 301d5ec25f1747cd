#pragma once

#include "counting/monitor/snapshot.h"
#include "exposition/series/own_metrics.h"

namespace pmu {

/// The reason is the problem's own unless one is given.
void describe_event(OwnMetrics& metrics, std::string_view scope, const std::string& event,
                    const std::string& profile, const std::optional<Error>& problem,
                    std::string_view reason = {});
/// What is counted, what is not, and why.
void describe_counting(OwnMetrics& metrics, const Snapshot& snapshot);
void describe_collector(OwnMetrics& metrics, const std::string& collector, bool success,
                        Duration duration);
void describe_process(OwnMetrics& metrics);

}  // namespace pmu
