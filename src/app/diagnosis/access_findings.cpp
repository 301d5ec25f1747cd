#include "app/diagnosis/access_findings.h"

#include <fmt/ranges.h>

#include "base/text.h"

namespace pmu {
namespace {

using Names = std::vector<std::string_view>;

Names names_in(const Capabilities& set) {
  Names names;
  if (set.perfmon) names.emplace_back("PERFMON");
  if (set.bpf) names.emplace_back("BPF");
  if (set.sys_admin) names.emplace_back("SYS_ADMIN");
  return names;
}

Capabilities without(const Capabilities& set, const Capabilities& taken) {
  return {.perfmon = set.perfmon && !taken.perfmon,
          .bpf = set.bpf && !taken.bpf,
          .sys_admin = set.sys_admin && !taken.sys_admin};
}

std::string listed(const Capabilities& set, std::string_view prefix, std::string_view separator) {
  std::string list;
  for (const std::string_view name : names_in(set)) {
    list += fmt::format("{}{}{}", list.empty() ? "" : separator, prefix, name);
  }
  return list;
}

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char letter : text) word += letter == '\'' ? "'\\''" : std::string{letter};
  return word + "'";
}

/// A refusal is a problem only if it cost an event, and a warning only if it cost the better
/// engine.
Finding::Level cost_of_refusal(const Forecast& forecast) {
  if (forecast.any_event(Reason::kPermission)) return Finding::Level::kProblem;
  return forecast.shared_engine_problem ? Finding::Level::kWarning : Finding::Level::kOk;
}

}  // namespace

Finding judge_capabilities(const HostSurvey& host, const Forecast& forecast) {
  const Privileges& ours = host.privileges;
  const std::string held = listed(ours.held, "CAP_", ", ");
  Finding finding{.topic = "capabilities", .summary = fmt::format("user {}", ours.user)};
  if (!held.empty()) finding.summary += " with " + held;
  const Finding::Level level = cost_of_refusal(forecast);
  if (ours.in_user_namespace) {
    finding.summary += ", in a user namespace, where capabilities do not count for perf events";
    if (level != Finding::Level::kOk) {
      finding.flag(level,
                   "run it in the host's user namespace: --userns=host (Docker, Podman as root), "
                   "hostUsers: true (Kubernetes), PrivateUsers=no (systemd)");
    }
    return finding;
  }

  const Capabilities needed = host.kernel_is_before(5, 8)
                                  ? Capabilities{.sys_admin = true}
                                  : Capabilities{.perfmon = true, .bpf = true};
  const Capabilities missing = without(needed, ours.held);
  if (ours.held.sys_admin || names_in(missing).empty()) return finding;
  finding.summary +=
      fmt::format("{} lacks {}", held.empty() ? "" : ";", listed(missing, "CAP_", " and "));
  if (level == Finding::Level::kOk) return finding;

  finding.flag(level,
               fmt::format("grant them where it is started: AmbientCapabilities={} (systemd), "
                           "{} (Docker), capabilities.add: [{}] with runAsUser: 0 (Kubernetes)",
                           listed(needed, "CAP_", " "), listed(needed, "--cap-add=", " "),
                           listed(needed, "", ", ")));
  // With a file capability outside the bounding set, the program would no longer start at all.
  if (names_in(without(needed, ours.attainable)).empty()) {
    finding.remedy += "; or give them to the program, and so to every user who may run it";
    finding.command = fmt::format("setcap {}+ep {}", to_lower(listed(needed, "CAP_", ",")),
                                  shell_word(ours.program));
  }
  return finding;
}

Finding judge_paranoid(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "perf_event_paranoid",
                  .summary = host.paranoid ? std::to_string(*host.paranoid) : "unknown"};
  if (host.paranoid > 2 && !host.privileges.held.sys_admin &&
      forecast.any_event(Reason::kPermission)) {
    finding.summary += ", at which Debian's and Ubuntu's kernels do not accept CAP_PERFMON";
    finding.flag(Finding::Level::kProblem,
                 "lower it to 2, and keep that in /etc/sysctl.d; or grant CAP_SYS_ADMIN",
                 "sysctl -w kernel.perf_event_paranoid=2");
  }
  return finding;
}

Finding judge_seccomp(const HostSurvey& host, const Forecast& forecast) {
  const Privileges& ours = host.privileges;
  Finding finding{.topic = "seccomp", .summary = "no filter"};
  if (!ours.has_seccomp_filter) return finding;
  Names blocked;
  if (ours.perf_event_open != Filtered::kAllowed) blocked.emplace_back("perf_event_open");
  if (ours.bpf != Filtered::kAllowed) blocked.emplace_back("bpf");
  if (blocked.empty()) {
    finding.summary = "a filter allows perf_event_open and bpf";
    return finding;
  }
  finding.summary = fmt::format("a filter {} {}", ours.fatal() ? "kills the process at" : "refuses",
                                fmt::join(blocked, " and "));
  const bool stops_counting =
      ours.fatal() || (ours.perf_event_open != Filtered::kAllowed && !forecast.events.empty());
  const Finding::Level level =
      stops_counting ? Finding::Level::kProblem : cost_of_refusal(forecast);
  if (level == Finding::Level::kOk) return finding;
  finding.flag(level,
               fmt::format("add SystemCallFilter={} (systemd). A runtime's default profile allows "
                           "them with CAP_PERFMON and CAP_BPF; failing that, use --security-opt "
                           "seccomp=unconfined (Docker) or seccompProfile.type: Unconfined "
                           "(Kubernetes)",
                           fmt::join(blocked, " ")));
  return finding;
}

}  // namespace pmu
