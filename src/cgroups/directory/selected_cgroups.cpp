#include "cgroups/directory/selected_cgroups.h"

#include <algorithm>

namespace pmu {

SelectedCgroups::SelectedCgroups(CgroupDirectory& directory, HostPaths paths, const Log& log)
    : directory_(directory), paths_(std::move(paths)), log_(log), namer_(directory.names()) {}

Result<std::unique_ptr<SelectedCgroups>> SelectedCgroups::open(CgroupDirectory& directory,
                                                               HostPaths paths, Settings settings,
                                                               const Log& log) {
  std::unique_ptr<SelectedCgroups> opened{new SelectedCgroups{directory, std::move(paths), log}};
  PMU_TRY(opened->reconfigure(std::move(settings)));
  opened->namer_.settle();
  return opened;
}

Result<> SelectedCgroups::reconfigure(Settings settings) {
  auto subscribed = directory_.subscribe(settings.cgroups.depth, find_slurms_tree(paths_));
  PMU_TRY(subscribed);
  const Subscription& next = **subscribed;
  Selection& selection = settings.cgroups.selection;
  if (selection.selectors.contains(Selector::kOwnPod)) {
    const auto pod = find_own_pod(next.hierarchy(), next.initial());
    if (!pod && selection.selectors.size() == 1) return pod.error();
    selection.own_pod_uid = pod ? *pod : "";
  }
  const bool is_same_tree = cgroups_ && cgroups_->hierarchy() == next.hierarchy();
  settings_ = std::move(settings);
  namer_.configure(settings_.labels, next.hierarchy());
  admission_ = std::make_unique<Admission>(settings_.cgroups, Capacity{}, next.initial(),
                                           is_same_tree ? admission_.get() : nullptr, namer_, log_);
  entries_.clear();
  for (const CgroupRef& cgroup : next.initial()) add(cgroup);
  for (const CgroupRef& cgroup : admission_->admitted()) select(cgroup->id, true);
  signs_of_slurm_ = next.signs_of_slurm();
  cgroups_ = *std::move(subscribed);
  has_unused_names_ = true;
  return {};
}

Instant SelectedCgroups::deadline() const {
  return has_changed_ ? Instant{} : std::min(cgroups_->deadline(), namer_.deadline());
}

bool SelectedCgroups::poll() {
  if (slurm_has_arrived()) {
    if (const auto moved = reconfigure(settings_); !moved) {
      log_.write(LogLevel::kWarn, moved.error());
    }
  }
  cgroups_->poll(*this);
  namer_.retry(Clock::now());
  if (namer_.poll(Clock::now())) {
    admission_->admit_new_targets();
    has_changed_ = true;
  }
  for (const auto& [cgroup, admitted] : admission_->take_decisions()) select(cgroup->id, admitted);
  if (std::exchange(has_unused_names_, false)) forget_unused_names();
  return std::exchange(has_changed_, false);
}

void SelectedCgroups::appeared(const CgroupRef& cgroup) {
  add(cgroup);
  admission_->appeared(cgroup);
}

void SelectedCgroups::removed(CgroupId id) {
  admission_->removed(id);
  if (entries_.erase(id) > 0) has_changed_ = has_unused_names_ = true;
}

void SelectedCgroups::add(const CgroupRef& cgroup) {
  if (cgroup->too_deep || cgroup->exceeds(settings_.cgroups.depth)) return;
  std::string path = cgroup->path();
  const CgroupKind kind = classify_path(path).kind;
  entries_.insert_or_assign(cgroup->id, Entry{cgroup, std::move(path), kind});
  has_changed_ = true;
}

void SelectedCgroups::select(CgroupId id, bool is_selected) {
  const auto found = entries_.find(id);
  if (found == entries_.end()) return;
  found->second.is_selected = is_selected;
  if (is_selected) namer_.add(id, found->second.path, Clock::now());
  has_changed_ = true;
}

bool SelectedCgroups::slurm_has_arrived() {
  const std::uint64_t signs = cgroups_->signs_of_slurm();
  if (std::exchange(signs_of_slurm_, signs) == signs) return false;
  const std::optional<Hierarchy> slurms = find_slurms_tree(paths_);
  return slurms && *slurms != hierarchy();
}

void SelectedCgroups::forget_unused_names() {
  std::unordered_set<std::string> wanted = admission_->candidate_paths();
  for (const auto& [id, entry] : entries_) {
    if (entry.is_selected) wanted.insert(entry.path);
  }
  namer_.keep_only([&](const std::string& path) { return wanted.contains(path); });
}

}  // namespace pmu
