#include <gtest/gtest.h>

#include <algorithm>

#include "dashboards/viewer.h"

namespace pmu::test {
namespace {

/// In each cluster the counters say that `shop` and `new` use one CPU. The rules, from the second
/// at which they start, say that `shop` uses two, and do not know `new`. Pods are named as
/// clusters.
History clusters_with_rules_from(const std::map<std::string, int>& starts) {
  History history;
  for (int second = 0; second <= 1200; second += 60) {
    for (const auto& [cluster, start] : starts) {
      history.add({"pmu_exporter_build_info", {{"cluster", cluster}, {"node", "a"}}, 1}, second);
      LabelMap labels{{"cluster", cluster}, {"namespace", "shop"}, {"event", "task-clock"}};
      if (second >= start) {
        history.add({"cluster:pmu_exporter_build_info:count", {{"cluster", cluster}}, 1}, second);
        history.add({"namespace:container_perf_events:rate5m", labels, 2e9}, second);
      }
      labels.insert({{"node", "a"}, {"cgroup_kind", "container"}});
      for (const char* name : {"shop", "new"}) {
        labels["namespace"] = labels["id"] = name;
        labels["pod"] = cluster;
        history.add({"container_perf_events_total", labels, second * 1e9}, second);
        if (second >= start && labels["id"] == "shop") {
          history.add({"cgroup:container_perf_events:rate5m", labels, 2e9}, second);
        }
      }
    }
  }
  return history;
}

TEST(Summaries, ReadTheCountersOnlyWhereTheRulesDoNotCoverTheTimeRange) {
  const BackfilledPrometheus prometheus{
      clusters_with_rules_from({{"always", 0}, {"lately", 900}, {"never", 9999}})};
  const std::vector<Dashboard> dashboards = load_dashboards();
  const Dashboard& containers = *std::ranges::find(dashboards, "containers", &Dashboard::name);
  const auto panel = [&](const std::string& title) {
    return *std::ranges::find(containers.panels, "containers/" + title, &Panel::name);
  };
  for (const auto& [cluster, expected] : std::map<std::string, Readings>{
           {"always", {{"always shop", 2}}},
           {"lately", {{"lately shop", 2}, {"lately new", 1}}},
           {"always|never",
            {{"always shop", 2}, {"always new", 1}, {"never shop", 1}, {"never new", 1}}}}) {
    SCOPED_TRACE(cluster);
    const LabelMap choices{{"cluster", cluster}, {"__rate_interval", "150s"}, {"__range", "15m"}};
    const Viewer viewer{prometheus, containers, choices};
    viewer.expect(panel("CPUs by namespace"), expected);
    Readings rows;
    for (const auto& [line, cpus] : expected) {
      const std::size_t space = line.find(' ');
      rows[line.substr(space + 1) + " " + line.substr(0, space) + " a: CPUs"] = cpus;
    }
    viewer.expect(panel("Busiest now"), rows);
  }
}

}  // namespace
}  // namespace pmu::test
