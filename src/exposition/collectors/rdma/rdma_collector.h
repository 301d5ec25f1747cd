#pragma once

#include "exposition/collectors/collector.h"

namespace pmu {

inline constexpr std::string_view kRdmaCollector = "rdma";

std::unique_ptr<Collector> make_rdma_collector();

}  // namespace pmu
