#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "base/backoff.h"
#include "exposition/collectors/scraper.h"

namespace pmu {

struct ConfigFile {
  /// Empty for the embedded default.
  std::string path;
  std::function<Result<CountingSettings>()> load;
};

/// Hands the config file to the monitor and the collectors again. Safe from any thread.
class Reloader {
 public:
  Reloader(ConfigFile file, const CountingSettings& running, Monitor& monitor, Scraper& scraper,
           const Log& log);

  /// After an error the old config keeps running.
  Result<> reload();

  /// Reloads if the file has changed and has then stayed the same since the call before, so that a
  /// file that is being written is not read; or if a failure may have passed. Says when to call
  /// again.
  Duration poll();

  /// The running config's.
  [[nodiscard]] CpuExclusion excluded_cpus() const;

 private:
  /// Device, inode, size and change time of what the path leads to. A ConfigMap's swapped symlink
  /// leads to another inode.
  using Version =
      std::optional<std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t>>;

  [[nodiscard]] Version current_version() const;
  Result<> try_reload();
  Error report(const Error& error, bool try_again);

  ConfigFile file_;
  Monitor& monitor_;
  Scraper& scraper_;
  const Log& log_;
  mutable std::mutex mutex_;
  CpuExclusion excluded_;
  Backoff retry_{std::chrono::seconds{2}, std::chrono::minutes{5}};
  Version loaded_;
  Version last_seen_;
};

}  // namespace pmu
