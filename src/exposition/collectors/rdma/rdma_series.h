#pragma once

#include <span>

#include "cgroups/identity/identity.h"
#include "exposition/collectors/rdma/rdma_usage.h"
#include "exposition/series/series_sink.h"

namespace pmu {

struct LabelledUsage {
  Labels labels;
  CgroupUsage devices;
};

/// For `pmu_rdma_*` and `pmu_infiniband_*`, whose own labels a config's rule cannot replace.
Labels render_rdma_owner(const std::string& path, const Identity& identity);

/// The `pmu_rdma_*` families.
void write_rdma_series(SeriesSink& sink, std::span<const LabelledUsage> cgroups);

}  // namespace pmu
