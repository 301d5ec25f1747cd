#include "events/generic_events.h"

#include <linux/perf_event.h>

#include <array>
#include <span>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

struct Spellings {
  std::uint64_t id;
  std::string_view names;  // lower case, separated by spaces
};

constexpr std::array kHardware{
    Spellings{PERF_COUNT_HW_CPU_CYCLES, "cycles cpu-cycles"},
    Spellings{PERF_COUNT_HW_INSTRUCTIONS, "instructions"},
    Spellings{PERF_COUNT_HW_CACHE_REFERENCES, "cache-references"},
    Spellings{PERF_COUNT_HW_CACHE_MISSES, "cache-misses"},
    Spellings{PERF_COUNT_HW_BRANCH_INSTRUCTIONS, "branches branch-instructions"},
    Spellings{PERF_COUNT_HW_BRANCH_MISSES, "branch-misses"},
    Spellings{PERF_COUNT_HW_BUS_CYCLES, "bus-cycles"},
    Spellings{PERF_COUNT_HW_STALLED_CYCLES_FRONTEND,
              "stalled-cycles-frontend idle-cycles-frontend"},
    Spellings{PERF_COUNT_HW_STALLED_CYCLES_BACKEND, "stalled-cycles-backend idle-cycles-backend"},
    Spellings{PERF_COUNT_HW_REF_CPU_CYCLES, "ref-cycles"},
};

constexpr std::array kSoftware{
    Spellings{PERF_COUNT_SW_CPU_CLOCK, "cpu-clock"},
    Spellings{PERF_COUNT_SW_TASK_CLOCK, "task-clock"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS, "page-faults faults"},
    Spellings{PERF_COUNT_SW_CONTEXT_SWITCHES, "context-switches cs"},
    Spellings{PERF_COUNT_SW_CPU_MIGRATIONS, "cpu-migrations migrations"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS_MIN, "minor-faults"},
    Spellings{PERF_COUNT_SW_PAGE_FAULTS_MAJ, "major-faults"},
    Spellings{PERF_COUNT_SW_ALIGNMENT_FAULTS, "alignment-faults"},
    Spellings{PERF_COUNT_SW_EMULATION_FAULTS, "emulation-faults"},
    Spellings{PERF_COUNT_SW_DUMMY, "dummy"},
    Spellings{PERF_COUNT_SW_BPF_OUTPUT, "bpf-output"},
    Spellings{PERF_COUNT_SW_CGROUP_SWITCHES, "cgroup-switches"},
};

constexpr std::array kCaches{
    Spellings{PERF_COUNT_HW_CACHE_L1D, "l1-dcache l1-d l1d l1-data"},
    Spellings{PERF_COUNT_HW_CACHE_L1I, "l1-icache l1-i l1i l1-instruction"},
    Spellings{PERF_COUNT_HW_CACHE_LL, "llc l2"},
    Spellings{PERF_COUNT_HW_CACHE_DTLB, "dtlb d-tlb data-tlb"},
    Spellings{PERF_COUNT_HW_CACHE_ITLB, "itlb i-tlb instruction-tlb"},
    Spellings{PERF_COUNT_HW_CACHE_BPU, "branch bpu btb bpc"},
    Spellings{PERF_COUNT_HW_CACHE_NODE, "node"},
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
      if (!text.starts_with(name)) continue;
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
  const auto id = take(table, text);
  return text.empty() ? id : std::nullopt;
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
  const std::string text = to_lower(name);
  if (const auto id = find_whole(kHardware, text)) return GenericEvent{PERF_TYPE_HARDWARE, *id};
  if (const auto id = find_whole(kSoftware, text)) return GenericEvent{PERF_TYPE_SOFTWARE, *id};
  if (const auto id = find_cache_event(text)) return GenericEvent{PERF_TYPE_HW_CACHE, *id};
  if (!text.starts_with('r')) return std::nullopt;
  const auto raw = parse_unsigned(text.substr(text.starts_with("r0x") ? 3 : 1), 16);
  if (!raw) return std::nullopt;
  return GenericEvent{PERF_TYPE_RAW, *raw};
}

std::vector<std::string_view> generic_event_names() {
  std::vector<std::string_view> names;
  const auto add = [&](std::span<const Spellings> table) {
    for (const Spellings& row : table) names.push_back(words(row.names).front());
  };
  add(kHardware);
  add(kSoftware);
  return names;
}

bool is_cpu_counter_type(std::uint32_t type) {
  return type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE || type == PERF_TYPE_RAW;
}

bool is_clock(const EventSpec& spec) {
  return spec.type == PERF_TYPE_SOFTWARE &&
         (spec.config[0] == PERF_COUNT_SW_CPU_CLOCK || spec.config[0] == PERF_COUNT_SW_TASK_CLOCK);
}

}  // namespace pmu
