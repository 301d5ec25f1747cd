#pragma once

#include <array>
#include <string_view>

#include "perf/expression/formula.h"

namespace pmu {

/// A metric that needs no tables. Its events are labels of the profiles.
struct BuiltInMetric {
  std::string_view name;
  /// Over its column.
  std::string_view title;
  std::string_view expr;
  std::string_view about;
  /// From 0 to 1, and shown in percent.
  bool is_share = false;
  /// It belongs to the group `TopdownL1` or `TopdownL2` of a CPU whose tables have none.
  int topdown_level = 0;
};

/// The most telling first.
inline constexpr auto kBuiltInMetrics = std::to_array<BuiltInMetric>({
    {"cpus", "CPUS", R"(task\-clock * 1e-9 / duration_time)", "CPUs in use"},
    {"ipc", "IPC", "instructions / cycles", "Instructions per cycle"},
    {"ghz", "GHZ", R"(cycles / task\-clock)", "Frequency while running, in GHz"},
    {"llc_miss_ratio", "LLC-MISS", R"(llc\-misses / llc\-references)",
     "Share of the requests to the last-level cache that miss it", true},
    {"llc_mpki", "LLC-MPKI", R"(llc\-misses * 1000 / instructions)",
     "Misses of the last-level cache per 1,000 instructions"},
    {"cache_miss_ratio", "CACHE-MISS", R"(cache\-misses / cache\-references)",
     "Share of the kernel's generic cache references that miss", true},
    {"branch_miss_ratio", "BR-MISS", R"(branch\-misses / branches)",
     "Share of the branches that were mispredicted", true},
    {"dtlb_mpki", "DTLB-MPKI", R"(dtlb\-walks * 1000 / instructions)",
     "Page-table walks for data per 1,000 instructions"},
    {"itlb_mpki", "ITLB-MPKI", R"(itlb\-walks * 1000 / instructions)",
     "Page-table walks for code per 1,000 instructions"},
    {"retiring_ratio", "RETIRING", R"(topdown\-retiring / topdown\-slots)",
     "Share of the pipeline's slots that did useful work", true, 1},
    {"bad_speculation_ratio", "BAD-SPEC", R"(topdown\-bad\-speculation / topdown\-slots)",
     "Share of the pipeline's slots lost to wrong speculation", true, 1},
    {"frontend_ratio", "FRONTEND", R"(topdown\-frontend\-bound / topdown\-slots)",
     "Share of the pipeline's slots that the front end left empty", true, 1},
    {"backend_ratio", "BACKEND", R"(topdown\-backend\-bound / topdown\-slots)",
     "Share of the pipeline's slots that the back end could not take", true, 1},
    {"fetch_latency_ratio", "FETCH-LAT", R"(topdown\-fetch\-latency / topdown\-slots)",
     "Share of the slots in which the front end delivered nothing", true, 2},
    {"fetch_bandwidth_ratio", "FETCH-BW", "max(frontend_ratio - fetch_latency_ratio, 0)",
     "Share of the slots that were empty while the front end delivered too little", true, 2},
    {"branch_mispredicts_ratio", "MISPREDICTS",
     R"(d_ratio(bad_speculation_ratio * branch\-misses, pipeline\-flushes) )"
     R"(if has_event(pipeline\-flushes) else topdown\-branch\-mispredicts / topdown\-slots)",
     "Share of the slots lost to mispredicted branches", true, 2},
    {"machine_clears_ratio", "CLEARS", "max(bad_speculation_ratio - branch_mispredicts_ratio, 0)",
     "Share of the slots lost to other restarts of the pipeline", true, 2},
    {"memory_bound_ratio", "MEMORY",
     R"(d_ratio(backend_ratio * retire\-stalls\-on\-load, retire\-stalls) )"
     R"(if has_event(retire\-stalls) else topdown\-memory\-bound / topdown\-slots)",
     "Share of the slots in which the back end waited for caches or memory", true, 2},
    {"core_bound_ratio", "CORE", "max(backend_ratio - memory_bound_ratio, 0)",
     "Share of the slots in which the back end waited for anything else", true, 2},
    {"heavy_operations_ratio", "HEAVY-OPS", R"(topdown\-heavy\-operations / topdown\-slots)",
     "Share of the slots that retired microcoded or complex instructions", true, 2},
    {"light_operations_ratio", "LIGHT-OPS", "max(retiring_ratio - heavy_operations_ratio, 0)",
     "Share of the slots that retired simple instructions", true, 2},
});

/// With the built-in metrics that it refers to written out.
const Formula& formula_of(const BuiltInMetric& metric);

}  // namespace pmu
