#include "app/diagnosis/metric_cost.h"

#include <gtest/gtest.h>
#include <linux/perf_event.h>

namespace pmu {
namespace {

/// The groups {a, b} and {c, d}, and the metrics a / b and c / b.
Forecast forecast_of_two_groups() {
  Forecast forecast{.metrics = {{.label = "whole"}, {.label = "parted"}}, .counters_asked = 4};
  forecast.formulas.metrics = {{{"whole", "", *parse_formula("a / b")}},
                               {{"parted", "", *parse_formula("c / b")}}};
  forecast.core.groups.assign(2, {.cpus = {0}});
  for (const char* label : {"a", "b", "c", "d"}) {
    const std::size_t event = forecast.core.events.size();
    forecast.core.events.push_back({.label = label});
    forecast.core.groups[event / 2].members.push_back({event, {.type = PERF_TYPE_RAW}});
  }
  return forecast;
}

TEST(MetricCost, IsCountersAloneWhileAllGroupsFit) {
  const Finding finding = judge_metrics({.free_counters = 4}, forecast_of_two_groups());
  EXPECT_EQ(finding.summary, "2 of 2 given, with 4 counters in 2 groups, counted all the time");
  EXPECT_EQ(finding.level, Finding::Level::kOk);
}

TEST(MetricCost, NamesTheMetricsThatMultiplexingMakesEstimates) {
  const Finding finding = judge_metrics({.free_counters = 2}, forecast_of_two_groups());
  EXPECT_EQ(finding.summary,
            "2 of 2 given, with 4 counters in 2 groups, counted at most 50% of the time; these use "
            "events that are counted at different times: parted");
  EXPECT_EQ(finding.level, Finding::Level::kWarning);
}

}  // namespace
}  // namespace pmu
