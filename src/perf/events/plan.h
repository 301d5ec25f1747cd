#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "perf/events/resolver.h"

namespace pmu {

/// One value of the `event` label, however many groups and profiles name it.
struct PlannedEvent {
  std::string label;
  /// The first group that names it, and that group's profile.
  std::size_t request = 0;
  std::string profile;
  /// One for each PMU; for a profile's sum, one for each term.
  std::vector<EventSpec> encodings;
  /// Why it, or its share on some uncore PMU, is not counted.
  std::optional<Error> problem;
  /// A core hardware event that cannot truly stay 0 on a whole machine while cycles advance.
  bool never_zero = false;
};

struct GroupMember {
  /// Index into `Plan::events`.
  std::size_t event = 0;
  EventSpec spec;
  /// False when an earlier group counts the same event: it is opened, but feeds no series.
  bool reported = true;
  /// Opened only because `event` cannot be without it, and never reported.
  bool auxiliary = false;
  /// Means nothing without the member before it, so a group is never split between the two.
  bool needs_previous = false;
};

/// A leader and its members, to be opened on each of `cpus`.
struct PlannedGroup {
  /// The requested group, of which this is the part for some CPUs or for one uncore PMU.
  std::size_t request = 0;
  /// Set for uncore groups.
  std::string pmu;
  CpuList cpus;
  std::vector<GroupMember> members;
  /// Set where the group goes on with what this earlier request began: a sum, or a split group.
  std::optional<std::size_t> continues;
  /// A profile's group, or a weak one. Its labels matter more than that they be counted together.
  bool may_split = false;

  /// The request that its labels belong to.
  [[nodiscard]] std::size_t first_request() const { return continues.value_or(request); }
  [[nodiscard]] bool holds(std::size_t event) const;
};

/// What to open for one scope.
struct Plan {
  std::vector<PlannedEvent> events;
  std::vector<PlannedGroup> groups;

  /// The label of each member; empty for one that is not reported.
  [[nodiscard]] std::vector<std::string> labels_of(const PlannedGroup& group) const;
  /// Gives the error to every event that has none yet, and drops all groups.
  void abandon(const Error& error);
};

/// Resolves the requests of this scope. An event that fails gets a problem; the rest go on.
Plan make_plan(const Catalog& catalog, Scope scope, std::span<const GroupRequest> requests);

/// Lets the first group that holds an event report it, and drops the groups that report nothing.
/// A sum that has lost some of its terms gets a problem.
void assign_reporters(Plan& plan);

}  // namespace pmu
