#include "perf/events/tracepoints.h"

#include <fmt/core.h>
#include <linux/mount.h>
#include <sys/syscall.h>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

/// A mount of tracefs that is attached nowhere and ends with its descriptor. Containers and small
/// hosts have none mounted. It needs CAP_SYS_ADMIN.
Fd mount_private_tracefs() {
  const Fd context{static_cast<int>(::syscall(__NR_fsopen, "tracefs", FSOPEN_CLOEXEC))};
  if (!context ||
      ::syscall(__NR_fsconfig, context.get(), FSCONFIG_CMD_CREATE, nullptr, nullptr, 0) != 0) {
    return {};
  }
  return Fd{
      static_cast<int>(::syscall(__NR_fsmount, context.get(), FSMOUNT_CLOEXEC, MOUNT_ATTR_RDONLY))};
}

/// The directory's entry of that name in any letter case, or else the nearest one.
std::optional<std::string> nearest_entry(const std::string& directory, std::string_view name) {
  const auto entries = list_directory(directory);
  if (!entries) return std::nullopt;
  const std::vector<std::string_view> candidates{entries->begin(), entries->end()};
  const auto entry = nearest(name, candidates);
  return entry ? std::optional{std::string{*entry}} : std::nullopt;
}

Result<std::uint64_t> read_id(const std::string& events, std::string_view system,
                              std::string_view name) {
  const auto found_system = nearest_entry(events, system);
  const std::string directory = fmt::format("{}/{}", events, found_system.value_or(""));
  const auto found = found_system ? nearest_entry(directory, name) : std::nullopt;
  if (!found || !equal_ignoring_case(*found_system, system) || !equal_ignoring_case(*found, name)) {
    return Error{
        .reason = Reason::kUnknownEvent,
        .cause = "this host has no event or tracepoint of that name",
        .remedy =
            found ? fmt::format("did you mean {}:{}?", *found_system, *found)
                  : "look it up with `pmu-exporter events`, and check any modifier, such as :u"};
  }
  if (const auto id = read_number(fmt::format("{}/{}/id", directory, *found))) return *id;
  return Error{.reason = Reason::kPermission,
               .cause = "the tracepoint's id in tracefs cannot be read",
               .remedy = "run as root, or give this user read access to tracefs"};
}

struct EventsDirectory {
  std::string path;
  /// Keeps a private mount alive.
  Fd mount;
};

std::optional<EventsDirectory> find_events_directory(const HostPaths& paths) {
  for (const char* place : {"/kernel/tracing/events", "/kernel/debug/tracing/events"}) {
    if (open_directory(paths.sysfs + place)) return EventsDirectory{.path = paths.sysfs + place};
  }
  if (!paths.tracepoints.empty()) return EventsDirectory{.path = paths.tracepoints};
  Fd tracefs = mount_private_tracefs();
  if (!tracefs) return std::nullopt;
  return EventsDirectory{fmt::format("/proc/self/fd/{}/events", tracefs.get()), std::move(tracefs)};
}

}  // namespace

Fd hold_tracefs(HostPaths& paths) {
  auto events = find_events_directory(paths);
  if (!events || !events->mount) return {};
  paths.tracepoints = events->path;
  return std::move(events->mount);
}

std::vector<std::string> list_tracepoints(const HostPaths& paths) {
  std::vector<std::string> tracepoints;
  const auto events = find_events_directory(paths);
  if (!events) return tracepoints;
  const auto systems = list_directory(events->path);
  if (!systems) return tracepoints;
  for (const std::string& system : *systems) {
    const auto names = list_directory(fmt::format("{}/{}", events->path, system));
    if (!names) continue;
    for (const std::string& name : *names) {
      if (path_exists(fmt::format("{}/{}/{}/id", events->path, system, name))) {
        tracepoints.push_back(fmt::format("{}:{}", system, name));
      }
    }
  }
  return tracepoints;
}

Result<std::uint64_t> find_tracepoint(const HostPaths& paths, std::string_view system,
                                      std::string_view name) {
  if (const auto events = find_events_directory(paths)) return read_id(events->path, system, name);
  return Error{.reason = Reason::kPermission,
               .cause = "it may be a tracepoint, but tracefs cannot be read",
               .remedy = fmt::format("run `mount -t tracefs none {}/kernel/tracing` and let this "
                                     "user read it, or grant CAP_SYS_ADMIN",
                                     paths.sysfs)};
}

}  // namespace pmu
