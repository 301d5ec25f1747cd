#include "perf/metrics/fleet.h"

#include "perf/metrics/host_metric.h"

namespace pmu {

FleetMetrics metrics_for_fleet(const MetricSettings& settings, std::vector<MetricTable> tables,
                               const Catalog& catalog, std::span<const GroupRequest> listed) {
  struct Refusal {
    Error error;
    bool is_of_group = false;
  };
  FleetMetrics fleet;
  std::set<std::pair<std::string, std::string>> formulas;
  std::set<std::string> given;
  std::map<std::string, Refusal> refused;
  std::map<std::string, Error> unknown;
  std::map<std::string, std::size_t> times_unknown;
  for (MetricTable& table : tables) {
    if (!table.problem.empty()) fleet.warnings.push_back({.what = table.problem});
    MetricLibrary library{settings.custom, std::move(table)};
    for (const ChosenMetric& chosen : library.choose(settings.names)) {
      auto metric = make_portable(library, chosen, catalog, listed);
      if (metric) {
        given.insert(metric->name);
        if (formulas.emplace(metric->name, metric->id).second)
          fleet.metrics.push_back(*std::move(metric));
        continue;
      }
      const Error error = as_metric_problem(chosen.name, metric.error());
      if (chosen.definition != nullptr) {
        refused.emplace(chosen.name, Refusal{error, !chosen.group.empty()});
        continue;
      }
      // The model that has a name like it gives the better advice.
      if (!unknown.contains(chosen.name) || error.remedy.ends_with('?'))
        unknown.insert_or_assign(chosen.name, error);
      if (++times_unknown[chosen.name] == tables.size())
        fleet.errors.push_back(unknown.at(chosen.name));
    }
  }
  for (const auto& [name, refusal] : refused) {
    if (given.contains(name)) continue;
    (refusal.is_of_group ? fleet.warnings : fleet.errors).push_back(refusal.error);
  }
  return fleet;
}

}  // namespace pmu
