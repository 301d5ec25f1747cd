#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/commands.h"
#include "monitor/counters.h"

namespace pmu {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const EventSpec& spec) {
  return {{"pmu", spec.pmu},
          {"type", spec.type},
          {"config", fmt::format("{:#x}", spec.config[0])},
          {"config1", fmt::format("{:#x}", spec.config[1])},
          {"config2", fmt::format("{:#x}", spec.config[2])},
          {"exclude_user", spec.exclude.user},
          {"exclude_kernel", spec.exclude.kernel},
          {"cpus", spec.cpus}};
}

Json to_json(const EventStatus& status, const Plan& plan) {
  const PlannedEvent& event = *std::ranges::find(plan.events, status.label, &PlannedEvent::label);
  Json encodings = Json::array();
  for (const EventSpec& spec : event.encodings) encodings.push_back(to_json(spec));
  return {{"name", status.label},
          {"scope", name_of(status.scope)},
          {"group", event.request},
          {"profile", status.profile},
          {"reason", status.problem ? name_of(status.problem->reason) : ""},
          {"detail", status.problem ? status.problem->message() : ""},
          {"encodings", std::move(encodings)}};
}

void print_json(Json events) {
  const Json report{{"events", std::move(events)}};
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_text(const std::vector<EventStatus>& statuses) {
  std::size_t width = 0;
  for (const EventStatus& status : statuses) width = std::max(width, status.label.size());
  for (const EventStatus& status : statuses) {
    const auto& problem = status.problem;
    fmt::print("{:6}  {:{}}  {}\n", name_of(status.scope), status.label, width,
               problem ? name_of(problem->reason) : "counted");
    if (problem) fmt::print("        why: {}\n        fix: {}\n", problem->cause, problem->remedy);
  }
}

}  // namespace

ExitStatus run_check(const Invocation& invocation) {
  if (!invocation.json) {
    fmt::print("{} is valid.\n",
               invocation.config_file.empty() ? "The default config" : invocation.config_file);
  }
  if (invocation.offline) {
    if (invocation.json) print_json(Json::array());
    return ExitStatus::kSuccess;
  }

  // The code that serves gives the answer, on one cgroup. The report replaces its log.
  CountingSettings counting = invocation.exporter.counting;
  counting.cgroups.max = 1;
  const Log quiet{LogLevel::kError, invocation.log_format};
  const Counters counters{counting, invocation.exporter.host, quiet};
  const std::vector<EventStatus> statuses = counters.statuses();

  if (invocation.json) {
    Json events = Json::array();
    for (const EventStatus& status : statuses) {
      events.push_back(to_json(status, counters.plan(status.scope)));
    }
    print_json(std::move(events));
  } else {
    print_text(statuses);
  }

  // A profile is for any host, so what the hardware lacks of it is no fault.
  const bool at_fault = std::ranges::any_of(statuses, [](const EventStatus& status) {
    return status.problem &&
           (status.profile.empty() || status.problem->reason == Reason::kPermission ||
            status.problem->reason == Reason::kDescriptorLimit);
  });
  return at_fault || !counters.healthy() ? ExitStatus::kNotCountable : ExitStatus::kSuccess;
}

}  // namespace pmu
