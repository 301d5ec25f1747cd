#pragma once

#include <bitset>
#include <string>

#include "base/result.h"

namespace pmu {

/// Indexed by the kernel's CAP_ numbers.
using CapabilitySet = std::bitset<64>;

/// What the exporter will have to do after its start.
struct Duties {
  /// kernel.perf_event_paranoid is above 2, or unknown.
  bool paranoid = true;
  /// It may write a file, or connect to a socket, that is another user's.
  bool writes_for_others = true;
  bool reads_environments = false;
  /// The network namespaces of other processes.
  bool enters_namespaces = false;
};

/// Those of `held` that it still needs: a reload, a new CPU and a capture open counters and load
/// BPF.
CapabilitySet needed_capabilities(CapabilitySet held, Duties duties);

/// The calling thread's permitted set.
Result<CapabilitySet> held_capabilities();

/// Gives up every other capability for good, and sets no-new-privileges. Both are properties of a
/// thread, so call it before any other starts.
Result<> keep_only(CapabilitySet kept);

/// "CAP_PERFMON CAP_BPF", of those that `needed_capabilities` can give.
std::string capability_names(CapabilitySet capabilities);

}  // namespace pmu
