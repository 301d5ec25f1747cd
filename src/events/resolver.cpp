#include "events/resolver.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <iterator>

#include "base/text.h"
#include "events/generic_events.h"
#include "events/terms.h"
#include "events/tracepoints.h"

namespace pmu {
namespace {

using Specs = std::vector<EventSpec>;
using Pmus = std::vector<const Pmu*>;

/// Resolves one event. Its errors lack `what`, and its specs the modifiers.
class Resolution {
 public:
  Resolution(const Catalog& catalog, Scope scope, const EventName& name)
      : catalog_(catalog), scope_(scope), name_(name) {}

  [[nodiscard]] Result<Specs> by_name() const {
    if (!name_.pmu.empty()) {
      const auto pmus = named_pmus();
      PMU_TRY(pmus);
      return encode_on(*pmus);
    }
    const std::string& word = name_.terms.front().key;
    if (const auto generic = find_generic_event(word); generic && scope_ == Scope::kCore) {
      return by_type(generic->type, {generic->config});
    }
    const auto knows_word = [&](const Pmu& pmu) { return find_alias(pmu, word).has_value(); };
    const Pmus knowing = select(knows_word);
    if (const Pmus pmus = select([&](const Pmu& pmu) { return in_scope(pmu) && knows_word(pmu); });
        !pmus.empty()) {
      return encode_on(pmus);
    }
    if (!knowing.empty() || find_generic_event(word)) return wrong_scope();
    if (const auto parts = split(word, ':'); parts.size() == 2 && scope_ == Scope::kCore) {
      const auto id = catalog_.tracepoints(parts[0], parts[1]);
      PMU_TRY(id);
      return by_type(PERF_TYPE_TRACEPOINT, {*id});
    }
    return unknown_name(word, select([&](const Pmu& pmu) { return in_scope(pmu); }));
  }

  [[nodiscard]] Result<Specs> by_numbers(const CustomEncoding& custom) const {
    if (scope_ == Scope::kCore) return by_type(custom.type, custom.config);
    // As in cAdvisor, a type picks the PMU, and without one the name's prefix does.
    Result<Pmus> pmus =
        select([&](const Pmu& pmu) { return in_scope(pmu) && pmu.type == custom.type; });
    if (custom.type == 0) pmus = named_pmus();
    PMU_TRY(pmus);
    if (pmus->empty()) {
      return Error{.reason = Reason::kNoPmu,
                   .cause = fmt::format("no uncore PMU of this host has type {}", custom.type),
                   .remedy = "types differ between hosts: drop `type` and name the event PMU/NAME"};
    }
    Specs specs;
    for (const Pmu* pmu : *pmus) specs.push_back(spec_on(*pmu, custom.config));
    return specs;
  }

 private:
  [[nodiscard]] bool in_scope(const Pmu& pmu) const {
    return (pmu.kind == Pmu::Kind::kUncore) == (scope_ == Scope::kUncore);
  }

  [[nodiscard]] Pmus select(const std::function<bool(const Pmu&)>& wanted) const {
    Pmus pmus;
    for (const Pmu& pmu : catalog_.pmus) {
      if (wanted(pmu)) pmus.push_back(&pmu);
    }
    return pmus;
  }

  [[nodiscard]] Pmus cpu_pmus() const {
    return select([](const Pmu& pmu) { return pmu.kind == Pmu::Kind::kCpu; });
  }

  [[nodiscard]] Result<Pmus> named_pmus() const {
    const Pmus named = select([&](const Pmu& pmu) { return pmu.answers_to(name_.pmu); });
    Pmus pmus = named;
    std::erase_if(pmus, [&](const Pmu* pmu) { return !in_scope(*pmu); });
    if (!pmus.empty()) return pmus;
    if (!named.empty()) return wrong_scope();
    if (equal_ignoring_case(name_.pmu, "cpu") && !catalog_.has_cpu_pmu()) return no_cpu_pmu("");
    return Error{.reason = Reason::kNoPmu,
                 .cause = fmt::format("this host has no PMU named {}", name_.pmu),
                 .remedy =
                     "see /sys/bus/event_source/devices for those that it has; a virtual "
                     "machine has no uncore PMUs, and some need a kernel module"};
  }

  [[nodiscard]] EventSpec spec_on(const Pmu& pmu, const ConfigWords& config) const {
    EventSpec spec{.pmu = pmu.name, .type = pmu.type, .config = config};
    std::ranges::set_intersection(catalog_.online, pmu.cpus.value_or(catalog_.online),
                                  std::back_inserter(spec.cpus));
    return spec;
  }

  [[nodiscard]] Result<Specs> by_type(std::uint32_t type, const ConfigWords& config) const {
    if (const Pmus hybrid = cpu_pmus(); hybrid.size() > 1 && is_cpu_counter_type(type)) {
      Specs specs;
      for (const Pmu* pmu : hybrid) {
        EventSpec& spec = specs.emplace_back(spec_on(*pmu, config));
        if (type == PERF_TYPE_RAW) continue;
        // With several kinds of core, a generic event names its PMU in the upper half.
        spec.type = type;
        spec.config[0] |= std::uint64_t{pmu->type} << PERF_PMU_TYPE_SHIFT;
      }
      return specs;
    }
    Pmu owner{.name = type == PERF_TYPE_SOFTWARE     ? "software"
                      : type == PERF_TYPE_TRACEPOINT ? "tracepoint"
                      : is_cpu_counter_type(type)    ? "cpu"
                                                     : ""};
    const Pmus owners = is_cpu_counter_type(type) ? cpu_pmus() : select([&](const Pmu& pmu) {
      return owner.name.empty() && pmu.type == type;
    });
    if (!owners.empty()) owner = *owners.front();
    if (!in_scope(owner)) return wrong_scope();
    owner.type = type;
    return Specs{spec_on(owner, config)};
  }

