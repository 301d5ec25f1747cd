#include "ledger/layout.h"

#include <algorithm>
#include <map>

namespace pmu {

Layout::Layout(std::vector<GroupShape> groups, bool per_cpu)
    : groups_(std::move(groups)), per_cpu_(per_cpu) {
  std::vector<Column> columns;
  std::map<Column, std::size_t> indices;
  const auto add_slots = [&](const GroupShape& group, std::optional<int> cpu) {
    for (const std::string& event : group.events) {
      auto& column = column_by_slot_.emplace_back();
      if (event.empty()) continue;
      const auto [entry, is_new] = indices.try_emplace({event, cpu}, columns.size());
      if (is_new) columns.push_back(entry->first);
      column = entry->second;
    }
  };
  for (const GroupShape& group : groups_) {
    first_slots_.push_back(slot_count());
    if (per_cpu_) {
      for (const int cpu : group.cpus) add_slots(group, cpu);
    } else {
      add_slots(group, std::nullopt);
    }
  }
  columns_ = std::make_shared<const std::vector<Column>>(std::move(columns));
}

std::size_t Layout::first_slot(std::size_t group, int cpu) const {
  if (!per_cpu_) return first_slots_[group];
  const GroupShape& shape = groups_[group];
  const std::size_t lane = std::ranges::lower_bound(shape.cpus, cpu) - shape.cpus.begin();
  return first_slots_[group] + lane * shape.events.size();
}

}  // namespace pmu
