#pragma once

#include <string>
#include <vector>

#include "base/flags.h"
#include "counting/config/config.h"

namespace pmu {

/// `-e`, `--uncore-event` and `-M`. They stand for keys of a config, or of a capture's request.
struct EventChoices {
  std::vector<std::string> events;
  std::vector<std::string> uncore_events;
  std::vector<std::string> metrics;

  void declare(Flags& flags);
  [[nodiscard]] bool empty() const {
    return events.empty() && uncore_events.empty() && metrics.empty();
  }

  /// Replaces those keys. `host` tells which events of `-e` are uncore ones.
  Result<> write_into(Node& document, const HostSettings& host) const;
};

/// The config file with the choices in place of its own. An empty path is the default config.
Result<Config> load_config(const std::string& path, const EventChoices& choices,
                           const HostSettings& host);

/// Empty for an empty path.
Result<Node> read_settings_file(const std::string& path);

/// For an error whose line is of a document that the user never saw.
Error without_line(Error error, std::string_view document);

/// Appends each value of a flag to `values`.
Flags::Parse collect_into(std::vector<std::string>& values);

}  // namespace pmu
