#include "perf/events/resolver.h"

#include <fmt/ranges.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <set>

#include "base/text.h"
#include "perf/events/encoding.h"
#include "perf/events/fixed_events.h"
#include "perf/events/generic_events.h"
#include "perf/events/host_names.h"
#include "perf/events/modifiers.h"
#include "perf/events/suggestions.h"
#include "perf/events/terms.h"

namespace pmu {
namespace {

using Specs = std::vector<EventSpec>;
using Pmus = std::vector<const Pmu*>;

constexpr std::string_view kNotCore = "it belongs to a socket, not to a cgroup";
constexpr std::string_view kNotUncore = "it is not an uncore event";

Error no_pmu_named(std::string_view name) {
  return {.reason = Reason::kNoPmu,
          .cause = fmt::format("this host has no PMU named {}", name),
          .remedy =
              "see /sys/bus/event_source/devices for those that it has; a virtual "
              "machine has no uncore PMUs, and some need a kernel module"};
}

/// Resolves one event. Its errors lack `what`, and its specs the modifiers.
class Resolution {
 public:
  Resolution(const Catalog& catalog, Scope scope, const EventName& name)
      : catalog_(catalog), scope_(scope), name_(name) {}

  [[nodiscard]] Result<Specs> by_name() const {
    if (!name_.pmu.empty()) {
      const auto pmus = named_pmus();
      PMU_TRY(pmus);
      auto specs = encode_on(*pmus);
      if (!specs && is_absent(*pmus->front())) return no_cpu_pmu("");
      return specs;
    }
    const std::string& word = name_.terms.front().key;
    if (is_tool_event(word)) return by_tool();
    if (const auto fixed = find_fixed_event(word);
        fixed && (scope_ == Scope::kCore || fixed->type >= PERF_TYPE_MAX)) {
      auto specs = with_terms(*fixed);
      // Only the CPU's own PMU knows a term such as `cmask`.
      if (specs || !is_cpu_counter_type(fixed->type) || cpu_pmus().empty()) return specs;
      return encode_on(cpu_pmus());
    }
    const auto in_sysfs = [&](const Pmu& pmu) { return pmu.aliases.contains(to_lower(word)); };
    if (const Pmus pmus = select([&](const Pmu& pmu) { return in_scope(pmu) && in_sysfs(pmu); });
        !pmus.empty()) {
      return encode_on(pmus);
    }
    if (std::ranges::count(word, ':') == 1 && scope_ == Scope::kCore) return by_tracepoint(word);
    return by_source(word);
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
    for (const Pmu* pmu : *pmus) specs.push_back(spec_on(catalog_, *pmu, custom.config));
    return specs;
  }

 private:
  [[nodiscard]] Result<Specs> with_terms(const EventSpec& fixed) const {
    if (fixed.type == PERF_TYPE_BREAKPOINT && !catalog_.allows_breakpoints) {
      return Error{.reason = Reason::kPermission,
                   .cause = "a client of the captures API may set no breakpoint",
                   .remedy = "run record or stat on the node, without --url"};
    }
    const auto config =
        encode_terms({.name = "of this event"}, std::span{name_.terms}.subspan(1), fixed.config);
    PMU_TRY(config);
    auto specs = by_type(fixed.type, *config);
    PMU_TRY(specs);
    for (EventSpec& spec : *specs) {
      spec.exclude = fixed.exclude;
      spec.pinned = fixed.pinned;
      spec.exclusive = fixed.exclusive;
      spec.breakpoint_type = fixed.breakpoint_type;
    }
    return specs;
  }

  [[nodiscard]] Result<Specs> by_tracepoint(const std::string& word) const {
    const auto parts = split(word, ':');
    const auto id = catalog_.tracepoints(parts[0], parts[1]);
    if (is_glob(word) && (id || id.error().reason == Reason::kUnknownEvent))
      return unexpanded_glob();
    if (id) return with_terms({.type = PERF_TYPE_TRACEPOINT, .config = {*id}});
    // libpfm's EVENT:UMASK has the same form.
    auto specs = by_source(word);
    const bool unheard_of = !specs && specs.error().reason == Reason::kUnknownEvent &&
                            suggestions(word, select_in_scope()).empty();
    if (unheard_of && (id.error().reason != Reason::kUnknownEvent || word == to_lower(word))) {
      return id.error();
    }
    return specs;
  }

