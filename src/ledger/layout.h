#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pmu {

/// A series that every counted cgroup has.
struct Column {
  std::string event;
  /// Empty when the CPUs are summed.
  std::optional<int> cpu;

  auto operator<=>(const Column&) const = default;
};

struct GroupShape {
  /// Ascending.
  std::vector<int> cpus;
  /// The `event` label of each member; empty for one that feeds no series.
  std::vector<std::string> events;
};

/// Says which column each counter feeds. A slot is one member of one group, on one CPU or on all.
class Layout {
 public:
  Layout(std::vector<GroupShape> groups, bool per_cpu);

  [[nodiscard]] bool per_cpu() const { return per_cpu_; }
  [[nodiscard]] std::size_t slot_count() const { return column_by_slot_.size(); }
  /// The slot of the group's first member. The other members follow it.
  [[nodiscard]] std::size_t first_slot(std::size_t group, int cpu) const;
  [[nodiscard]] std::optional<std::size_t> column_of(std::size_t slot) const {
    return column_by_slot_[slot];
  }
  [[nodiscard]] const std::shared_ptr<const std::vector<Column>>& columns() const {
    return columns_;
  }

 private:
  std::vector<GroupShape> groups_;
  bool per_cpu_;
  std::vector<std::size_t> first_slots_;
  std::vector<std::optional<std::size_t>> column_by_slot_;
  std::shared_ptr<const std::vector<Column>> columns_;
};

}  // namespace pmu
