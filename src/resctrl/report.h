#pragma once

#include <map>

#include "cgroups/identity/identity.h"
#include "resctrl/meter.h"
#include "resctrl/value_reader.h"

namespace pmu::resctrl {

struct Row {
  std::string path;
  std::shared_ptr<const Identity> identity;
  /// There may be fewer than the domains have.
  Cells cells;
  /// Its own, or that of a workload in it. It then has no cells.
  std::optional<Obstacle> obstacle;
};

/// All that one read shows.
struct Report {
  Features features;
  std::vector<Domain> domains;
  std::vector<Row> rows;
  /// Workloads that have threads: in groups of ours, in none, or in another tool's.
  std::size_t monitored = 0;
  std::size_t waiting = 0;
  std::size_t foreign = 0;
  /// The files that had no number.
  std::map<Status, std::size_t> unread;
};

}  // namespace pmu::resctrl
