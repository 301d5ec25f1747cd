#include "resctrl/meter.h"

#include <algorithm>
#include <unordered_set>
#include <utility>

namespace pmu::resctrl {

std::vector<Meter::Last>& Meter::last_of(const GroupReading& reading) {
  machine_.resize(std::max(machine_.size(), reading.values.size()));
  std::vector<Last>& last = groups_[reading.inode];
  last.resize(reading.values.size());
  return last;
}

Cells Meter::observe(const GroupReading& reading) {
  std::vector<Last>& last = last_of(reading);
  Cells growth(last.size());
  for (std::size_t cell = 0; cell < last.size(); ++cell) {
    const Value& value = reading.values[cell];
    if (is_level(cell) || !value.is_read()) continue;
    const std::uint64_t before = std::exchange(last[cell].bytes, value.bytes);
    const std::uint64_t grown = value.bytes >= before ? value.bytes - before : value.bytes;
    growth[cell] = grown;
    machine_[cell] += grown;
  }
  return growth;
}

/// One low read is a group that went in the middle of it. Two are a counter that started again.
std::uint64_t Meter::growth_of_remainder(Last& last, std::uint64_t remainder) {
  if (remainder >= last.bytes) return remainder - std::exchange(last, {remainder}).bytes;
  last = last.has_fallen ? Last{remainder} : Last{last.bytes, true};
  return 0;
}

Cells Meter::measure_machine(std::span<const GroupReading> all) {
  const std::size_t width = all.empty() ? 0 : all.back().values.size();
  Cells machine(width, WideCount{0});
  std::vector<std::uint64_t> in_monitors(width);
  std::unordered_set<std::uint64_t> seen;
  for (const GroupReading& reading : all) {
    seen.insert(reading.inode);
    if (!reading.name.monitor.empty()) {
      for (std::size_t cell = 0; cell < width; ++cell)
        in_monitors[cell] += reading.values[cell].bytes;
      continue;
    }
    std::vector<Last>& last = last_of(reading);
    for (std::size_t cell = 0; cell < width; ++cell) {
      const Value& value = reading.values[cell];
      const std::uint64_t counted = std::min(value.bytes, std::exchange(in_monitors[cell], 0));
      if (!value.is_read()) {
        machine[cell].reset();
      } else if (!is_level(cell)) {
        machine_[cell] += growth_of_remainder(last[cell], value.bytes - counted);
      } else if (auto& level = machine[cell]) {
        *level += value.bytes;
      }
    }
  }
  for (std::size_t cell = 0; cell < width; ++cell) {
    if (machine[cell] && !is_level(cell)) machine[cell] = machine_[cell];
  }
  std::erase_if(groups_, [&](const auto& group) { return !seen.contains(group.first); });
  return machine;
}

}  // namespace pmu::resctrl