  /// A CPU's clock runs whether or not the CPU is idle, so one of them measures the interval.
  [[nodiscard]] Result<Specs> by_tool() const {
    if (!is_wall_time(name_)) {
      return Error{.reason = Reason::kNotSupported,
                   .cause = "it is no counter, but a value that perf works out itself",
                   .remedy = "use task-clock for CPU time, and #NAME in a formula for a constant"};
    }
    if (scope_ == Scope::kCore) return wrong_scope();
    EventSpec spec =
        spec_on(catalog_, {.name = "tool", .type = PERF_TYPE_SOFTWARE}, {PERF_COUNT_SW_CPU_CLOCK});
    if (spec.cpus.size() > 1) spec.cpus.resize(1);
    return Specs{spec};
  }

  [[nodiscard]] Error unexpanded_glob() const {
    if (!name_.given_label.empty()) {
      return {.reason = Reason::kNotSupported,
              .cause = "a pattern stands for several events, which cannot share a name",
              .remedy = "drop name="};
    }
    return {.reason = Reason::kUnknownEvent,
            .cause = fmt::format(
                "it matches no tracepoint, or so many that all events pass the limit of {}",
                kMaxEvents),
            .remedy = "`pmu-exporter events` lists the tracepoints"};
  }

  [[nodiscard]] Result<Specs> by_source(const std::string& word) const {
    const auto knows_word = [&](const Pmu& pmu) {
      return catalog_.find_alias(pmu, word).has_value();
    };
    if (const Pmus pmus = select([&](const Pmu& pmu) { return in_scope(pmu) && knows_word(pmu); });
        !pmus.empty()) {
      return encode_on(pmus);
    }
    if (!select(knows_word).empty() || find_fixed_event(word)) return wrong_scope();
    if (scope_ == Scope::kUncore && !catalog_.has_uncore_pmu()) return no_uncore_pmu("");
    if (const std::string pmu = catalog_.pmu_in_tables ? catalog_.pmu_in_tables(word) : "";
        !pmu.empty()) {
      return no_pmu_named(pmu);
    }
    return unknown_name(word, select_in_scope());
  }

  [[nodiscard]] bool is_absent(const Pmu& pmu) const {
    return catalog_.absent_cpu_pmu && &pmu == &*catalog_.absent_cpu_pmu;
  }

  [[nodiscard]] bool in_scope(const Pmu& pmu) const {
    return (pmu.kind == Pmu::Kind::kUncore) == (scope_ == Scope::kUncore);
  }

  [[nodiscard]] Pmus select(const std::function<bool(const Pmu&)>& wanted) const {
    Pmus pmus;
    for (const Pmu& pmu : catalog_.pmus) {
      if (wanted(pmu)) pmus.push_back(&pmu);
    }
    if (const auto& absent = catalog_.absent_cpu_pmu; absent && wanted(*absent)) {
      pmus.push_back(&*absent);
    }
    return pmus;
  }

  [[nodiscard]] Pmus select_in_scope() const {
    return select([&](const Pmu& pmu) { return in_scope(pmu); });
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
    return no_pmu_named(name_.pmu);
  }

