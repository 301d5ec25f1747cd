#pragma once

#include <map>

#include "perf/events/event_spec.h"
#include "perf/expression/named_formula.h"

namespace pmu {

/// One of the config's metrics, as this host gives it.
struct HostMetric : NamedFormula {
  /// Core metrics are given for each cgroup, uncore metrics for each socket.
  Scope scope = Scope::kCore;
  /// As `PortableMetric::id`.
  std::string id;
  /// Set if the config names only this group of it.
  std::string group;
  /// Why it is not given. The formula is then empty.
  std::optional<Error> problem;
};

struct HostMetrics {
  std::vector<HostMetric> metrics;
  /// What went into the formulas, by `constant_name`.
  std::map<std::string, double> constants;
};

/// `#smt_on`, `has_event(cycles-t)`
std::string constant_name(const FormulaStep& step);

/// Makes the reason for which one of a metric's events is not counted that of the metric.
Error as_metric_problem(const std::string& metric, Error error);

}  // namespace pmu
