#include "app/selftest/rules.h"

#include <algorithm>
#include <array>

#include "app/selftest/tally.h"

namespace pmu::selftest {
namespace {

constexpr Range one_each(double lowest, double highest) {
  return {.lowest = lowest, .expected = 1, .highest = highest};
}

/// For a workload that does not cause the event.
constexpr Range none_up_to(double highest) {
  return {.expected = 0, .highest = highest};
}

constexpr Range plausible(double lowest, double highest) {
  return {.lowest = lowest, .highest = highest};
}

/// Retired work is counted exactly, but interrupts and switches add the kernel's own.
constexpr Range kRetired = one_each(0.99, 1.05);
constexpr Range kKernelsOwnCount = one_each(0.98, 1.02);
constexpr Range kFloats = one_each(0.99, 1.02);
constexpr Range kTraffic = one_each(0.7, 1.6);
constexpr Range kDramReads = one_each(0.6, 1.2);

constexpr std::string_view kSlots = "topdown-slots";
constexpr std::string_view kAllShares =
    "topdown-retiring+topdown-bad-speculation+topdown-frontend-bound+topdown-backend-bound";

// A label's first rule causes its event, so that the later ones do not find it still at zero.
constexpr auto kRules = std::to_array<Rule>({
    {"instructions", "loop", kInstructions, kRetired},
    {"cycles", "add-chain", kAdds, one_each(0.98, 1.6)},
    {"cycles", "chase-pages", kCpuSeconds, one_each(0.4, 2.5), Comparison::kClockRate},
    {"task-clock", "loop", kOnCpuNanoseconds, one_each(0.97, 1.03)},
    {"context-switches", "sleep", kSwitches, kKernelsOwnCount},
    {"cpu-migrations", "migrate", kMoves, kKernelsOwnCount},
    {"cpu-migrations", "sleep", kSwitches, none_up_to(0.02)},
    {"page-faults", "touch-pages", kPages, kKernelsOwnCount},
    {"page-faults", "loop", kNeighbourPages, none_up_to(0.1)},

    {"llc-misses", "chase-memory", kLoads, one_each(0.6, 4)},
    {"llc-misses", "chase-l3", kLoads, none_up_to(0.5), Comparison::kStayedInCache},
    {"llc-misses", "chase-l1", kLoads, none_up_to(0.02)},
    {"llc-references", "chase-memory", kLoads, one_each(0.8, 5)},
    {"llc-references", "chase-l1", kLoads, none_up_to(0.05)},

    {"branches", "loop", kBranches, kRetired},
    {"branch-misses", "coin-toss", kTosses, {0.45, 0.5, 0.6}},
    {"branch-misses", "loop", kBranches, none_up_to(0.01)},

    {"dtlb-walks", "chase-pages", kLoads, one_each(0.7, 2.5)},
    {"dtlb-walks", "chase-few-pages", kLoads, none_up_to(0.1)},
    {"itlb-walks", "call-pages", kCalls, one_each(0.7, 3)},
    {"itlb-walks", "chase-pages", kLoads, none_up_to(0.1)},

    {"local-dram-reads", "chase-memory", kLoads, kDramReads, {}, "remote-dram-reads"},
    {"local-dram-reads", "chase-local", kLoads, kDramReads},
    {"local-dram-reads", "chase-remote", kLoads, none_up_to(0.1)},
    {"remote-dram-reads", "chase-remote", kLoads, kDramReads},
    {"remote-dram-reads", "chase-local", kLoads, none_up_to(0.1)},

    {"ref-cycles", "add-chain", kReferenceTicks, one_each(0.8, 1.15)},

    {kSlots, "add-chain", kAdds, plausible(1, 16)},
    {kSlots, "coin-toss", kAllShares, one_each(0.9, 1.1)},
    {"topdown-retiring", "add-chain", kAdds, one_each(0.8, 1.3)},
    {"topdown-bad-speculation", "coin-toss", kSlots, plausible(0.05, 0.95)},
    {"topdown-bad-speculation", "add-chain", kSlots, none_up_to(0.1)},
    {"topdown-frontend-bound", "call-pages", kSlots, plausible(0.3, 1.05)},
    {"topdown-frontend-bound", "chase-pages", kSlots, none_up_to(0.2)},
    {"topdown-backend-bound", "chase-pages", kSlots, one_each(0.6, 1.05)},
    {"topdown-fetch-latency", "call-pages", kSlots, plausible(0.15, 1.05)},
    {"topdown-fetch-latency", "chase-pages", kSlots, none_up_to(0.2)},
    {"topdown-heavy-operations", "touch-pages", kSlots, plausible(0.001, 0.9)},
    {"topdown-heavy-operations", "add-chain", kSlots, none_up_to(0.05)},
    {"topdown-branch-mispredicts", "coin-toss", "topdown-bad-speculation", one_each(0.7, 1.1)},
    {"topdown-branch-mispredicts", "add-chain", kSlots, none_up_to(0.1)},
    {"topdown-memory-bound", "chase-memory", kSlots, one_each(0.6, 1.05)},
    {"topdown-memory-bound", "add-chain", kSlots, none_up_to(0.1)},
    {"pipeline-flushes", "coin-toss", kTosses, {0.45, 0.5, 0.65}},
    {"pipeline-flushes", "loop", kBranches, none_up_to(0.01)},
    {"retire-stalls", "chase-memory", kLoads, plausible(50, 5000)},
    {"retire-stalls-on-load", "chase-memory", "retire-stalls", one_each(0.7, 1.05)},
    {"retire-stalls-on-load", "add-chain", kAdds, none_up_to(0.1)},

    {"flops", "scalar-single", kOperations, kFloats},
    {"flops", "scalar-double", kOperations, kFloats},
    {"flops", "128-bit-single", kOperations, kFloats},
    {"flops", "128-bit-double", kOperations, kFloats},
    {"flops", "128-bit-fused", kOperations, kFloats},
    {"flops", "256-bit-single", kOperations, kFloats},
    {"flops", "256-bit-double", kOperations, kFloats},
    {"flops", "512-bit-single", kOperations, kFloats},
    {"flops", "512-bit-double", kOperations, kFloats},
    {"flops", "loop", kInstructions, none_up_to(0.005)},

    {"memory-read", "stream-read", kBytes, kTraffic, Comparison::kBackground},
    {"memory-write", "stream-write", kBytes, kTraffic, Comparison::kBackground},

    // Watts for each socket.
    {"energy-package", "add-chain", kSocketSeconds, plausible(0.5, 1000)},
    {"energy-cores", "add-chain", kSocketSeconds, plausible(0.05, 1000)},
    {"energy-dram", "add-chain", kSocketSeconds, plausible(0.01, 500)},
    {"energy-platform", "add-chain", kSocketSeconds, plausible(0.5, 10'000)},
});

}  // namespace

std::span<const Rule> all_rules() {
  return kRules;
}

std::string_view workload_of(Comparison comparison) {
  if (comparison == Comparison::kNone) return "";
  return comparison == Comparison::kStayedInCache ? "chase-memory" : "add-chain";
}

std::vector<std::string> workloads_for(std::span<const std::string> events) {
  std::vector<std::string> workloads;
  for (const Rule& rule : kRules) {
    if (std::ranges::find(events, rule.event) == events.end()) continue;
    for (const std::string_view workload : {rule.workload, workload_of(rule.comparison)}) {
      if (!workload.empty() && std::ranges::find(workloads, workload) == workloads.end()) {
        workloads.emplace_back(workload);
      }
    }
  }
  return workloads;
}

}  // namespace pmu::selftest