  [[nodiscard]] std::optional<Alias> find_alias(const Pmu& pmu, const std::string& word) const {
    if (const auto found = pmu.aliases.find(to_lower(word)); found != pmu.aliases.end()) {
      return found->second;
    }
    for (const NameSource& source : catalog_.name_sources) {
      if (auto alias = source(pmu, word)) return alias;
    }
    return std::nullopt;
  }

  [[nodiscard]] Result<EventSpec> encode(const Pmu& pmu) const {
    Alias alias;
    std::vector<Term> terms;
    for (const Term& term : name_.terms) {
      const auto found = term.value || term.parameter ? std::nullopt : find_alias(pmu, term.key);
      if (!found) {
        if (!term.value && !has_field(pmu, term.key)) return unknown_name(term.key, {&pmu});
        terms.push_back(term);
        continue;
      }
      alias = *found;
      const auto meaning = parse_terms(alias.terms);
      PMU_TRY(meaning);
      // In front, so that the user's own terms override the name's.
      terms.insert(terms.begin(), meaning->begin(), meaning->end());
    }
    const auto config = encode_terms(pmu, terms);
    PMU_TRY(config);
    EventSpec spec = spec_on(pmu, *config);
    spec.scale = alias.scale;
    spec.unit = alias.unit;
    return spec;
  }

  /// Instances of one kind of PMU may offer different events, so one that has it is enough.
  [[nodiscard]] Result<Specs> encode_on(const Pmus& pmus) const {
    Specs specs;
    for (const Pmu* pmu : pmus) {
      if (auto spec = encode(*pmu)) specs.push_back(*std::move(spec));
    }
    if (specs.empty()) return encode(*pmus.front()).error();
    return specs;
  }

  [[nodiscard]] Error wrong_scope() const {
    const bool core = scope_ == Scope::kCore;
    return {.reason = Reason::kNotSupported,
            .cause = core ? "it belongs to a socket, not to a cgroup" : "it is not an uncore event",
            .remedy = core ? "move it to uncore.events" : "move it to core.events"};
  }

  [[nodiscard]] Error unknown_name(const std::string& word, const Pmus& pmus) const {
    std::vector<std::string_view> known;
    if (scope_ == Scope::kCore && name_.pmu.empty()) known = generic_event_names();
    for (const Pmu* pmu : pmus) {
      for (const auto& [alias, meaning] : pmu->aliases) known.emplace_back(alias);
    }
    const auto close = nearest(word, known);
    return {.reason = Reason::kUnknownEvent,
            .cause = fmt::format("this host has no event named {}", word),
            .remedy = close ? fmt::format("did you mean {}?", *close)
                            : "check the spelling, or give its encoding as "
                              "PMU/event=0x..,umask=0x../ or in custom_events"};
  }

  const Catalog& catalog_;
  Scope scope_;
  const EventName& name_;
};

}  // namespace

bool Catalog::has_cpu_pmu() const {
  return std::ranges::any_of(pmus, [](const Pmu& pmu) { return pmu.kind == Pmu::Kind::kCpu; });
}

Catalog read_catalog(const HostPaths& paths, const std::string& /*cpuid*/,
                     const Topology& topology) {
  const std::string& sysfs = paths.sysfs;
  return {.online = topology.online,
          .pmus = read_pmus(sysfs),
          .tracepoints = [sysfs](std::string_view system, std::string_view name) {
            return find_tracepoint(sysfs, system, name);
          }};
}

Result<std::vector<EventSpec>> resolve(const Catalog& catalog, Scope scope,
                                       const EventRequest& request) {
  const Resolution resolution{catalog, scope, request.name};
  auto specs = request.custom ? resolution.by_numbers(*request.custom) : resolution.by_name();
  if (specs) {
    std::erase_if(*specs, [](const EventSpec& spec) { return spec.cpus.empty(); });
    for (EventSpec& spec : *specs) spec.exclude = request.name.exclude;
    if (!specs->empty()) return specs;
  }
  Error error = specs ? Error{.reason = Reason::kNotSupported,
                              .cause = "its PMU lists no online CPU",
                              .remedy = "check the PMU's cpumask in sysfs"}
                      : specs.error();
  error.what = "cannot count " + request.label;
  return error;
}

Error no_cpu_pmu(std::string_view label) {
  return {.reason = Reason::kNoPmu,
          .what = fmt::format("cannot count {}", label),
          .cause = "this host shows no hardware PMU, as is usual in a virtual machine",
          .remedy =
              "enable the virtual PMU in the hypervisor, or use a bare-metal host; "
              "software events count without one"};
}

}  // namespace pmu
