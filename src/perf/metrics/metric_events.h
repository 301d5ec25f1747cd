#pragma once

#include <map>

#include "perf/events/plan.h"
#include "perf/metrics/portable_metric.h"

namespace pmu {

/// How a host counts a name in a formula.
struct MetricEvent {
  enum class Source { kOwnGroup, kListed, kProfile };

  Source source = Source::kOwnGroup;
  EventRequest request;
  Scope scope = Scope::kCore;
  std::string profile;
  std::vector<EventSpec> specs;
};

/// Resolves the names in formulas, each once.
class MetricEvents {
 public:
  MetricEvents(const Catalog& catalog, std::span<const GroupRequest> listed)
      : catalog_(catalog), listed_(listed) {}

  Result<MetricEvent> find(const PortableMetric& metric, const std::string& name);

 private:
  std::optional<Result<MetricEvent>> find_in_profiles(const PortableMetric& metric,
                                                      const std::string& label);
  [[nodiscard]] Result<MetricEvent> resolve_event(const std::string& text, Scope scope) const;

  const Catalog& catalog_;
  std::span<const GroupRequest> listed_;
  /// Made when the first label is asked for.
  std::vector<std::pair<std::string, Plan>> profiles_;
  std::map<std::pair<std::string, Scope>, Result<MetricEvent>> resolved_;
};

}  // namespace pmu
