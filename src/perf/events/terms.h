#pragma once

#include <span>

#include "base/result.h"
#include "perf/events/event_name.h"
#include "perf/events/pmu.h"

namespace pmu {

/// Whether it is one of perf's terms that shape only samples or perf's own output: `period`.
bool is_sampling_term(std::string_view key);

/// Whether the term can only be an event's name: a bare word that neither perf nor the PMU defines.
bool names_an_event(const Pmu& pmu, const Term& term);

/// Packs terms into `config` by the PMU's formats. A later term overrides an earlier one.
/// The error has a cause and a remedy, but no `what`.
Result<ConfigWords> encode_terms(const Pmu& pmu, std::span<const Term> terms,
                                 ConfigWords config = {});

}  // namespace pmu
