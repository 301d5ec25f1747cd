#include "dashboards/viewer.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

namespace pmu::test {
namespace {

using Json = nlohmann::json;

Panel panel_from(const std::string& dashboard, const Json& json) {
  Panel panel;
  panel.name = dashboard + "/" + json.at("title").get<std::string>();
  panel.is_table = json.at("type") == "table";
  for (const Json& target : json.at("targets")) {
    panel.queries.push_back(
        {target.at("refId"), target.at("expr"), target.value("legendFormat", "")});
  }
  if (!panel.is_table) return panel;

  const auto& organize = json.at("transformations").back().at("options");
  const auto places = organize.at("indexByName").get<std::map<std::string, std::size_t>>();
  panel.labels.resize(places.size() - panel.queries.size());
  for (const auto& [field, place] : places) {
    if (!field.starts_with("Value")) panel.labels.at(place) = field;
  }
  return panel;
}

Dashboard dashboard_from(const Json& json) {
  Dashboard dashboard;
  dashboard.name = json.at("uid").get<std::string>().substr(std::string_view{"pmu-"}.size());
  for (const Json& variable : json.at("templating").at("list")) {
    const std::string name = variable.at("name");
    if (variable.at("type") == "textbox") dashboard.defaults[name] = variable.at("query");
    if (variable.at("type") != "query") continue;
    const std::string query = variable.at("query");
    if (query.starts_with("query_result(")) {
      dashboard.hidden[name] = query.substr(query.find('('));
      continue;
    }
    dashboard.defaults[name] = variable.at("allValue");
    dashboard.menus[name] = query;
  }
  for (const Json& panel : json.at("panels")) {
    if (panel.at("type") != "row") dashboard.panels.push_back(panel_from(dashboard.name, panel));
    // A closed row holds its panels.
    for (const Json& inner : panel.value("panels", Json::array())) {
      dashboard.panels.push_back(panel_from(dashboard.name, inner));
    }
  }
  return dashboard;
}

void replace_each(std::string& text, const std::string& from, const std::string& to) {
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
}

/// A label that the series lacks leaves nothing behind, and spaces collapse as on a web page.
std::string legend_of(std::string pattern, const LabelMap& labels) {
  for (const auto& [name, value] : labels) replace_each(pattern, "{{" + name + "}}", value);
  std::istringstream words{pattern};
  std::string legend;
  for (std::string word; words >> word;) {
    if (!word.starts_with("{{")) legend += (legend.empty() ? "" : " ") + word;
  }
  return legend;
}

std::string cell_of(const Panel& table, const std::string& column, LabelMap labels) {
  std::string pattern;
  for (const std::string& label : table.labels) pattern += " {{" + label + "}}";
  std::string cell = legend_of(pattern, labels) + ": " + column;
  for (const std::string& label : table.labels) labels.erase(label);
  EXPECT_EQ(labels, LabelMap{}) << table.name << " has columns that it does not place";
  return cell;
}

}  // namespace

std::vector<Dashboard> load_dashboards() {
  std::vector<Dashboard> dashboards;
  for (const auto& file :
       std::filesystem::directory_iterator{PMU_SOURCE_DIR "/helm/pmu-exporter/dashboards"}) {
    dashboards.push_back(dashboard_from(Json::parse(content_of(file.path()))));
  }
  return dashboards;
}

Viewer::Viewer(const BackfilledPrometheus& prometheus, const Dashboard& dashboard, LabelMap choices)
    : prometheus_(prometheus), variables_(std::move(choices)) {
  variables_.insert(dashboard.defaults.begin(), dashboard.defaults.end());
  for (const auto& [name, query] : dashboard.hidden) {
    const std::vector<Series> answer = prometheus_.instant(filled_in(query));
    EXPECT_EQ(answer.size(), 1) << name;
    variables_[name] = answer.at(0).labels.at("kinds");
  }
}

std::string Viewer::filled_in(std::string query) const {
  for (const auto& [name, value] : variables_) replace_each(query, "$" + name, value);
  // What is left would match nothing, in silence. `$1` is label_replace's.
  std::string rest = query;
  replace_each(rest, "$1", "");
  EXPECT_EQ(rest.find('$'), std::string::npos) << "an unknown variable in " << query;
  return query;
}

Readings Viewer::read(const Panel& panel, const Panel::Query& query) const {
  const std::string text = filled_in(query.text);
  Readings readings;
  for (const Series& series :
       panel.is_table ? prometheus_.instant(text) : prometheus_.range(text)) {
    const std::string name = panel.is_table ? cell_of(panel, query.id, series.labels)
                                            : legend_of(query.legend, series.labels);
    EXPECT_TRUE(readings.emplace(name, series.value).second) << panel.name << " repeats " << name;
  }
  return readings;
}

void Viewer::expect(const Panel& panel, const Readings& expected) const {
  Readings shown;
  for (const Panel::Query& query : panel.queries) shown.merge(read(panel, query));
  for (const auto& [name, value] : expected) {
    const auto found = shown.extract(name);
    if (found.empty()) {
      ADD_FAILURE() << panel.name << " lacks " << name;
    } else {
      EXPECT_NEAR(found.mapped(), value, std::abs(value) * 1e-4) << panel.name << ", " << name;
    }
  }
  EXPECT_EQ(shown, Readings{}) << panel.name << " shows more than is expected";
}

std::vector<std::string> Viewer::menu(const std::string& query) const {
  const std::string call = filled_in(query);
  const std::size_t open = call.find('(') + 1;
  const std::size_t comma = call.rfind(", ");
  return prometheus_.label_values(call.substr(open, comma - open),
                                  call.substr(comma + 2, call.size() - comma - 3));
}

}  // namespace pmu::test
