#include "resctrl/rows.h"

#include <algorithm>

namespace pmu::resctrl {
namespace {

/// A sum that lacks a part is unknown.
void add_to(Cells& sum, const GroupReading* part, std::size_t width) {
  sum.resize(width, WideCount{0});
  for (std::size_t cell = 0; cell < width; ++cell) {
    auto& value = sum[cell];
    if (part == nullptr || !part->values[cell].is_read()) {
      value.reset();
    } else if (value) {
      *value += part->values[cell].bytes;
    }
  }
}

/// The kernel's totals only tell which were measured: they start again with each group.
void take_totals(Cells& sum, const Cells& totals) {
  // It has no group because it has no threads, so nothing is being missed.
  if (sum.empty()) sum = totals;
  for (std::size_t cell = 0; cell < sum.size(); ++cell) {
    if (sum[cell] && !is_level(cell)) sum[cell] = totals.at(cell);
  }
}

}  // namespace

std::map<CgroupId, Row> sum_workloads(const Assignment& assignment, const Accounts& accounts,
                                      std::span<const GroupReading> readings, std::size_t width) {
  std::map<GroupName, const GroupReading*> by_name;
  for (const GroupReading& reading : readings) by_name[reading.name] = &reading;
  const Owners& owners = assignment.owners();
  std::map<CgroupId, Row> rows;
  for (const auto& [id, owner] : owners) {
    if (!owner.is_workload) continue;
    const std::optional<Obstacle> obstacle = assignment.state_of(id).obstacle;
    const std::vector<GroupName> groups = assignment.groups_of(id);
    for (CgroupId above = id; above != 0; above = owners.at(above).parent) {
      Row& row = rows[above];
      if (obstacle) row.obstacle = obstacle;
      for (const GroupName& group : groups) add_to(row.cells, by_name[group], width);
    }
  }
  for (auto& [id, row] : rows) {
    const auto account = accounts.all().find(owners.at(id).path);
    if (row.obstacle || account == accounts.all().end()) {
      row.cells.clear();
    } else {
      take_totals(row.cells, account->second.totals);
    }
  }
  return rows;
}

void count_workloads(const Assignment& assignment, Report& report) {
  const auto is_foreign = [&](const GroupName& group) { return assignment.is_foreign(group); };
  for (const auto& [id, owner] : assignment.owners()) {
    if (!owner.is_workload) continue;
    const std::vector<GroupName> groups = assignment.groups_of(id);
    if (std::ranges::any_of(groups, is_foreign)) {
      ++report.foreign;
    } else if (assignment.state_of(id).obstacle) {
      ++report.waiting;
    } else if (!groups.empty()) {
      ++report.monitored;
    }
  }
}

}  // namespace pmu::resctrl
