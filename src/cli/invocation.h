#pragma once

#include <string>
#include <variant>

#include "daemon/daemon.h"

namespace pmu {

enum class ExitStatus { kSuccess = 0, kFailure = 1, kUsage = 2, kNotCountable = 3 };

enum class Command { kServe, kScrape, kCheck, kEvents };

/// All that the flags and the environment say.
struct Invocation {
  Command command = Command::kServe;
  std::string config_file;
  /// The config file fills in the rest.
  ExporterSettings exporter;
  WebSettings web;
  LogLevel log_level = LogLevel::kInfo;
  LogFormat log_format = LogFormat::kLogfmt;
  Duration wait{};
  bool offline = false;
  bool json = false;
  /// The pattern of `events`.
  Filter listed_events;
};

/// An exit status means that help, the version or an error has been printed.
std::variant<Invocation, ExitStatus> parse_invocation(int count, const char* const* arguments);

}  // namespace pmu
