#pragma once

#include "perf/events/catalog.h"
#include "perf/events/request.h"
#include "perf/metrics/metric_library.h"

namespace pmu {

/// A metric as every host of a CPU model has it. What differs between hosts is still a constant.
struct PortableMetric : WrittenOut {
  std::string name;
  std::string unit;
  /// Core metrics are given for each cgroup, uncore metrics for each socket.
  Scope scope = Scope::kCore;
  /// A digest of the formula, by which a rule finds the hosts that it is for.
  std::string id;
};

/// `listed` are the config's groups. The catalog only helps with events that the tables do not
/// have, so it may be another host's. The error has no `what`.
Result<PortableMetric> make_portable(MetricLibrary& library, const ChosenMetric& chosen,
                                     const Catalog& catalog, std::span<const GroupRequest> listed);

/// The event of the config's own groups that has this label, and its scope.
std::optional<std::pair<EventRequest, Scope>> find_listed(std::span<const GroupRequest> listed,
                                                          const std::string& label);

/// Twelve hexadecimal digits that are the same in every version.
std::string digest_of(std::string_view text);

}  // namespace pmu
