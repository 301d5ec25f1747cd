#include "cgroups/watch.h"

#include <dirent.h>
#include <sys/inotify.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

namespace pmu {
namespace {

constexpr std::chrono::seconds kRescanWhileWatching{60};
constexpr std::chrono::seconds kRescanWhileBlind{1};

std::string child_path(const std::string& parent, std::string_view name) {
  return std::string{parent == "/" ? "" : parent}.append("/").append(name);
}

std::string parent_path(const std::string& path) {
  return path.substr(0, std::max<std::size_t>(path.rfind('/'), 1));
}

}  // namespace

CgroupWatch::CgroupWatch(Hierarchy hierarchy, CgroupListener& listener, const Log& log)
    : hierarchy_(std::move(hierarchy)),
      listener_(listener),
      log_(log),
      inotify_(::inotify_init1(IN_CLOEXEC | IN_NONBLOCK)) {
  if (!inotify_) report_unwatched(errno);
}

void CgroupWatch::drain() {
  // Only what waits now, so that steady churn cannot starve a scrape.
  int waiting = 0;
  if (::ioctl(inotify_.get(), FIONREAD, &waiting) != 0 || waiting <= 0) return;
  std::vector<char> events(waiting);
  const ssize_t length = ::read(inotify_.get(), events.data(), events.size());

  bool overflowed = false;
  for (ssize_t at = 0; at < length;) {
    inotify_event event;
    std::memcpy(&event, &events[at], sizeof event);
    const char* name = events.data() + at + sizeof event;
    at += static_cast<ssize_t>(sizeof event + event.len);
    overflowed = overflowed || (event.mask & IN_Q_OVERFLOW) != 0;
    const auto parent = path_by_watch_.find(event.wd);
    if (event.len > 0 && parent != path_by_watch_.end()) {
      reconcile({highest_change(child_path(*parent->second, name))});
    }
  }
  if (overflowed) {
    log_.write(LogLevel::kWarn, "cgroup events were lost, so the tree is scanned again",
               {{"remedy", "raise fs.inotify.max_queued_events"}});
    rescan();
  }
}

void CgroupWatch::rescan() {
  std::vector<std::string> gone;
  std::vector<std::string> unknown{"/"};
  for (auto& cgroup : known_) {
    if (cgroup.second.watch < 0) start_watching(cgroup);
    const auto directory = look(cgroup.first);
    if (!directory || directory->id != cgroup.second.id) {
      gone.push_back(cgroup.first);
    } else if (directory->has_children) {
      for (std::string& child : children_of(cgroup.first)) {
        if (!known_.contains(child)) unknown.push_back(std::move(child));
      }
    }
  }
  reconcile(std::move(gone));
  reconcile(std::move(unknown));
}

Duration CgroupWatch::rescan_interval() const {
  return path_by_watch_.size() < known_.size() ? kRescanWhileBlind : kRescanWhileWatching;
}

std::optional<CgroupWatch::Directory> CgroupWatch::look(const std::string& path) const {
  struct stat status {};
  if (::stat(hierarchy_.directory_of(path).c_str(), &status) != 0 || !S_ISDIR(status.st_mode)) {
    return std::nullopt;
  }
  // A directory has two links, and one more for each subdirectory.
  return Directory{.id = status.st_ino, .has_children = status.st_nlink != 2};
}

std::vector<std::string> CgroupWatch::children_of(const std::string& path) const {
  std::vector<std::string> children;
  DIR* directory = ::opendir(hierarchy_.directory_of(path).c_str());
  if (directory == nullptr) return children;
  while (const dirent* entry = ::readdir(directory)) {
    const std::string_view name = entry->d_name;
    if (entry->d_type == DT_DIR && name != "." && name != "..") {
      children.push_back(child_path(path, name));
    }
  }
  ::closedir(directory);
  std::ranges::sort(children);
  return children;
}

std::string CgroupWatch::highest_change(std::string path) const {
  while (path != "/") {
    std::string parent = parent_path(path);
    const auto directory = look(parent);
    if (directory && directory->id == known_.at(parent).id) break;
    path = std::move(parent);
  }
  return path;
}

void CgroupWatch::reconcile(std::vector<std::string> paths) {
  for (std::size_t next = 0; next < paths.size(); ++next) {
    const std::string path = std::move(paths[next]);
    const auto directory = look(path);
    if (const auto known = known_.find(path); known != known_.end()) {
      if (directory && directory->id == known->second.id) continue;
      forget_subtree(path);
    }
    if (!directory || (path != "/" && !known_.contains(parent_path(path)))) continue;
    // cgroup v1 allows renaming.
    if (const auto renamed = path_by_id_.find(directory->id); renamed != path_by_id_.end()) {
      forget_subtree(std::string{*renamed->second});
    }
    auto& cgroup = *known_.emplace(path, Entry{.id = directory->id}).first;
    path_by_id_[directory->id] = &cgroup.first;
    // The watch comes before the listing, so that no child falls between the two.
    start_watching(cgroup);
    listener_.appeared({.id = directory->id, .path = path});
    std::ranges::move(children_of(path), std::back_inserter(paths));
  }
}

void CgroupWatch::start_watching(Known::value_type& cgroup) {
  if (!inotify_) return;
  const int watch =
      ::inotify_add_watch(inotify_.get(), hierarchy_.directory_of(cgroup.first).c_str(),
                          IN_CREATE | IN_DELETE | IN_MOVE | IN_ONLYDIR);
  if (watch < 0) {
    if (errno != ENOENT) report_unwatched(errno);
  } else if (path_by_watch_.try_emplace(watch, &cgroup.first).second) {
    cgroup.second.watch = watch;
  }
}

void CgroupWatch::report_unwatched(int error_number) {
  if (std::exchange(reported_unwatched_, true)) return;
  log_.write(
      LogLevel::kWarn,
      errno_error("cannot watch every cgroup, so the tree is scanned each second", error_number,
                  error_number == EACCES
                      ? "let this user read the cgroup tree"
                      : "raise fs.inotify.max_user_watches and max_user_instances"));
}

void CgroupWatch::forget_subtree(const std::string& path) {
  const std::string below = child_path(path, "");
  std::vector<Known::iterator> subtree{known_.find(path)};
  for (auto entry = known_.upper_bound(below);
       entry != known_.end() && entry->first.starts_with(below); ++entry) {
    subtree.push_back(entry);
  }
  for (; !subtree.empty(); subtree.pop_back()) {
    const auto [id, watch] = subtree.back()->second;
    // cgroupfs does not end the watch of a removed directory by itself.
    if (watch >= 0) ::inotify_rm_watch(inotify_.get(), watch);
    path_by_watch_.erase(watch);
    path_by_id_.erase(id);
    known_.erase(subtree.back());
    listener_.removed(id);
  }
}

}  // namespace pmu
