// Every query of every dashboard, on the invented series of fleet.yaml, against expected.yaml.
#include <gtest/gtest.h>
#include <yaml-cpp/yaml.h>

#include <cstdio>
#include <set>

#include "dashboards/viewer.h"

namespace pmu::test {
namespace {

constexpr int kFleetEnd = 1200;
constexpr int kScrapeInterval = 60;

YAML::Node data_file(const std::string& name) {
  return YAML::LoadFile(PMU_SOURCE_DIR "/tests/dashboards/" + name);
}

LabelMap map_of(const YAML::Node& node) {
  return node ? node.as<LabelMap>() : LabelMap{};
}

/// An entry's series, each with a gauge's value or a counter's rate.
std::vector<Series> series_of(const YAML::Node& entry) {
  std::string text;
  for (const auto& [name, value] : map_of(entry["series"]))
    text.append(name).append(" " + value + "\n");
  std::vector<Series> all = Scrape{text}.all();
  for (const auto& [event, rate] : map_of(entry["events"])) {
    all.push_back({"container_perf_events_total", {{"event", event}}, std::stod(rate)});
  }
  for (const auto& event : entry["counted"]) {
    all.push_back({"pmu_exporter_event_up", {{"event", event.Scalar()}, {"scope", "core"}}, 1});
  }
  for (Series& series : all) {
    series.labels.merge(map_of(entry["labels"]));
    series.labels.merge(map_of(entry["target"]));
  }
  return all;
}

History fleet_history() {
  History history;
  for (const auto& entry : data_file("fleet.yaml")) {
    const int from = entry["from"].as<int>(0);
    const int born = entry["born"].as<int>(from);
    const int until = entry["until"].as<int>(kFleetEnd);
    const int restart = entry["restart"].as<int>(kFleetEnd);
    for (const Series& series : series_of(entry)) {
      for (int second = until; second > from; second -= kScrapeInterval) {
        const bool counts = series.name.ends_with("_total") || series.name.ends_with("_bucket") ||
                            series.name == "container_memory_bandwidth_bytes";
        const double factor = counts ? second - (second > restart ? restart : born) : 1;
        history.add({series.name, series.labels, series.value * factor}, second);
      }
    }
  }
  return history;
}

Readings readings_from(const Panel& panel, const YAML::Node& expected) {
  Readings readings;
  for (const auto& line : expected) {
    const std::string name = line.first.Scalar();
    if (!panel.is_table) {
      readings[name] = line.second.as<double>();
      continue;
    }
    EXPECT_EQ(line.second.size(), panel.queries.size()) << panel.name << ", " << name;
    for (std::size_t column = 0; column < panel.queries.size(); ++column) {
      const YAML::Node cell = line.second[column];
      if (!cell.IsNull()) readings[name + ": " + panel.queries[column].id] = cell.as<double>();
    }
  }
  return readings;
}

/// Checks one view of a dashboard, and notes the queries and menus that gave an expected value.
void check_view(const BackfilledPrometheus& prometheus, const Dashboard& dashboard,
                const YAML::Node& view, std::set<std::string>& checked) {
  LabelMap choices = map_of(view["choose"]);
  SCOPED_TRACE(testing::PrintToString(choices));
  choices.insert({{"__rate_interval", "150s"}, {"__range", "15m"}});
  const Viewer viewer{prometheus, dashboard, choices};

  std::size_t found = 0;
  for (const Panel& panel : dashboard.panels) {
    const YAML::Node expected = view["panels"][panel.name.substr(dashboard.name.size() + 1)];
    if (!expected) continue;
    ++found;
    viewer.expect(panel, readings_from(panel, expected));
    for (const Panel::Query& query : panel.queries) {
      if (!viewer.read(panel, query).empty()) checked.insert(panel.name + "/" + query.id);
    }
  }
  EXPECT_EQ(found, view["panels"].size()) << dashboard.name << " lacks an expected panel";

  for (const auto& menu : view["menus"]) {
    const std::string name = menu.first.Scalar();
    EXPECT_EQ(viewer.menu(dashboard.menus.at(name)), menu.second.as<std::vector<std::string>>());
    checked.insert(dashboard.name + "/$" + name);
  }
}

TEST(Fleet, EveryQueryGivesTheExpectedValues) {
  const BackfilledPrometheus prometheus{fleet_history()};
  const YAML::Node expected = data_file("expected.yaml");
  const std::vector<Dashboard> dashboards = load_dashboards();
  ASSERT_EQ(dashboards.size(), expected.size());

  std::set<std::string> checked;
  for (const Dashboard& dashboard : dashboards) {
    for (const auto& view : expected[dashboard.name])
      check_view(prometheus, dashboard, view, checked);
    for (const Panel& panel : dashboard.panels) {
      for (const Panel::Query& query : panel.queries) {
        EXPECT_TRUE(checked.contains(panel.name + "/" + query.id))
            << "expected.yaml has no value for query " << query.id << " of " << panel.name;
      }
    }
    for (const auto& [name, query] : dashboard.menus) {
      EXPECT_TRUE(checked.contains(dashboard.name + "/$" + name))
          << "expected.yaml has no choices for " << query;
    }
  }
  std::printf("%zu queries of panels and menus\n", checked.size());
}

}  // namespace
}  // namespace pmu::test
