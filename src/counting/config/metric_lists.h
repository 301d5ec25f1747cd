#pragma once

#include "base/document/field.h"
#include "perf/metrics/settings.h"

namespace pmu {

/// Reads `metrics` and `custom_metrics`. A formula that no host could evaluate is an error.
Result<MetricSettings> read_metrics(const Field& root);

}  // namespace pmu
