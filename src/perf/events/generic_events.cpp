#include "perf/events/generic_events.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

struct Spellings {
  std::uint64_t id;
  std::string_view names;  // separated by spaces; the first is as perf lists it
  std::string_view about = {};
};

constexpr std::array kHardware{
    Spellings{PERF_COUNT_HW_CPU_CYCLES, "cycles cpu-cycles", "Unhalted core cycles"},
    Spellings{PERF_COUNT_HW_INSTRUCTIONS, "instructions", "Retired instructions"},
    Spellings{PERF_COUNT_HW_CACHE_REFERENCES, "cache-references",
              "Cache accesses: last level on Intel, L2 on AMD, L1 data on Arm"},
    Spellings{PERF_COUNT_HW_CACHE_MISSES, "cache-misses",
              "Cache misses: last level on Intel, L2 on AMD, L1 data on Arm"},
    Spellings{PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches branch-instructions",
              "Branch instructions"},
    Spellings{PERF_COUNT_HW_BRANCH_MISSES, "branch-misses", "Mispredicted branches"},
    Spellings{PERF_COUNT_HW_BUS_CYCLES, "bus-cycles", "Cycles of the bus clock"},
    Spellings{PERF_COUNT_HW_STALLED_CYCLES_FRONTEND, "stalled-cycles-frontend idle-cycles-frontend",
              "Cycles in which the front end delivered nothing"},
    Spellings{PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stalled-cycles-backend idle-cycles-backend",
              "Cycles in which the back end accepted nothing"},
    Spellings{PERF_COUNT_HW_REF_CPU_CYCLES, "ref-cycles ref-cpu-cycles",
              "Unhalted cycles at the nominal frequency"},
};

constexpr std::array kNeverZeroHardware{
    PERF_COUNT_HW_CPU_CYCLES,     PERF_COUNT_HW_INSTRUCTIONS,        PERF_COUNT_HW_CACHE_REFERENCES,
    PERF_COUNT_HW_CACHE_MISSES,   PERF_COUNT_HW_BRANCH_INSTRUCTIONS, PERF_COUNT_HW_BRANCH_MISSES,
    PERF_COUNT_HW_REF_CPU_CYCLES,
};

constexpr std::array kSoftware{
    Spellings{PERF_COUNT_SW_CPU_CLOCK, "cpu-clock", "Nanoseconds by the CPU's clock"},
    Spellings{PERF_COUNT_SW_TASK_CLOCK, "task-clock", "Nanoseconds that tasks ran"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS, "page-faults faults", "Page faults"},
    Spellings{PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches cs", "Context switches"},
    Spellings{PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations migrations",
              "Moves of a task to another CPU"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS_MIN, "minor-faults page-faults-min",
              "Page faults that needed no I/O"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS_MAJ, "major-faults page-faults-maj",
              "Page faults that needed I/O"},
    Spellings{PERF_COUNT_SW_ALIGNMENT_FAULTS, "alignment-faults",
              "Unaligned accesses that the kernel fixed up"},
    Spellings{PERF_COUNT_SW_EMULATION_FAULTS, "emulation-faults",
              "Instructions that the kernel emulated"},
    Spellings{PERF_COUNT_SW_DUMMY, "dummy", "Counts nothing"},
    Spellings{PERF_COUNT_SW_BPF_OUTPUT, "bpf-output", "Carries the output of BPF programs"},
    Spellings{PERF_COUNT_SW_CGROUP_SWITCHES, "cgroup-switches",
              "Switches to a task of another cgroup"},
};

constexpr std::array kCaches{
    Spellings{PERF_COUNT_HW_CACHE_L1D, "L1-dcache l1-d l1d l1-data", "the L1 data cache"},
    Spellings{PERF_COUNT_HW_CACHE_L1I, "L1-icache l1-i l1i l1-instruction",
              "the L1 instruction cache"},
    Spellings{PERF_COUNT_HW_CACHE_LL, "LLC l2 ll", "the last-level cache"},
    Spellings{PERF_COUNT_HW_CACHE_DTLB, "dTLB d-tlb data-tlb", "the data TLB"},
    Spellings{PERF_COUNT_HW_CACHE_ITLB, "iTLB i-tlb instruction-tlb", "the instruction TLB"},
    Spellings{PERF_COUNT_HW_CACHE_BPU, "branch branches bpu btb bpc", "the branch predictor"},
    Spellings{PERF_COUNT_HW_CACHE_NODE, "node", "the local node's memory"},
};

constexpr std::array kCacheOperations{
    Spellings{PERF_COUNT_HW_CACHE_OP_READ, "load loads read"},
    Spellings{PERF_COUNT_HW_CACHE_OP_WRITE, "store stores write"},
    Spellings{PERF_COUNT_HW_CACHE_OP_PREFETCH,
              "prefetch prefetches speculative-read speculative-load"},
};

constexpr std::array kCacheResults{
    Spellings{PERF_COUNT_HW_CACHE_RESULT_ACCESS, "refs reference ops access"},
    Spellings{PERF_COUNT_HW_CACHE_RESULT_MISS, "misses miss"},
};

/// Takes a name from the table off the front of `text`, with the dash that follows it.
std::optional<std::uint64_t> take(std::span<const Spellings> table, std::string_view& text) {
  for (const Spellings& row : table) {
    for (const std::string_view name : words(row.names)) {
      if (!equal_ignoring_case(text.substr(0, name.size()), name)) continue;
      const std::string_view rest = text.substr(name.size());
      if (rest.empty() || (rest.size() > 1 && rest[0] == '-')) {
        text = rest.substr(rest.empty() ? 0 : 1);
        return row.id;
      }
    }
  }
  return std::nullopt;
}

std::optional<std::uint64_t> find_whole(std::span<const Spellings> table, std::string_view text) {
  for (const Spellings& row : table) {
    const auto names = words(row.names);
    if (std::ranges::find(names, text) != names.end()) return row.id;
  }
  return std::nullopt;
}

/// `perf::PERF_COUNT_HW_CACHE_L1D:READ:MISS` becomes `l1d-read-miss`.
std::string to_perf_spelling(std::string_view name) {
  std::string text = to_lower(name);
  const auto drop = [&](std::string_view prefix) {
    const bool present = text.starts_with(prefix);
    if (present) text.erase(0, prefix.size());
    return present;
  };
  drop("perf::");
  drop("perf_raw::");
  if (drop("perf_count_hw_") || drop("perf_count_sw_")) {
    std::ranges::replace(text, '_', '-');
    std::ranges::replace(text, ':', '-');
    if (!find_whole(kHardware, text)) drop("cache-");
  }
  return text;
}

/// `cache[-operation][-result]`, the last two in either order.
std::optional<std::uint64_t> find_cache_event(std::string_view text) {
  const auto cache = take(kCaches, text);
  auto operation = take(kCacheOperations, text);
  const auto result = take(kCacheResults, text);
  if (!operation) operation = take(kCacheOperations, text);
  if (!cache || !text.empty()) return std::nullopt;
  return *cache | operation.value_or(PERF_COUNT_HW_CACHE_OP_READ) << 8 |
         result.value_or(PERF_COUNT_HW_CACHE_RESULT_ACCESS) << 16;
}

}  // namespace

