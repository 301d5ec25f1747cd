#pragma once

#include <optional>
#include <string>
#include <vector>

#include "counters/counter_group.h"
#include "counters/refusal.h"
#include "scaling/scaler.h"
#include "scaling/total.h"

namespace pmu {

struct UncoreSeries {
  std::string event;
  std::string pmu;
  /// Empty where the kernel does not know the CPU's socket.
  std::optional<int> socket;
  Measurement measurement;
  /// The profile that asked for the event, and its spec's scale.
  std::string profile;
  double scale = 1;
};

/// Counts each uncore group on every CPU of its PMU's `cpumask`, and sums the dies of a socket.
class UncoreCounters {
 public:
  /// Starts the groups of a probed plan. One that fails leaves its problem in the plan.
  UncoreCounters(Plan& plan, const Topology& topology, const HostFacts& host);

  std::vector<UncoreSeries> read(Instant now);

 private:
  /// Each die is scaled on its own: its traffic says nothing about another's.
  struct Die {
    CounterGroup counters;
    std::vector<Scaler> scalers;
  };
  struct Socket {
    std::string pmu;
    std::optional<int> number;
    /// For each member; empty where it is not reported.
    std::vector<std::string> labels;
    std::vector<Total> totals;
    std::vector<Die> dies;
  };

  void start(Plan& plan, const PlannedGroup& group, const Topology& topology,
             const HostFacts& host);

  std::vector<Socket> sockets_;
};

}  // namespace pmu
