#include "infiniband/netdev_statistics.h"

#include <algorithm>

namespace pmu {
namespace {

bool same_series(const NetdevKey& left, const NetdevKey& right) {
  if (left.kind != right.kind) return false;
  if (left.kind == NetdevKey::Kind::kCounter) return left.name == right.name;
  return left.direction == right.direction && left.priority == right.priority;
}

}  // namespace

bool NetdevStatistics::find_keys(const Ethtool& ethtool, std::uint32_t count, Instant now) {
  count_.reset();
  positions_.clear();
  const auto names = statistic_names(ethtool, count);
  if (!names) return false;
  for (std::size_t index = 0; index < names->size(); ++index) {
    auto key = netdev_key((*names)[index]);
    if (key && std::ranges::none_of(positions_, [&](const Position& earlier) {
          return same_series(earlier.last.key, *key);
        })) {
      positions_.push_back({index, {*std::move(key)}});
    }
  }
  count_ = count;
  found_at_ = now;
  return true;
}

bool NetdevStatistics::any_fell(const std::vector<std::uint64_t>& values) const {
  return std::ranges::any_of(positions_, [&](const Position& position) {
    return values[position.index] < position.last.value;
  });
}

std::optional<std::vector<NetdevCounter>> NetdevStatistics::read(const Ethtool& ethtool,
                                                                 Instant now) {
  const auto count = count_statistics(ethtool);
  if (!count) return std::nullopt;
  std::vector<NetdevCounter> counters;
  if (*count == 0) return counters;
  const bool known = count == count_ && now < found_at_ + kLifetime;
  if (!known && !find_keys(ethtool, *count, now)) return std::nullopt;
  // The values cost firmware commands.
  if (positions_.empty()) return counters;
  const auto values = statistic_values(ethtool, *count);
  if (!values) return std::nullopt;
  // When flow control moves to another priority, mlx5 has as many statistics under other names.
  if (any_fell(*values) && !find_keys(ethtool, *count, now)) return std::nullopt;
  counters.reserve(positions_.size());
  for (auto& [index, last] : positions_) {
    last.value = (*values)[index];
    counters.push_back(last);
  }
  return counters;
}

}  // namespace pmu
