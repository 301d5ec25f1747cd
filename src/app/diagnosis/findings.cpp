#include "app/diagnosis/findings.h"

#include <fmt/ranges.h>

#include <bit>

#include "app/diagnosis/access_findings.h"
#include "counting/engines/per_cgroup_engine.h"

namespace pmu {
namespace {

using Level = Finding::Level;

Finding judge_kernel(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "kernel",
                  .summary = fmt::format("Linux {}, {} BTF", host.kernel_release,
                                         host.has_btf ? "with" : "without")};
  if (forecast.shared_engine_problem && (!host.has_btf || host.kernel_is_before(5, 10))) {
    finding.flag(Level::kWarning,
                 "for the shared engine, boot Linux 5.10 or later with CONFIG_DEBUG_INFO_BTF");
  }
  return finding;
}

Finding judge_cgroups(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "cgroups"};
  const bool follows_slurm = host.slurms_tree && forecast.engine == "shared";
  if (!host.hierarchy && !follows_slurm) {
    finding.summary = host.hierarchy.error().cause;
    finding.flag(forecast.healthy ? Level::kWarning : Level::kProblem,
                 host.hierarchy.error().remedy);
    return finding;
  }
  const auto& [root, version, controller] = follows_slurm ? *host.slurms_tree : *host.hierarchy;
  finding.summary =
      follows_slurm
          ? fmt::format("v1 at {}, where Slurm's jobs are", root)
          : fmt::format("{}v{} at {}", host.hybrid_cgroups ? "hybrid, with perf_event on " : "",
                        version, root);
  if (forecast.refused_cgroups > 0) {
    finding.summary += fmt::format("; the kernel refuses to count {}", forecast.refused_cgroups);
    finding.flag(Level::kProblem,
                 "the kernel needs CONFIG_CGROUP_PERF, and a newly mounted v2 tree gets the "
                 "perf_event controller only once some controller is enabled",
                 version == 2 ? fmt::format("echo +pids > {}/cgroup.subtree_control", root) : "");
  } else if (host.slurms_tree && !forecast.engine.empty() && host.slurms_tree->root != root) {
    finding.summary +=
        fmt::format("; Slurm's jobs are in {}, and get no series", host.slurms_tree->root);
    finding.flag(Level::kWarning,
                 "use the shared engine, which can follow that tree, or boot with cgroup v2");
  } else if (forecast.selected_cgroups > forecast.max_cgroups) {
    finding.summary += fmt::format("; {} are selected, and cgroups.max is {}",
                                   forecast.selected_cgroups, forecast.max_cgroups);
    finding.flag(Level::kWarning, "raise it, or leave cgroups out with cgroups.exclude");
  } else if (!host.whole_tree) {
    finding.summary += "; only part of the tree is visible, so / is not the machine";
    finding.flag(Level::kWarning,
                 "mount the host's /sys/fs/cgroup and name it with --path.cgroupfs");
  }
  return finding;
}

bool has_pmu(const HostSurvey& host) {
  return !host.cpu_pmus.empty() || host.free_counters;
}

Finding judge_pmu(const HostSurvey& host) {
  Finding finding{.topic = "pmu"};
  if (has_pmu(host)) {
    std::vector<std::string_view> names;
    names.reserve(host.cpu_pmus.size());
    for (const Pmu& pmu : host.cpu_pmus) names.emplace_back(pmu.name);
    if (names.empty()) names.emplace_back("present");
    finding.summary = fmt::format("{}{}", fmt::join(names, ", "),
                                  host.virtualized ? ", in a virtual machine" : "");
  } else if (host.virtualized) {
    finding.summary =
        "a virtual machine without a PMU; software events and tracepoints still count";
    finding.flag(Level::kWarning,
                 "turn on the hypervisor's virtual PMU (QEMU: -cpu host,pmu=on), or take an "
                 "instance type that has one");
  } else {
    finding.summary = "none; software events and tracepoints still count";
    finding.flag(Level::kWarning,
                 "in a virtual machine, turn on its virtual PMU; elsewhere the kernel's log says "
                 "why it has no driver for this CPU");
  }
  return finding;
}

bool is_crowded(const HostSurvey& host, const Forecast& forecast) {
  return host.free_counters && forecast.counters_asked > *host.free_counters;
}

Finding judge_watchdog(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "nmi_watchdog", .summary = host.nmi_watchdog ? "off" : "absent"};
  if (!host.nmi_watchdog.value_or(false)) return finding;
  finding.summary = has_pmu(host) ? "on, and may hold a counter of each CPU" : "on";
  if (is_crowded(host, forecast) || forecast.any_event(Reason::kNeverScheduled)) {
    finding.flag(Level::kWarning,
                 "turn it off to free that counter, if hard lockups may go undetected",
                 "sysctl -w kernel.nmi_watchdog=0");
  }
  return finding;
}

