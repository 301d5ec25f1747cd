#pragma once

#include <cstdint>
#include <span>

#include "hook/shared_memory.h"

namespace pmu {

/// An entry of a table that has been flushed.
struct HookEntry {
  int cpu = 0;
  /// Its place in the table, which tells the fixed entries apart.
  std::size_t index = 0;
  const hook_entry* head = nullptr;
  std::span<std::uint64_t> words;
};

/// The governor's other half: turns the weighted samples of one table's entries into estimates that
/// add up to what the CPU counted in all. Entries whose every slice was read stay as they are.
void estimate_words(std::span<const HookEntry> entries, const HookEntry& unread,
                    const HookEntry& whole);

}  // namespace pmu
