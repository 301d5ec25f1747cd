#pragma once

#include "perf/events/plan.h"
#include "support/results.h"

namespace pmu::test {

inline Pmu cpu_pmu(std::string name, std::uint32_t type, std::optional<CpuList> cpus = {}) {
  return {.name = std::move(name),
          .kind = Pmu::Kind::kCpu,
          .type = type,
          .cpus = std::move(cpus),
          .formats = {{"event", "config:0-7,32-35"},
                      {"umask", "config:8-15"},
                      {"edge", "config:18"},
                      {"ldlat", "config1:0-15"}},
          .aliases = {{"mem-loads", {"event=0xcd,umask=0x1,ldlat=3"}},
                      {"by-core", {"event=0x1,umask=?"}}}};
}

inline Pmu uncore_pmu(std::string name, std::uint32_t type, CpuList cpumask) {
  return {.name = std::move(name),
          .kind = Pmu::Kind::kUncore,
          .type = type,
          .cpus = std::move(cpumask),
          .formats = {{"event", "config:0-7"}, {"umask", "config:8-15"}},
          .aliases = {{"reads", {"event=0x04,umask=0x03", 64, "B"}}, {"writes", {"event=0x05"}}}};
}

/// Two sockets, with a gap in the CPU numbers.
inline Catalog server() {
  return {
      .online = {0, 1, 8, 9},
      .pmus = {cpu_pmu("cpu", 4), uncore_pmu("uncore_imc_0", 14, {0, 8}),
               uncore_pmu("uncore_imc_1", 15, {0, 8}),
               uncore_pmu("uncore_imc_free_running_0", 16, {0, 8})},
      .tracepoints = [](std::string_view system, std::string_view name) -> Result<std::uint64_t> {
        if (system == "sched" && name == "sched_wakeup") return 310;
        if (system == "sched" && name == "sched_switch") return 311;
        return Error{.reason = Reason::kUnknownEvent};
      },
      .all_tracepoints =
          [] { return std::vector<std::string>{"sched:sched_switch", "sched:sched_wakeup"}; }};
}

inline Catalog hybrid_laptop() {
  return {.online = {0, 1, 2},
          .pmus = {cpu_pmu("cpu_atom", 10, CpuList{2, 3}), cpu_pmu("cpu_core", 4, CpuList{0, 1})}};
}

inline EventRequest request(const std::string& text, Scope scope = Scope::kCore) {
  const EventName name = value_of(parse_event_name(text));
  return {.label = name.label(scope), .name = name};
}

inline Plan plan_of(const Catalog& host, const std::vector<std::vector<std::string>>& groups,
                    Scope scope = Scope::kCore) {
  std::vector<GroupRequest> requests;
  for (const auto& group : groups) {
    requests.push_back({.scope = scope});
    for (const std::string& text : group) requests.back().events.push_back(request(text, scope));
  }
  return make_plan(host, scope, requests);
}

/// Each group as `pmu cpus: members`, with a member that is not reported in brackets.
inline std::vector<std::string> outline(const Plan& plan) {
  std::vector<std::string> lines;
  for (const PlannedGroup& group : plan.groups) {
    std::string& line = lines.emplace_back(group.pmu.empty() ? "" : group.pmu + " ");
    for (const int cpu : group.cpus) line += std::to_string(cpu);
    line += ":";
    for (const GroupMember& member : group.members) {
      const std::string& label = plan.events[member.event].label;
      line += member.reported ? " " + label : " (" + label + ")";
    }
  }
  return lines;
}

}  // namespace pmu::test
