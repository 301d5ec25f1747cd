#pragma once

#include <span>

#include "infiniband/adapters.h"
#include "metrics/text_writer.h"

namespace pmu {

/// The `node_infiniband_*` families, as node_exporter names them.
void write_infiniband_series(TextWriter& writer, std::span<const Adapter> adapters);

}  // namespace pmu
