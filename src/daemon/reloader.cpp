#include "daemon/reloader.h"

#include <sys/stat.h>

namespace pmu {

Reloader::Reloader(ConfigFile file, Monitor& monitor, const Log& log)
    : file_(std::move(file)), monitor_(monitor), log_(log), loaded_(current_version()) {}

Result<> Reloader::reload() {
  const std::lock_guard lock{mutex_};
  loaded_ = current_version();
  // A pipe that has been read, or a failed write, would replace the config with the defaults.
  auto counting = loaded_ || file_.path.empty()
                      ? file_.load()
                      : Error{.what = "cannot reload " + file_.path,
                              .cause = "it is missing, empty or not a regular file",
                              .remedy = "put the file back"};
  if (!counting) {
    log_.write(LogLevel::kError, counting.error(), {{"effect", "the old config keeps running"}});
    monitor_.note_failed_reload();
    return counting.error();
  }
  monitor_.reload(*std::move(counting));
  log_.write(LogLevel::kInfo, "reloaded the config", {{"file", file_.path}});
  return {};
}

Duration Reloader::poll() {
  using namespace std::chrono_literals;
  // Each wake-up costs as much as a few hundred series do.
  constexpr Duration kPollInterval = 4s;
  if (file_.path.empty()) return 1h;
  {
    const std::lock_guard lock{mutex_};
    const Version before = std::exchange(last_seen_, current_version());
    if (last_seen_ == loaded_) return kPollInterval;
    if (last_seen_ != before) return 200ms;
  }
  (void)reload();
  return kPollInterval;
}

Reloader::Version Reloader::current_version() const {
  struct stat status {};
  if (::stat(file_.path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return std::nullopt;
  return std::tuple{status.st_dev, status.st_ino, status.st_size,
                    status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

}  // namespace pmu
