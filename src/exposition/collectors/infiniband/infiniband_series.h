#pragma once

#include <span>

#include "exposition/collectors/owned_adapters.h"
#include "exposition/series/series_sink.h"

namespace pmu {

/// The `pmu_infiniband_*` families, and which devices are missing from them.
void write_infiniband_series(SeriesSink& sink, std::span<const OwnedAdapters> groups);

}  // namespace pmu
