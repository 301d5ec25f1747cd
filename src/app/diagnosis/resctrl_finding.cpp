#include "app/diagnosis/resctrl_finding.h"

#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include "resctrl/features.h"
#include "resctrl/filesystem.h"

namespace pmu {
namespace {

bool is_in_machines_pid_namespace() {
  // The kernel's PROC_PID_INIT_INO.
  constexpr ino_t kFirstPidNamespace = 0xEFFFFFFC;
  struct stat status{};
  return ::stat("/proc/self/ns/pid", &status) != 0 || status.st_ino == kFirstPidNamespace;
}

std::string describe_resctrl(const resctrl::Features& features, std::size_t groups) {
  std::vector<std::string_view> events;
  for (std::size_t event = 0; event < features.has_event.size(); ++event) {
    if (features.has_event.at(event)) events.push_back(resctrl::kEventNames.at(event));
  }
  std::string text =
      fmt::format("{}; {} of {} ids in use", fmt::join(events, ", "), groups, features.ids);
  if (const auto most = features.max_groups; most && *most < features.ids) {
    text += fmt::format(", and no group is made past {}", *most);
  }
  return text;
}

}  // namespace

Finding judge_resctrl(const HostSettings& host) {
  using enum Finding::Level;
  Finding finding{.topic = "resctrl"};
  const std::string& path = host.resctrl.path;
  const auto features = resctrl::read_features(host.resctrl, host.paths);
  if (!features) {
    const Error& error = features.error();
    finding.summary = error.cause;
    finding.flag(
        kProblem, error.remedy,
        error.reason == Reason::kWrongState ? "mount -t resctrl resctrl /sys/fs/resctrl" : "");
    return finding;
  }
  const std::size_t groups = resctrl::Filesystem{path}.groups().size();
  finding.summary = describe_resctrl(*features, groups);
  if (::geteuid() != 0 || ::access((path + "/mon_groups").c_str(), W_OK) != 0) {
    finding.summary += "; this process can make no group";
    finding.flag(kProblem, "run as user 0 with CAP_DAC_OVERRIDE, and mount resctrl writable");
  } else if (!is_in_machines_pid_namespace()) {
    finding.summary += "; threads outside this pid namespace cannot be monitored";
    finding.flag(kWarning, "run in the host's (hostPID, --pid=host)");
  } else if (groups >= std::min(features->ids, features->max_groups.value_or(SIZE_MAX))) {
    finding.flag(kWarning, "select fewer cgroups; only the busiest workloads are monitored");
  }
  return finding;
}

}  // namespace pmu
