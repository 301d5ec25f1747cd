#pragma once

#include "exposition/series/labels.h"
#include "infiniband/fabric.h"

namespace pmu {

struct OwnedAdapters {
  /// The identity of the workload in whose network namespace they are. None for the host's.
  Labels owner;
  FabricReading reading;
};

}  // namespace pmu
