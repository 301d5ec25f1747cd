#include "library/thread_plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "perf/counters/attributes.h"
#include "perf/counters/counter_group.h"
#include "perf/events/host_names.h"
#include "perf/events/modifiers.h"
#include "perf/events/task_plan.h"

namespace pmu {
namespace {

Error bad_argument(const std::string& label, std::string cause, std::string remedy) {
  return {.reason = Reason::kInvalidInput,
          .what = fmt::format("cannot count \"{}\"", label),
          .cause = std::move(cause),
          .remedy = std::move(remedy)};
}

perf_event_attr to_attributes(const EventSpec& spec, bool levels_are_given) {
  perf_event_attr attributes = attributes_of(spec);
  if (!levels_are_given && !spec.exclude.user && !spec.exclude.kernel && !spec.exclude.hypervisor &&
      !occurs_only_in_kernel(attributes)) {
    attributes.exclude_kernel = true;
    attributes.exclude_hv = true;
  }
  return attributes;
}

/// The resolver's remedies speak of the exporter's config and flags.
Error for_a_program(Error error, const Catalog& catalog, const EventRequest& request) {
  if (resolve(catalog, Scope::kUncore, request)) {
    error.cause = "it belongs to a socket, not to a thread";
    error.remedy = "count it with pmu-exporter or `perf stat -a`";
  }
  constexpr std::string_view kFlag = "--path.event-tables";
  if (const std::size_t at = error.remedy.find(kFlag); at != std::string::npos) {
    error.remedy.replace(at, kFlag.size(), "CountOptions::event_tables");
  }
  return error;
}

/// Adds the groups for some named events that are to be scheduled together.
Result<> add_named(ThreadPlan& plan, const Catalog& catalog, const GroupRequest& request,
                   bool include_kernel) {
  const Plan named = make_task_plan(catalog, {&request, 1});
  for (std::size_t i = 0; i < named.events.size(); ++i) {
    if (const auto& problem = named.events[i].problem) {
      return for_a_program(*problem, catalog, request.events[i]);
    }
  }
  for (const PlannedGroup& group : named.groups) {
    // A thread's software events run on every CPU, so beside a part for one kind of core they
    // would count twice.
    if (named.groups.size() > 1 && std::ranges::none_of(group.members, needs_pmu)) continue;
    std::vector<ThreadMember>& members = plan.groups.emplace_back();
    for (const GroupMember& member : group.members) {
      const EventRequest& event = request.events[member.event];
      const std::size_t index = std::ranges::find(plan.labels, event.label) - plan.labels.begin();
      const bool has_level = names_a_level(disambiguate(catalog, event.name).modifiers);
      perf_event_attr attributes = to_attributes(member.spec, include_kernel || has_level);
      if (members.empty()) lead(attributes, group.members);
      members.push_back({index, Event{event.label, attributes}, member.auxiliary});
    }
  }
  return {};
}

/// Gives the plan its labels, and returns the events that go by name.
Result<std::vector<EventRequest>> parse_events(ThreadPlan& plan, std::span<const Event> events) {
  std::vector<EventRequest> named;
  for (const Event& event : events) {
    std::string label = event.name();
    if (event.raw().empty()) {
      auto name = parse_event_name(event.name());
      if (!name) return bad_argument(label, name.error().cause, name.error().remedy);
      if (is_tracepoint_pattern(*name)) {
        return bad_argument(label, "a pattern stands for several events", "name each of them");
      }
      label = name->label(Scope::kCore);
      named.push_back({.label = label, .name = *std::move(name)});
    }
    if (std::ranges::find(plan.labels, label) != plan.labels.end()) {
      return bad_argument(label, "two events have this name", "drop or rename one");
    }
    plan.labels.push_back(std::move(label));
  }
  return named;
}

Result<> refuse_certain_zeros(const ThreadPlan& plan) {
  for (const auto& group : plan.groups) {
    for (const ThreadMember& member : group) {
      const perf_event_attr attributes = known_attributes(member.encoded);
      if (attributes.exclude_kernel && occurs_only_in_kernel(attributes)) {
        return bad_argument(member.encoded.name(),
                            "it occurs in the kernel, so in user space alone it would read 0",
                            "drop the modifier, or clear exclude_kernel");
      }
    }
  }
  return {};
}

}  // namespace

Result<ThreadPlan> plan_for_thread(const Catalog& catalog, std::span<const Event> events,
                                   const CountOptions& options) {
  if (events.empty() || events.size() > kMaxEvents) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = fmt::format("cannot count {} events", events.size()),
                 .remedy = fmt::format("name from 1 to {}", kMaxEvents)};
  }
  ThreadPlan plan;
  const auto named = parse_events(plan, events);
  PMU_TRY(named);
  if (options.grouped) {
    PMU_TRY(add_named(plan, catalog, {.events = *named}, options.include_kernel));
  } else {
    for (const EventRequest& event : *named) {
      PMU_TRY(add_named(plan, catalog, {.events = {event}}, options.include_kernel));
    }
  }
  for (std::size_t index = 0; index < events.size(); ++index) {
    if (events[index].raw().empty()) continue;
    if (options.grouped && !plan.groups.empty()) {
      for (auto& group : plan.groups) group.push_back({index, events[index]});
    } else {
      plan.groups.push_back({ThreadMember{index, events[index]}});
    }
  }
  PMU_TRY(refuse_certain_zeros(plan));
  return plan;
}

perf_event_attr known_attributes(const Event& encoded) {
  perf_event_attr attributes{};
  std::memcpy(&attributes, encoded.raw().data(), std::min(encoded.raw().size(), sizeof attributes));
  return attributes;
}

}  // namespace pmu
