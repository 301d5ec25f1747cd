#include "resctrl/features.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/os/cpu_identity.h"
#include "base/os/files.h"
#include "base/os/topology.h"
#include "base/text.h"

namespace pmu::resctrl {
namespace {

/// AMD's CPUs count bandwidth for only some of their ids at a time, and do not say for how many.
/// This is the figure in the kernel's documentation.
constexpr std::size_t kGroupsThatAmdTracks = 64;

bool is_like_amd(const HostPaths& paths) {
  const std::string vendor = read_cpu_identity(paths).vendor;
  return vendor == "AuthenticAMD" || vendor == "HygonGenuine";
}

Error why_no_monitoring(const std::string& path, const HostPaths& paths) {
  Error error{.reason = Reason::kNotSupported, .what = "cannot monitor caches and memory"};
  const std::string known = read_value(proc_file(paths.procfs, "filesystems")).value_or("");
  if (path_exists(path + "/info")) {
    error.cause = "this CPU's resctrl has no L3 monitoring";
    error.remedy =
        "on Skylake-SP, boot with rdt=cmt,mbmtotal,mbmlocal; else turn the collector off";
  } else if (known.find("resctrl") == std::string::npos) {
    error.cause = "this CPU or kernel has no resctrl, as in most virtual machines";
    error.remedy = "turn the collector off on this host";
  } else {
    error.reason = Reason::kWrongState;
    error.cause = "resctrl is not mounted at " + path;
    error.remedy = "mount it on the host, and name the place with --path.resctrl";
  }
  return error;
}

}  // namespace

Result<Features> read_features(const Settings& settings, const HostPaths& paths) {
  const std::string info = settings.path + "/info/L3_MON/";
  const auto listed = read_value(info + "mon_features");
  if (!listed) return why_no_monitoring(settings.path, paths);
  Features features{.ids = read_number(info + "num_rmids").value_or(0),
                    .max_groups = settings.max_groups};
  for (std::size_t event = 0; event < kEventNames.size(); ++event) {
    features.has_event.at(event) = std::ranges::count(words(*listed), kEventNames.at(event)) > 0;
  }
  features.assigns_counters =
      read_value(info + "mbm_assign_mode").value_or("").find("[mbm_event]") != std::string::npos;
  const bool has_bandwidth = features.has_event[1] || features.has_event[2];
  if (!features.max_groups && has_bandwidth && !features.assigns_counters && is_like_amd(paths)) {
    features.max_groups = kGroupsThatAmdTracks;
  }
  return features;
}

bool has_free_counters(const std::string& path, const Features& features) {
  if (!features.assigns_counters) return true;
  const std::size_t needed =
      std::count(features.has_event.begin() + 1, features.has_event.end(), true);
  // `0=30;1=28`
  const std::string free = read_value(path + "/info/L3_MON/available_mbm_cntrs").value_or("");
  return std::ranges::all_of(split(free, ';'), [&](std::string_view domain) {
    return parse_unsigned(domain.substr(domain.find('=') + 1)).value_or(needed) >= needed;
  });
}

std::optional<int> socket_of_cache(const std::string& sysfs, std::uint64_t cache_id) {
  const auto topology = read_topology(sysfs);
  if (!topology) return std::nullopt;
  for (const auto& [cpu, socket] : topology->sockets) {
    // The L3 is usually the fourth cache, but not on every Arm server.
    for (const int index : {3, 2, 4}) {
      const auto cache =
          fmt::format("{}/devices/system/cpu/cpu{}/cache/index{}/", sysfs, cpu, index);
      if (read_number(cache + "level") != 3) continue;
      if (read_number(cache + "id") == cache_id) return socket;
      break;
    }
  }
  return std::nullopt;
}

}  // namespace pmu::resctrl
