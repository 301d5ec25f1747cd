#pragma once

#include <cstdint>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/clock.h"
#include "counting/bpf/shape.h"

namespace pmu {

/// An entry of a table that has been flushed. `hook_entry` explains the parts.
struct HookEntry {
  int cpu = 0;
  /// Its place in the table, which tells the fixed entries apart.
  std::size_t index = 0;
  const hook_entry* head = nullptr;
  std::span<std::uint64_t> words;
  std::span<const std::uint64_t> sample;
  /// Null and empty if it had no long slice that began unread.
  const hook_entry* mixed = nullptr;
  std::span<const std::uint64_t> mixed_words;
};

/// What a cgroup's short slices have lately been like, on average.
struct TypicalSlice {
  /// How many were read to learn this.
  double samples = 0;
  double time = 0;
  std::vector<double> words;
};

/// What a cgroup got of one word while too few of its slices had been read to know its rate.
struct Advance {
  /// In slices or nanoseconds.
  double unread = 0;
  double count = 0;
};

/// The governor's other half. What a CPU counted in the unread slices is known exactly, and so are
/// each cgroup's number of them and their length. This divides those counts among the cgroups.
class Estimator {
 public:
  explicit Estimator(HookShape shape) : shape_(std::move(shape)) {}

  /// Adds to the words of one table's entries, which then sum to all that the CPU counted. An entry
  /// whose every slice was read stays as it is.
  void complete(std::span<const HookEntry> entries, const HookEntry& unread, Instant now);

 private:
  struct Past {
    TypicalSlice typical;
    std::vector<Advance> advances;
    Instant last_used;
  };

  Past& past_of(const HookEntry& entry, Instant now);

  HookShape shape_;
  /// Kept from table to table, because one that is flushed early may hold no sample of a cgroup.
  std::unordered_map<std::uint64_t, Past> pasts_;
  Instant next_sweep_;
};

}  // namespace pmu
