#pragma once

#include "counting/monitor/snapshot.h"
#include "exposition/series/own_metrics.h"

namespace pmu {

void describe_event(OwnMetrics& metrics, std::string_view scope, const std::string& event,
                    const std::string& profile, const std::optional<Error>& problem);
/// What is counted, what is not, and why.
void describe_counting(OwnMetrics& metrics, const Snapshot& snapshot);
void describe_collector(OwnMetrics& metrics, const std::string& collector, bool success,
                        Duration duration);
void describe_process(OwnMetrics& metrics);

}  // namespace pmu
