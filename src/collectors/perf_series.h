#pragma once

#include <span>

#include "metrics/text_writer.h"
#include "monitor/snapshot.h"

namespace pmu {

enum class RatioSeries { kAll, kInexact };

void write_core_series(TextWriter& writer, const NamedTable& table, RatioSeries ratios);
void write_uncore_series(TextWriter& writer, std::span<const UncoreSeries> series);

}  // namespace pmu
