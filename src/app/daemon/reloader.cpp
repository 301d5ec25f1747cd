#include "app/daemon/reloader.h"

#include <sys/stat.h>

#include "counting/monitor/replacement.h"

namespace pmu {

Reloader::Reloader(ConfigFile file, const CountingSettings& running, Monitor& monitor,
                   Scraper& scraper, const Log& log)
    : file_(std::move(file)),
      monitor_(monitor),
      scraper_(scraper),
      log_(log),
      excluded_(running.excluded),
      loaded_(current_version()) {}

Result<> Reloader::reload() {
  const std::lock_guard lock{mutex_};
  retry_.clear();
  return try_reload();
}

Result<> Reloader::try_reload() {
  loaded_ = current_version();
  // A pipe that has been read, or a failed write, would replace the config with the defaults.
  auto counting = loaded_ || file_.path.empty()
                      ? file_.load()
                      : Error{.what = "cannot reload " + file_.path,
                              .cause = "it is missing, empty or not a regular file",
                              .remedy = "put the file back"};
  if (!counting) {
    monitor_.note_failed_reload();
    // Only opening the file can fail for a while.
    return report(counting.error(), counting.error().reason == Reason::kDescriptorLimit);
  }
  if (const auto reloaded = monitor_.reload(*counting); !reloaded) {
    return report(reloaded.error(), may_pass(reloaded.error()));
  }
  scraper_.reconfigure(*counting);
  excluded_ = counting->excluded;
  retry_.clear();
  log_.write(LogLevel::kInfo, "reloaded the config", {{"file", file_.path}});
  return {};
}

Error Reloader::report(const Error& error, bool try_again) {
  try_again = try_again && !file_.path.empty();
  if (try_again) {
    retry_.fail(Clock::now());
  } else {
    retry_.clear();
  }
  log_.write(LogLevel::kError, error,
             {{"effect", try_again ? "the old config keeps running, and the new one is tried again"
                                   : "the old config keeps running"}});
  return error;
}

Duration Reloader::poll() {
  using namespace std::chrono_literals;
  // Each wake-up costs as much as a few hundred series do.
  constexpr Duration kPollInterval = 4s;
  if (file_.path.empty()) return 1h;
  const std::lock_guard lock{mutex_};
  const Version before = std::exchange(last_seen_, current_version());
  if (last_seen_ != loaded_) {
    if (last_seen_ != before) return 200ms;
    retry_.clear();
    (void)try_reload();
  } else if (Clock::now() >= retry_.due()) {
    (void)try_reload();
  }
  return kPollInterval;
}

CpuExclusion Reloader::excluded_cpus() const {
  const std::lock_guard lock{mutex_};
  return excluded_;
}

Reloader::Version Reloader::current_version() const {
  struct stat status{};
  if (::stat(file_.path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0)
    return std::nullopt;
  return std::tuple{status.st_dev, status.st_ino, status.st_size,
                    status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

}  // namespace pmu
