#include "perf/metrics/fleet.h"

#include "perf/metrics/host_metric.h"

namespace pmu {
namespace {

/// Collects what each model makes of the config's names.
class FleetSurvey {
 public:
  explicit FleetSurvey(std::size_t models) : models_(models) {}

  void warn(std::string problem) { fleet_.warnings.push_back({.what = std::move(problem)}); }

  void add(PortableMetric metric) {
    if (formulas_[metric.name].insert(metric.id).second)
      fleet_.metrics.push_back(std::move(metric));
  }

  void refuse(const ChosenMetric& chosen, const Error& cause) {
    const Error error = as_metric_problem(chosen.name, cause);
    if (chosen.definition != nullptr) {
      refused_.emplace(chosen.name, Refused{error, !chosen.group.empty()});
      return;
    }
    Unknown& unknown = unknown_[chosen.name];
    // The model that has a name like it gives the better advice.
    if (unknown.times == 0 || error.remedy.ends_with('?')) unknown.error = error;
    if (++unknown.times == models_) fleet_.errors.push_back(unknown.error);
  }

  FleetMetrics finish() {
    for (const auto& [name, refused] : refused_) {
      if (formulas_.contains(name)) continue;
      (refused.is_of_group ? fleet_.warnings : fleet_.errors).push_back(refused.error);
    }
    return std::move(fleet_);
  }

 private:
  struct Refused {
    Error error;
    bool is_of_group = false;
  };
  struct Unknown {
    Error error;
    std::size_t times = 0;
  };

  std::size_t models_;
  FleetMetrics fleet_;
  /// The ids of each metric's.
  std::map<std::string, std::set<std::string>> formulas_;
  std::map<std::string, Refused> refused_;
  std::map<std::string, Unknown> unknown_;
};

}  // namespace

FleetMetrics metrics_for_fleet(const MetricSettings& settings, std::vector<MetricTable> tables,
                               const Catalog& catalog, std::span<const GroupRequest> listed) {
  FleetSurvey survey{tables.size()};
  for (MetricTable& table : tables) {
    if (!table.problem.empty()) survey.warn(table.problem);
    MetricLibrary library{settings.custom, std::move(table)};
    for (const ChosenMetric& chosen : library.choose(settings.names)) {
      if (auto metric = make_portable(library, chosen, catalog, listed)) {
        survey.add(*std::move(metric));
      } else {
        survey.refuse(chosen, metric.error());
      }
    }
  }
  return survey.finish();
}

}  // namespace pmu
