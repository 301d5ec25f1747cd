#pragma once

#include <sys/types.h>

#include <optional>
#include <span>
#include <unordered_map>

#include "base/os/fd.h"
#include "resctrl/values.h"

namespace pmu::resctrl {

/// The groups of a mounted resctrl, and their threads.
class Filesystem {
 public:
  explicit Filesystem(std::string path) : path_(std::move(path)) {}

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string directory_of(const GroupName& group) const;
  /// Each control group comes right after its own monitoring groups.
  [[nodiscard]] std::vector<GroupName> groups() const;
  /// Sorted. The kernel walks every thread of the machine for this.
  [[nodiscard]] std::vector<pid_t> threads_of(const GroupName& group) const;

  /// Whether this process is the one exporter that may change groups. It stays so until it ends.
  bool take_lock();
  [[nodiscard]] std::optional<Refusal> make(const GroupName& group) const;
  void remove(const GroupName& group) const;
  /// Passes over a thread that has ended. For a monitoring group, the kernel also refuses a thread
  /// of another control group, so no allocation can change.
  [[nodiscard]] std::optional<Refusal> move(std::span<const pid_t> threads,
                                            const GroupName& group) const;
  /// The lock that the kernel's documentation asks tools to hold while they change allocations.
  /// Empty while another tool has it.
  [[nodiscard]] Fd hold_off_allocators() const;

 private:
  std::string path_;
  Fd lock_;
};

/// Finds the group of a thread. It is for one pass over the threads.
class Placements {
 public:
  Placements(const Filesystem& filesystem, std::string procfs);

  /// Empty if the thread has ended.
  std::optional<GroupName> find(pid_t thread);

 private:
  GroupName find_in_lists(pid_t thread);

  const Filesystem& filesystem_;
  std::string procfs_;
  bool procfs_tells_;
  std::vector<GroupName> groups_;
  std::unordered_map<pid_t, std::size_t> listed_;
};

/// The numbers in a file such as `tasks`, sorted. None if it cannot be read.
std::vector<pid_t> read_thread_ids(const std::string& path);

}  // namespace pmu::resctrl
