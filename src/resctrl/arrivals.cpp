#include "resctrl/arrivals.h"

#include <sys/inotify.h>

#include <utility>

namespace pmu::resctrl {

Arrivals::Arrivals() : inotify_(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {}

void Arrivals::watch(const Owners& owners, int cgroup_version) {
  const std::array files{"/cgroup.procs", cgroup_version == 1 ? "/tasks" : "/cgroup.events"};
  std::unordered_map<std::string, Watched> before = std::exchange(directories_, {});
  std::vector<std::pair<const std::string*, CgroupId>> added;
  for (const auto& [id, owner] : owners) {
    for (const std::string& directory : owner.directories) {
      if (const auto known = before.find(directory);
          known != before.end() && known->second.owner == id) {
        directories_.insert(before.extract(known));
      } else {
        added.emplace_back(&directory, id);
      }
    }
  }
  // First, because a file that changes its owner would get the same watch again.
  for (const auto& [directory, gone] : before) {
    for (const int watch : gone.watches) {
      if (owners_.erase(watch) > 0) ::inotify_rm_watch(inotify_.get(), watch);
    }
  }
  for (const auto& [directory, id] : added) {
    Watched& watched = directories_[*directory] = {id};
    for (std::size_t file = 0; file < files.size(); ++file) {
      const int watch = watched.watches.at(file) =
          ::inotify_add_watch(inotify_.get(), (*directory + files.at(file)).c_str(), IN_MODIFY);
      if (watch >= 0) owners_[watch] = id;
    }
    news_.insert(id);
  }
}

std::set<CgroupId> Arrivals::take() {
  // The watch of a file has no name behind it, so all events are of one size.
  constexpr std::size_t kEventSize = sizeof(inotify_event);
  alignas(inotify_event) std::array<char, 256 * kEventSize> buffer;
  for (bool is_full = true; is_full;) {
    const ssize_t length = ::read(inotify_.get(), buffer.data(), buffer.size());
    is_full = std::cmp_equal(length, buffer.size());
    for (std::size_t at = 0; std::cmp_less(at, length); at += kEventSize) {
      const auto* event = reinterpret_cast<const inotify_event*>(&buffer.at(at));
      if ((event->mask & IN_Q_OVERFLOW) != 0) {
        for (const auto& [watch, owner] : owners_) news_.insert(owner);
      } else if (const auto found = owners_.find(event->wd); found != owners_.end()) {
        news_.insert(found->second);
      }
    }
  }
  return std::exchange(news_, {});
}

}  // namespace pmu::resctrl
