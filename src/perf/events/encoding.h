#pragma once

#include <span>

#include "perf/events/catalog.h"
#include "perf/events/event_name.h"

namespace pmu {

// What the terms between an event's slashes mean on one PMU.

/// On the PMU's online CPUs.
EventSpec spec_on(const Catalog& catalog, const Pmu& pmu, const ConfigWords& config);

/// The first name among the terms that the PMU has no event for; null if there is none.
const Term* find_lacking_name(const Catalog& catalog, const Pmu& pmu, std::span<const Term> terms);

/// Needs every name to be known. The error has a cause and a remedy, but no `what`.
Result<EventSpec> encode_on_pmu(const Catalog& catalog, const Pmu& pmu,
                                std::span<const Term> terms);

}  // namespace pmu