  [[nodiscard]] Result<Specs> by_type(std::uint32_t type, const ConfigWords& config) const {
    if (const Pmus hybrid = cpu_pmus(); hybrid.size() > 1 && is_cpu_counter_type(type)) {
      Specs specs;
      for (const Pmu* pmu : hybrid) {
        EventSpec& spec = specs.emplace_back(spec_on(catalog_, *pmu, config));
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
    return Specs{spec_on(catalog_, owner, config)};
  }

  /// A glob may take in kinds of PMU that lack a name or a term, and one kind's instances may offer
  /// different events. But all that have the event must count it, or the rest would look whole.
  [[nodiscard]] Result<Specs> encode_on(const Pmus& pmus) const {
    Specs specs;
    std::set<std::string_view> counting;
    std::vector<std::pair<std::string_view, Error>> refusing;
    for (const Pmu* pmu : pmus) {
      if (find_lacking_name(catalog_, *pmu, name_.terms) != nullptr) continue;
      if (auto spec = encode_on_pmu(catalog_, *pmu, name_.terms)) {
        specs.push_back(*std::move(spec));
        counting.insert(pmu->family());
      } else {
        refusing.emplace_back(pmu->family(), spec.error());
      }
    }
    for (const auto& [family, error] : refusing) {
      if (specs.empty() || counting.contains(family)) return error;
    }
    if (!specs.empty()) return specs;
    return unknown_name(find_lacking_name(catalog_, *pmus.front(), name_.terms)->key,
                        {pmus.front()});
  }

  [[nodiscard]] Error wrong_scope() const {
    const bool core = scope_ == Scope::kCore;
    return {.reason = Reason::kNotSupported,
            .cause = std::string{core ? kNotCore : kNotUncore},
            .remedy = core ? "move it to uncore.events" : "move it to core.events"};
  }

  [[nodiscard]] std::vector<std::string> suggestions(const std::string& word,
                                                     const Pmus& pmus) const {
    std::vector<std::string> known;
    const auto add = [&](std::vector<DescribedName> names) {
      for (DescribedName& one : names) known.push_back(std::move(one.name));
    };
    if (scope_ == Scope::kCore && name_.pmu.empty()) add(generic_event_names());
    std::set<std::string_view> families;
    for (const Pmu* pmu : pmus) {
      if (families.insert(pmu->family()).second) add(catalog_.names_on(*pmu));
    }
    std::erase(known, word);
    return suggest_names(word, known);
  }

  [[nodiscard]] Error unknown_name(const std::string& word, const Pmus& pmus) const {
    Error error{.reason = Reason::kUnknownEvent,
                .cause = fmt::format("this host has no event named {}", word)};
    if (const std::string problem = catalog_.tables_problem ? catalog_.tables_problem() : "";
        !problem.empty()) {
      error.cause += fmt::format(" ({})", problem);
    }
    const auto close = suggestions(word, pmus);
    error.remedy = !close.empty()
                       ? fmt::format("did you mean {}?", fmt::join(close, " or "))
                       : "look it up with `pmu-exporter events`, give the vendor's tables with "
                         "--path.event-tables, or write it as PMU/event=0x..,umask=0x../";
    return error;
  }

  const Catalog& catalog_;
  Scope scope_;
  const EventName& name_;
};

/// The CPUs that the `cpu=` terms name; all that are online if there are none.
Result<CpuList> chosen_cpus(const Catalog& catalog, const EventName& name) {
  if (name.cpus.empty()) return catalog.online;
  std::set<int> chosen;
  for (const std::string& value : name.cpus) {
    const auto pmu = std::ranges::find(catalog.pmus, value, &Pmu::name);
    const auto cpus = pmu != catalog.pmus.end() ? std::optional{pmu->cpus.value_or(catalog.online)}
                                                : parse_cpu_list(value);
    if (!cpus) {
      return Error{.reason = Reason::kUnknownEvent,
                   .cause = fmt::format("cpu={} names neither CPUs nor a PMU", value),
                   .remedy = "write cpu=2, cpu=0-3 or cpu=cpu_core"};
    }
    chosen.insert(cpus->begin(), cpus->end());
  }
  return CpuList{chosen.begin(), chosen.end()};
}

Result<Specs> resolve_with_modifiers(const Catalog& catalog, Scope scope,
                                     const EventRequest& request) {
  const EventName name = request.custom ? request.name : disambiguate(catalog, request.name);
  const Resolution resolution{catalog, scope, name};
  auto specs = request.custom ? resolution.by_numbers(*request.custom) : resolution.by_name();
  PMU_TRY(specs);
  const auto chosen = chosen_cpus(catalog, name);
  PMU_TRY(chosen);
  for (EventSpec& spec : *specs) {
    std::erase_if(spec.cpus, [&](int cpu) { return !std::ranges::binary_search(*chosen, cpu); });
  }
  std::erase_if(*specs, [](const EventSpec& spec) { return spec.cpus.empty(); });
  if (specs->empty()) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = name.cpus.empty() ? "its PMU lists no online CPU"
                                            : "its PMU lists no online CPU among those of cpu=",
                 .remedy = "check the PMU's cpumask in sysfs"};
  }
  for (EventSpec& spec : *specs) PMU_TRY(modify(spec, name.modifiers, catalog.cpuid));
  return specs;
}

}  // namespace

Result<std::vector<EventSpec>> resolve(const Catalog& catalog, Scope scope,
                                       const EventRequest& request) {
  auto specs = resolve_with_modifiers(catalog, scope, request);
  if (specs) return specs;
  Error error = specs.error();
  error.what = "cannot count " + request.label;
  return error;
}

bool is_wrong_scope(const Error& error) {
  return error.cause == kNotCore || error.cause == kNotUncore;
}

Error no_uncore_pmu(std::string_view label) {
  return {.reason = Reason::kNoPmu,
          .what = fmt::format("cannot count {}", label),
          .cause = "this host shows no uncore PMU, as is usual in a virtual machine",
          .remedy = "use a bare-metal host, and load its uncore driver"};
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
