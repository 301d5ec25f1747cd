#pragma once

#include "exposition/collectors/collector.h"

namespace pmu {

inline constexpr std::string_view kResctrlCollector = "resctrl";

std::unique_ptr<Collector> make_resctrl_collector();

}  // namespace pmu
