#include "resctrl/filesystem.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "base/numbers.h"
#include "base/os/directory.h"
#include "base/os/files.h"
#include "base/text.h"

namespace pmu::resctrl {
namespace {

Refusal refusal_for(int error_number, std::string what) {
  Error error = errno_error(std::move(what), error_number);
  switch (error_number) {
    case ENOSPC:
      error.cause = "the CPU's monitoring ids are all in use";
      error.remedy = "select fewer cgroups, or stop the other tools that make groups";
      return {Obstacle::kNoIds, error};
    case EBUSY:
      error.cause = "the free monitoring ids still have lines in the cache";
      error.remedy = "wait, or raise info/L3_MON/max_threshold_occupancy";
      return {Obstacle::kLimbo, error};
    case EACCES:
    case EPERM:
    case EROFS:
      error.remedy = "run as user 0 with CAP_DAC_OVERRIDE, and mount resctrl writable";
      return {Obstacle::kPermission, error};
    default:
      return {Obstacle::kSystem, error};
  }
}

Fd lock_directory(const std::string& path) {
  auto directory = open_directory(path);
  return directory && ::flock(directory->get(), LOCK_EX | LOCK_NB) == 0 ? *std::move(directory)
                                                                        : Fd{};
}

}  // namespace

std::string Filesystem::directory_of(const GroupName& group) const {
  std::string directory = path_;
  if (!group.control.empty()) directory.append("/").append(group.control);
  if (!group.monitor.empty()) directory.append("/mon_groups/").append(group.monitor);
  return directory;
}

std::vector<GroupName> Filesystem::groups() const {
  const Directory root{path_};
  std::vector<std::string> controls = root.names();
  controls.emplace_back();
  std::vector<GroupName> groups;
  for (const std::string& control : controls) {
    const Directory monitors{root,
                             (control.empty() ? "mon_groups" : control + "/mon_groups").c_str()};
    if (!monitors) continue;
    for (std::string& monitor : monitors.names()) groups.push_back({control, std::move(monitor)});
    groups.push_back({control, ""});
  }
  return groups;
}

std::vector<pid_t> Filesystem::threads_of(const GroupName& group) const {
  return read_thread_ids(directory_of(group) + "/tasks");
}

bool Filesystem::take_lock() {
  // Not the top directory, whose lock other tools wait for.
  if (!lock_) lock_ = lock_directory(path_ + "/info/L3_MON");
  return static_cast<bool>(lock_);
}

Fd Filesystem::hold_off_allocators() const {
  return lock_directory(path_);
}

std::optional<Refusal> Filesystem::make(const GroupName& group) const {
  const std::string directory = directory_of(group);
  if (::mkdir(directory.c_str(), 0755) == 0 || errno == EEXIST) return std::nullopt;
  const int error_number = errno;
  return refusal_for(error_number, "cannot make a monitoring group in " + path_);
}

void Filesystem::remove(const GroupName& group) const {
  ::rmdir(directory_of(group).c_str());
}

std::optional<Refusal> Filesystem::move(std::span<const pid_t> threads,
                                        const GroupName& group) const {
  const std::string path = directory_of(group) + "/tasks";
  const auto refused = [&] {
    const int error_number = errno;
    return refusal_for(error_number, "cannot move a thread to " + path);
  };
  const Fd tasks{::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
  if (!tasks) return refused();
  for (const pid_t thread : threads) {
    const std::string line = fmt::format("{}\n", thread);
    if (::write(tasks.get(), line.data(), line.size()) < 0 && errno != ESRCH) return refused();
  }
  return std::nullopt;
}

Placements::Placements(const Filesystem& filesystem, std::string procfs)
    : filesystem_(filesystem),
      procfs_(std::move(procfs)),
      // The file came with Linux 5.6, and says nothing of a resctrl that is not the kernel's mount.
      procfs_tells_(read_value(procfs_ + "/self/cpu_resctrl_groups").value_or("res:\nmon:") !=
                    "res:\nmon:") {}

std::optional<GroupName> Placements::find(pid_t thread) {
  if (!procfs_tells_) return find_in_lists(thread);
  // `res:/` or `res:NAME`, then `mon:` or `mon:NAME`. A name has no line break.
  const auto text = read_file(fmt::format("{}/{}/cpu_resctrl_groups", procfs_, thread));
  if (!text) return std::nullopt;
  const auto lines = split(*text, '\n');
  if (lines.size() < 2 || !lines[0].starts_with("res:") || !lines[1].starts_with("mon:")) {
    return std::nullopt;
  }
  return GroupName{std::string{lines[0] == "res:/" ? "" : lines[0].substr(4)},
                   std::string{lines[1].substr(4)}};
}

GroupName Placements::find_in_lists(pid_t thread) {
  if (groups_.empty()) {
    groups_ = filesystem_.groups();
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      if (groups_[group] == GroupName{}) continue;
      // A control group also lists the threads of its monitoring groups, which came before it.
      for (const pid_t member : filesystem_.threads_of(groups_[group]))
        listed_.emplace(member, group);
    }
  }
  const auto found = listed_.find(thread);
  return found == listed_.end() ? GroupName{} : groups_[found->second];
}

std::vector<pid_t> read_thread_ids(const std::string& path) {
  std::vector<pid_t> threads;
  const auto text = read_file(path);
  if (!text) return threads;
  for (const std::string_view line : split(*text, '\n')) {
    if (const auto thread = parse_unsigned(line)) threads.push_back(static_cast<pid_t>(*thread));
  }
  std::ranges::sort(threads);
  return threads;
}

}  // namespace pmu::resctrl
