#pragma once

#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <tuple>

#include "monitor/monitor.h"

namespace pmu {

struct ConfigFile {
  /// Empty for the embedded default.
  std::string path;
  std::function<Result<CountingSettings>()> load;
};

/// Hands the config file to the monitor again. Safe from any thread.
class Reloader {
 public:
  Reloader(ConfigFile file, Monitor& monitor, const Log& log);

  /// After an error the old config keeps running.
  Result<> reload();

  /// Reloads if the file has changed and has then stayed the same since the call before, so that a
  /// file that is being written is not read. Says when to call again.
  Duration poll();

 private:
  /// Device, inode, size and change time of what the path leads to. A ConfigMap's swapped symlink
  /// leads to another inode.
  using Version =
      std::optional<std::tuple<std::uint64_t, std::uint64_t, std::int64_t, std::int64_t>>;

  [[nodiscard]] Version current_version() const;

  ConfigFile file_;
  Monitor& monitor_;
  const Log& log_;
  std::mutex mutex_;
  Version loaded_;
  Version last_seen_;
};

}  // namespace pmu
