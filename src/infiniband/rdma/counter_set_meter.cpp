#include "infiniband/rdma/counter_set_meter.h"

#include <algorithm>
#include <optional>

namespace pmu {
namespace {

/// A dump resumes by position, so it can skip a set when an earlier one goes. Taking that set for
/// new afterwards would count all of it again.
constexpr int kMostMissedReads = 3;
constexpr std::uint64_t kNarrowRange = std::uint64_t{1} << 32;

bool share_a_queue_pair(const CounterSet& left, const CounterSet& right) {
  return std::ranges::any_of(left.queue_pairs, [&](std::uint32_t number) {
    return std::ranges::binary_search(right.queue_pairs, number);
  });
}

bool has_lost_a_queue_pair(const CounterSet& last, const CounterSet& now) {
  return !std::ranges::includes(now.queue_pairs, last.queue_pairs);
}

/// Netlink does not give a counter's width. A 0 is rather ionic's answer to a query that failed.
bool looks_wrapped(std::uint64_t before, std::uint64_t now) {
  return before >= kNarrowRange / 2 && before < kNarrowRange && now != 0;
}

struct SetChange {
  NamedCounts gains;
  /// A counter that fell gains nothing.
  bool has_fallen = false;
};

SetChange change_between(const CounterSet& last, const CounterSet& now) {
  const bool may_wrap = !has_lost_a_queue_pair(last, now);
  SetChange change{now.counts};
  for (auto& [name, count] : change.gains) {
    const auto found = last.counts.find(name);
    const std::uint64_t before = found == last.counts.end() ? 0 : found->second;
    if (count < before && may_wrap && looks_wrapped(before, count)) count += kNarrowRange;
    change.has_fallen |= count < before;
    count -= std::min(count, before);
  }
  return change;
}

}  // namespace

std::optional<NamedCounts> CounterSetMeter::follow(Known& known, const CounterSet& set) {
  const CounterSet& last = known.last;
  if (set.thread != kNoThread && set.thread != last.thread) return std::nullopt;
  SetChange change = change_between(last, set);
  const bool was_missed = std::exchange(known.missed_reads, 0) > 1;
  const bool had_fallen = std::exchange(known.has_fallen, false);
  if (!share_a_queue_pair(last, set)) {
    // A thread may have replaced its queue pairs one by one.
    if (set.thread == kNoThread || was_missed || change.has_fallen) return std::nullopt;
  } else if (change.has_fallen && !has_lost_a_queue_pair(last, set)) {
    // A query has failed, or the thread has made all anew under the same numbers. The next read
    // tells which.
    if (had_fallen) return std::nullopt;
    known.has_fallen = true;
    return NamedCounts{};
  }
  NamedCounts unlisted = std::exchange(known.last, set).counts;
  // An optional counter that is switched off for a while must not be counted again from 0.
  known.last.counts.merge(unlisted);
  return std::move(change.gains);
}

std::vector<CounterSetMeter::Gain> CounterSetMeter::advance(std::span<const CounterSet> sets,
                                                            const OwnerOf& owner_of) {
  for (auto& [key, known] : known_) ++known.missed_reads;
  std::vector<Gain> gains;
  for (const CounterSet& set : sets) {
    const std::pair key{set.port, set.id};
    const auto found = known_.find(key);
    auto counted = found == known_.end() ? std::nullopt : follow(found->second, set);
    if (!counted) {
      known_.erase(key);
      if (set.thread == kNoThread) continue;
      known_.emplace(key, Known{set});
      counted = set.counts;
    }
    std::string& owner = known_.at(key).owner;
    if (set.thread != kNoThread) {
      // A thread can end between the dump and this question.
      if (std::string path = owner_of(set.thread); !path.empty()) owner = std::move(path);
    }
    gains.push_back({owner, set.port, *std::move(counted)});
  }
  std::erase_if(known_,
                [](const auto& entry) { return entry.second.missed_reads > kMostMissedReads; });
  return gains;
}

}  // namespace pmu
