#include "perf/events/encoding.h"

#include <linux/perf_event.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "perf/events/generic_events.h"
#include "perf/events/terms.h"

namespace pmu {
namespace {

/// A generic name as in `cpu_core/cycles/`, its number, or raw bits as in `cpu/r1a8/`.
std::optional<GenericEvent> generic_on(const Pmu& pmu, const Term& term) {
  std::optional<GenericEvent> generic;
  if (term.key == "legacy-hardware-config") {
    generic = {PERF_TYPE_HARDWARE, term.value.value_or(1)};
  } else if (term.key == "legacy-cache-config") {
    generic = {PERF_TYPE_HW_CACHE, term.value.value_or(1)};
  } else if (names_an_event(pmu, term) && !pmu.aliases.contains(to_lower(term.key))) {
    generic = find_generic_event(term.key);
  }
  if (!generic || generic->type == PERF_TYPE_RAW) return generic;
  const bool fits = generic->type == PERF_TYPE_SOFTWARE ? pmu.type == PERF_TYPE_SOFTWARE
                                                        : pmu.kind == Pmu::Kind::kCpu;
  return fits ? generic : std::nullopt;
}

Result<EventSpec> encode_generic(const Catalog& catalog, const Pmu& pmu,
                                 const GenericEvent& generic, std::span<const Term> terms) {
  // The kernel picks a generic event's bits, so the PMU's fields mean nothing in its number.
  const bool is_raw = generic.type == PERF_TYPE_RAW;
  const Pmu without_fields{.name = "of a generic event"};
  const auto config = encode_terms(is_raw ? pmu : without_fields, terms, {generic.config});
  PMU_TRY(config);
  EventSpec spec = spec_on(catalog, pmu, *config);
  if (is_raw) return spec;
  spec.type = generic.type;
  if (pmu.kind == Pmu::Kind::kCpu &&
      std::ranges::count(catalog.pmus, Pmu::Kind::kCpu, &Pmu::kind) > 1) {
    spec.config[0] |= std::uint64_t{pmu.type} << PERF_PMU_TYPE_SHIFT;
  }
  return spec;
}

Result<EventSpec> encode_named(const Catalog& catalog, const Pmu& pmu,
                               std::span<const Term> given) {
  Alias alias;
  std::vector<Term> terms;
  for (const Term& term : given) {
    if (!names_an_event(pmu, term)) {
      terms.push_back(term);
      continue;
    }
    alias = catalog.find_alias(pmu, term.key).value_or(Alias{});
    if (!alias.refusal.empty()) {
      return Error{.reason = Reason::kNotSupported,
                   .cause = alias.refusal,
                   .remedy = "`pmu-exporter events` lists the events that this host has"};
    }
    const auto meaning = parse_terms(alias.terms);
    PMU_TRY(meaning);
    // In front, so that the user's own terms override the name's.
    terms.insert(terms.begin(), meaning->begin(), meaning->end());
  }
  const auto config = encode_terms(pmu, terms);
  PMU_TRY(config);
  EventSpec spec = spec_on(catalog, pmu, *config);
  spec.scale = alias.scale;
  spec.unit = alias.unit;
  spec.exclude = alias.exclude;
  return spec;
}

}  // namespace

EventSpec spec_on(const Catalog& catalog, const Pmu& pmu, const ConfigWords& config) {
  EventSpec spec{.pmu = pmu.name, .type = pmu.type, .config = config};
  std::ranges::set_intersection(catalog.online, pmu.cpus.value_or(catalog.online),
                                std::back_inserter(spec.cpus));
  return spec;
}

const Term* find_lacking_name(const Catalog& catalog, const Pmu& pmu, std::span<const Term> terms) {
  const auto lacking = std::ranges::find_if(terms, [&](const Term& term) {
    return names_an_event(pmu, term) && !generic_on(pmu, term) &&
           !catalog.find_alias(pmu, term.key);
  });
  return lacking == terms.end() ? nullptr : &*lacking;
}

Result<EventSpec> encode_on_pmu(const Catalog& catalog, const Pmu& pmu,
                                std::span<const Term> terms) {
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const auto generic = generic_on(pmu, terms[i]);
    if (!generic) continue;
    std::vector<Term> others{terms.begin(), terms.end()};
    others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
    return encode_generic(catalog, pmu, *generic, others);
  }
  return encode_named(catalog, pmu, terms);
}

}  // namespace pmu
