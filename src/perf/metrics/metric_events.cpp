#include "perf/metrics/metric_events.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"
#include "perf/events/profiles.h"

namespace pmu {
namespace {

/// Its labels are events on every host, and to divide them needs none of its other events.
constexpr std::string_view kBasicProfile = "basic";

bool counts_both_threads(const Catalog& catalog, const MetricEvent& event) {
  constexpr std::uint64_t kAnyThreadBit = 1U << 21;
  const auto is_any_thread = [&](const EventSpec& spec) {
    const auto pmu = std::ranges::find(catalog.pmus, spec.pmu, &Pmu::name);
    return pmu != catalog.pmus.end() && pmu->kind == Pmu::Kind::kCpu && pmu->type == spec.type &&
           pmu->formats.contains("any") && (spec.config[0] & kAnyThreadBit) != 0;
  };
  const std::string text = to_lower(event.request.name.text);
  return catalog.smt && (std::ranges::any_of(event.specs, is_any_thread) ||
                         text.find("uops_executed.core") != std::string::npos ||
                         text.find("percore=1") != std::string::npos);
}

const PlannedEvent* find_planned(const Plan& plan, const std::string& label) {
  const auto event = std::ranges::find(plan.events, label, &PlannedEvent::label);
  return event == plan.events.end() ? nullptr : &*event;
}

}  // namespace

Result<MetricEvent> MetricEvents::find(const PortableMetric& metric, const std::string& name) {
  if (const auto own = find_listed(listed_, name)) {
    const auto specs = resolve(catalog_, own->second, own->first);
    PMU_TRY(specs);
    return MetricEvent{MetricEvent::Source::kListed, own->first, own->second, "", *specs};
  }
  if (metric.scope == Scope::kCore && metric.labels.contains(name)) {
    if (auto event = find_in_profiles(metric, name)) return *std::move(event);
  }
  const std::pair key{name, metric.scope};
  if (!resolved_.contains(key)) resolved_.emplace(key, resolve_event(name, metric.scope));
  return resolved_.at(key);
}

std::optional<Result<MetricEvent>> MetricEvents::find_in_profiles(const PortableMetric& metric,
                                                                  const std::string& label) {
  if (profiles_.empty()) {
    const auto profiles = embedded_profiles();
    if (!profiles) return profiles.error();
    for (const Profile& profile : *profiles) {
      if (profile.scope != Scope::kCore) continue;
      const GroupRequest request{.profile = profile.name};
      profiles_.emplace_back(profile.name, make_plan(catalog_, Scope::kCore, {&request, 1}));
    }
  }
  // The profile that has most of the metric's labels keeps them in one group.
  std::optional<Result<MetricEvent>> best;
  std::ptrdiff_t most = 0;
  for (const auto& profile : profiles_) {
    const PlannedEvent* event = find_planned(profile.second, label);
    if (event == nullptr) continue;
    if (profile.first == kBasicProfile) return std::nullopt;
    const auto held = std::ranges::count_if(metric.labels, [&](const std::string& other) {
      return find_planned(profile.second, other) != nullptr;
    });
    if (held <= most) continue;
    most = held;
    best = event->problem ? Result<MetricEvent>{*event->problem}
                          : MetricEvent{.source = MetricEvent::Source::kProfile,
                                        .profile = profile.first,
                                        .specs = event->encodings};
  }
  return best;
}

Result<MetricEvent> MetricEvents::resolve_event(const std::string& text, Scope scope) const {
  auto name = parse_event_name(text);
  if (!name) {
    Error error = name.error();
    error.what = "cannot count " + text;
    return error;
  }
  // A hybrid model that has only performance cores may call their PMU `cpu`.
  if (name->pmu == "cpu_core" && std::ranges::count(catalog_.pmus, "cpu", &Pmu::name) > 0) {
    name->pmu = "cpu";
  }
  // The whole text is the label, because two uncore PMUs may have events of one name.
  MetricEvent event{.request = {.label = text, .name = *name}, .scope = scope};
  auto specs = resolve(catalog_, scope, event.request);
  PMU_TRY(specs);
  event.specs = *std::move(specs);
  const bool is_absent = catalog_.absent_cpu_pmu && event.specs.front().pmu == "cpu";
  if (is_absent) return no_cpu_pmu(text);
  if (counts_both_threads(catalog_, event)) {
    return Error{.reason = Reason::kNotSupported,
                 .what = "cannot count " + text,
                 .cause = "it counts both threads of a core, which two cgroups may share",
                 .remedy = "turn SMT off, or leave the metric out"};
  }
  return event;
}

}  // namespace pmu
