#pragma once

#include <memory>
#include <span>

#include "exposition/series/series_sink.h"
#include "infiniband/adapter.h"

namespace pmu {

/// The pauses, discards and ECN marks of RoCE ports, and why any are missing.
void write_netdev_series(SeriesSink& sink,
                         std::span<const std::shared_ptr<const Adapter>> adapters);

}  // namespace pmu
