#pragma once

#include <array>
#include <map>
#include <memory>
#include <optional>

#include "cgroups/directory/admission.h"
#include "cgroups/directory/directory.h"

namespace pmu {

/// The cgroups that the config selects, and their names, for a collector that counts no perf event.
/// For one thread at a time.
class SelectedCgroups final : private CgroupListener {
 public:
  struct Settings {
    CgroupSettings cgroups;
    LabelSettings labels;
  };
  struct Entry {
    CgroupRef cgroup;
    std::string path;
    /// As far as its path tells.
    CgroupKind kind = CgroupKind::kOther;
    bool is_selected = false;
  };

  /// The directory and the log must outlive it.
  static Result<std::unique_ptr<SelectedCgroups>> open(CgroupDirectory& directory, HostPaths paths,
                                                       Settings settings, const Log& log);
  /// After an error the old settings hold.
  Result<> reconfigure(Settings settings);

  /// `poll` has work when one of these is readable or this deadline has passed.
  [[nodiscard]] std::array<int, 2> descriptors() const { return cgroups_->descriptors(); }
  [[nodiscard]] Instant deadline() const;
  /// Says whether an entry or a name may have changed since the last call.
  bool poll();

  [[nodiscard]] const Hierarchy& hierarchy() const { return cgroups_->hierarchy(); }
  [[nodiscard]] const Settings& settings() const { return settings_; }
  /// Every cgroup within the limits on depth.
  [[nodiscard]] const std::map<CgroupId, Entry>& entries() const { return entries_; }
  /// Its series should be held back while the verdict is `waiting`.
  Namer::Verdict name(const Entry& entry) { return namer_.judge(entry.path, Clock::now()); }

 private:
  SelectedCgroups(CgroupDirectory& directory, HostPaths paths, const Log& log);

  void appeared(const CgroupRef& cgroup) override;
  void removed(CgroupId id) override;
  void add(const CgroupRef& cgroup);
  void select(CgroupId id, bool is_selected);
  bool slurm_has_arrived();
  void forget_unused_names();

  CgroupDirectory& directory_;
  HostPaths paths_;
  const Log& log_;
  Settings settings_;
  Namer namer_;
  std::unique_ptr<Subscription> cgroups_;
  std::unique_ptr<Admission> admission_;
  std::map<CgroupId, Entry> entries_;
  std::uint64_t signs_of_slurm_ = 0;
  bool has_changed_ = false;
  bool has_unused_names_ = false;
};

}  // namespace pmu