Finding judge_counters(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "counters", .summary = "none could be tried"};
  if (!host.free_counters) return finding;
  finding.summary = fmt::format("{} asked and {} free on CPU {}", forecast.counters_asked,
                                *host.free_counters, host.first_cpu);
  if (is_crowded(host, forecast)) {
    finding.summary += ", so groups take turns and totals are estimates";
    finding.flag(Level::kWarning, "for exact counts, list fewer hardware events or profiles");
  }
  return finding;
}

std::size_t other_descriptors(const Forecast& forecast) {
  const std::size_t events = forecast.cgroups() * forecast.descriptors_per_cgroup;
  return forecast.descriptors - std::min(events, forecast.descriptors);
}

Finding judge_engine(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "engine", .summary = forecast.engine};
  if (forecast.engine.empty()) finding.summary = "none, since no core event is counted";
  if (const auto& problem = forecast.shared_engine_problem) {
    finding.summary += ", because the shared engine cannot run: " + problem->cause;
    finding.flag(Level::kWarning, problem->remedy);
  }
  if (forecast.descriptors_per_cgroup > 0) {
    const std::size_t events =
        allow_events(forecast.max_open_events, host.descriptor_limit, other_descriptors(forecast))
            .events;
    finding.summary += fmt::format(
        "; it has descriptors for {} cgroups here, and swaps counters at "
        "every switch between them",
        events / forecast.descriptors_per_cgroup);
  }
  return finding;
}

Finding judge_waits(const Forecast& forecast) {
  Finding finding{.topic = "waits", .summary = forecast.waits ? "measured" : "not measured"};
  if (forecast.waits && forecast.waits->problem) {
    finding.summary = "not measured: " + forecast.waits->problem->cause;
    finding.flag(Level::kWarning, forecast.waits->problem->remedy);
  }
  return finding;
}

Finding judge_descriptors(const HostSurvey& host, const Forecast& forecast) {
  Finding finding{.topic = "descriptors",
                  .summary = fmt::format("about {}, of a limit of {}", forecast.descriptors,
                                         host.descriptor_limit)};
  const std::size_t events = forecast.cgroups() * forecast.descriptors_per_cgroup;
  if (events > 0) {
    finding.summary += fmt::format("; {} for each cgroup", forecast.descriptors_per_cgroup);
  }
  const std::size_t others = other_descriptors(forecast);
  // Twice the need, for the cgroups to come.
  const std::size_t enough = std::bit_ceil(std::max<std::size_t>(2 * forecast.descriptors, 1024));
  if (events > forecast.max_open_events) {
    finding.summary += fmt::format("; the engine opens at most {}", forecast.max_open_events);
    finding.flag(Level::kProblem,
                 fmt::format("pass --engine.per-cgroup.max-events={}, or count fewer events or "
                             "cgroups",
                             enough));
  } else if (events > allow_events(SIZE_MAX, host.descriptor_limit, others).events ||
             forecast.any_event(Reason::kDescriptorLimit)) {
    finding.flag(Level::kProblem,
                 fmt::format("raise the hard limit where it is started: LimitNOFILE={0} (systemd), "
                             "--ulimit nofile={0} (Docker), or in the shell",
                             enough),
                 fmt::format("ulimit -n {}", enough));
  }
  return finding;
}

}  // namespace

std::vector<Finding> judge(const HostSurvey& host, const Forecast& forecast) {
  return {judge_kernel(host, forecast),
          judge_cgroups(host, forecast),
          judge_capabilities(host, forecast),
          judge_paranoid(host, forecast),
          judge_seccomp(host, forecast),
          judge_pmu(host),
          judge_watchdog(host, forecast),
          judge_counters(host, forecast),
          judge_engine(host, forecast),
          judge_descriptors(host, forecast),
          {.topic = "series",
           .summary = fmt::format("{} of container_perf_*, with {} cgroup{}", forecast.series,
                                  forecast.cgroups(), forecast.cgroups() == 1 ? "" : "s")},
          judge_waits(forecast)};
}

bool counts_all(const Forecast& forecast, std::span<const Finding> findings) {
  const auto at_fault = [](const EventStatus& status) {
    return status.problem &&
           (status.profile.empty() || status.problem->reason == Reason::kPermission ||
            status.problem->reason == Reason::kDescriptorLimit);
  };
  return forecast.healthy && std::ranges::none_of(forecast.events, at_fault) &&
         std::ranges::none_of(forecast.metrics, at_fault) &&
         std::ranges::find(findings, Level::kProblem, &Finding::level) == findings.end();
}

}  // namespace pmu
