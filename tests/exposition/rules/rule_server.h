#pragma once

#include <string>
#include <vector>

#include "support/scrape.h"

namespace pmu::test {

/// Backfills a real Prometheus, has it evaluate the rule file, and returns what that recorded as
/// `cgroup:pmu_metric:rate5m` and `socket:pmu_metric:rate5m`. The value of a series whose name ends
/// in `_total` is its rate.
std::vector<Series> evaluate_rules(const std::string& rules, const std::vector<Series>& inputs);

}  // namespace pmu::test
