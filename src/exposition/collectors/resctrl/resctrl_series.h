#pragma once

#include "exposition/series/series_sink.h"
#include "resctrl/report.h"

namespace pmu {

void write_resctrl_series(SeriesSink& sink, const resctrl::Report& report);

}  // namespace pmu