std::optional<GenericEvent> find_generic_event(std::string_view name) {
  const std::string text = to_perf_spelling(name);
  if (const auto id = find_whole(kHardware, text)) return GenericEvent{PERF_TYPE_HARDWARE, *id};
  if (const auto id = find_whole(kSoftware, text)) return GenericEvent{PERF_TYPE_SOFTWARE, *id};
  if (const auto id = find_cache_event(text)) return GenericEvent{PERF_TYPE_HW_CACHE, *id};
  if (!text.starts_with('r')) return std::nullopt;
  const auto raw = parse_unsigned(text.substr(text.starts_with("r0x") ? 3 : 1), 16);
  if (!raw) return std::nullopt;
  return GenericEvent{PERF_TYPE_RAW, *raw};
}

std::vector<DescribedName> generic_event_names() {
  std::vector<DescribedName> names;
  const auto add = [&](std::span<const Spellings> table) {
    for (const Spellings& row : table) {
      names.push_back({std::string{words(row.names).front()}, std::string{row.about}});
    }
  };
  add(kHardware);
  add(kSoftware);
  for (const Spellings& row : kCaches) {
    const std::string_view cache = words(row.names).front();
    names.push_back({fmt::format("{}-loads", cache), fmt::format("Reads of {}", row.about)});
    names.push_back(
        {fmt::format("{}-load-misses", cache), fmt::format("Reads that miss {}", row.about)});
  }
  return names;
}

bool is_cpu_counter_type(std::uint32_t type) {
  return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
}

bool is_clock(const EventSpec& spec) {
  return spec.type == PERF_TYPE_SOFTWARE &&
         (spec.config[0] == PERF_COUNT_SW_CPU_CLOCK || spec.config[0] == PERF_COUNT_SW_TASK_CLOCK);
}

bool is_generic_and_never_zero(const EventSpec& spec) {
  // Only the host's kernel is sure to run on every CPU.
  if (spec.exclude.kernel || spec.exclude.host) return false;
  const std::uint64_t id = spec.config[0] & PERF_HW_EVENT_MASK;
  if (spec.type == PERF_TYPE_HARDWARE) return std::ranges::count(kNeverZeroHardware, id) > 0;
  // Where a read is served depends on the machine's nodes, and prefetchers can be off.
  return spec.type == PERF_TYPE_HW_CACHE && (id & 0xff) != PERF_COUNT_HW_CACHE_NODE &&
         (id >> 8 & 0xff) == PERF_COUNT_HW_CACHE_OP_READ;
}

}  // namespace pmu
