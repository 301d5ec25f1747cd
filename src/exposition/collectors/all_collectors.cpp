#include "exposition/collectors/collector_list.h"
#include "exposition/collectors/core/core_collector.h"
#include "exposition/collectors/infiniband/infiniband_collector.h"
#include "exposition/collectors/rdma/rdma_collector.h"
#include "exposition/collectors/resctrl/resctrl_collector.h"
#include "exposition/collectors/scheduler/scheduler_collector.h"
#include "exposition/collectors/uncore/uncore_collector.h"

namespace pmu {

CollectorList all_collectors() {
  constexpr bool kOn = true;
  return CollectorList{{
      {kCoreCollector, "Events for each cgroup", kOn, make_core_collector(), &Scopes::core},
      {kSchedulerCollector, "Waits for a CPU, and who causes them", kOn, make_scheduler_collector(),
       &Scopes::scheduler},
      {kUncoreCollector, "Events for each socket", kOn, make_uncore_collector(), &Scopes::uncore},
      {kResctrlCollector, "Cache and memory traffic for each workload; writes to the host", !kOn,
       make_resctrl_collector()},
      {kInfinibandCollector, "Port counters", kOn, make_infiniband_collector()},
      {kRdmaCollector, "RDMA devices, objects and counters of each workload", !kOn,
       make_rdma_collector()},
  }};
}

}  // namespace pmu
