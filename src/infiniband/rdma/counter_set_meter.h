#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "infiniband/rdma/counter_sets.h"

namespace pmu {

/// Turns the reads of one device's counter sets into what each has counted since the last.
class CounterSetMeter {
 public:
  struct Gain {
    std::string owner;
    std::uint32_t port = 0;
    NamedCounts counts;
  };
  /// Empty if it is not known.
  using OwnerOf = std::function<std::string(ThreadId)>;

  /// A set keeps its owner when its thread ends. One that never had a thread is left out.
  std::vector<Gain> advance(std::span<const CounterSet> sets, const OwnerOf& owner_of);

 private:
  struct Known {
    CounterSet last;
    std::string owner;
    int missed_reads = 0;
    /// The read after `last` was lower, with nothing to explain it.
    bool has_fallen = false;
  };

  /// Empty if `set` is another that has taken the id.
  static std::optional<NamedCounts> follow(Known& known, const CounterSet& set);

  /// By port and id.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Known> known_;
};

}  // namespace pmu
