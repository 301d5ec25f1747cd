#include "counting/monitor/wait_problems.h"

namespace pmu {

Error as_wait_problem(Error cause) {
  cause.what = "cannot measure waits for a CPU";
  return cause;
}

CpuList wait_cpus(const HostPlans& plans) {
  return plans.topology ? without(plans.topology->online, plans.excluded) : CpuList{};
}

std::optional<Error> foresee_wait_problem(const HostPlans& plans, const HostSettings& host) {
  if (host.engine == EngineChoice::kPerCgroup) {
    return as_wait_problem({.reason = Reason::kNotSupported,
                            .cause = "the per-cgroup engine does not see switches",
                            .remedy = "leave out --engine, or pass --no-collector.scheduler"});
  }
  if (!plans.topology) {
    return as_wait_problem({.reason = Reason::kNotFound,
                            .cause = "sysfs does not list the CPUs",
                            .remedy = "mount the host's /sys and name it with --path.sysfs"});
  }
  if (!wait_cpus(plans).empty()) return std::nullopt;
  return as_wait_problem({.reason = Reason::kInvalidInput,
                          .cause = "core.exclude_cpus has every online CPU",
                          .remedy = "leave at least one out of it"});
}

std::optional<Error> wait_problem_of(const ChosenEngine& chosen) {
  if (chosen.engine->measures_waits()) return std::nullopt;
  return as_wait_problem(chosen.fallback.value_or(
      Error{.reason = Reason::kNotSupported,
            .cause = "the kernel does not keep them",
            .remedy = "boot a current release of Linux 5.10 or later, with CONFIG_SCHED_INFO and "
                      "CONFIG_FAIR_GROUP_SCHED"}));
}

}  // namespace pmu
