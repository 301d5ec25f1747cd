#pragma once

#include <map>
#include <string>
#include <vector>

#include "dashboards/history.h"

namespace pmu::test {

struct Panel {
  struct Query {
    std::string id;
    std::string text;
    std::string legend;
  };

  /// As in `fabric/Traffic`.
  std::string name;
  bool is_table = false;
  /// A table's label columns.
  std::vector<std::string> labels;
  std::vector<Query> queries;
};

struct Dashboard {
  std::string name;
  /// What each variable stands for until the user changes it.
  LabelMap defaults;
  /// Each menu's `label_values` query.
  LabelMap menus;
  /// Each hidden variable's `query_result` query, whose label `kinds` is the value.
  LabelMap hidden;
  std::vector<Panel> panels;
};

/// The chart's dashboards.
std::vector<Dashboard> load_dashboards();

/// What a user reads: a graph's values by legend, and a table's by `ROW'S LABELS: COLUMN`.
using Readings = std::map<std::string, double>;

/// Does Grafana's part: fills in the variables, asks Prometheus and names the results.
class Viewer {
 public:
  Viewer(const BackfilledPrometheus& prometheus, const Dashboard& dashboard, LabelMap choices);

  [[nodiscard]] Readings read(const Panel& panel, const Panel::Query& query) const;
  /// Fails the test unless the panel shows these and nothing else.
  void expect(const Panel& panel, const Readings& expected) const;
  [[nodiscard]] std::vector<std::string> menu(const std::string& query) const;

 private:
  [[nodiscard]] std::string filled_in(std::string query) const;

  const BackfilledPrometheus& prometheus_;
  LabelMap variables_;
};

}  // namespace pmu::test
