#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace spdlog {
class logger;  // NOLINT(readability-identifier-naming)
}

namespace pmu {

enum class LogLevel { kDebug, kInfo, kWarn, kError };
enum class LogFormat { kLogfmt, kJson };

/// Writes one structured line a message. Safe to use from any thread. Lines are dropped in a flood
/// and while nobody reads them, and the next line of their level says how many.
class Log {
 public:
  struct Field {
    std::string_view key;
    std::string value;
  };
  using Fields = std::vector<Field>;

  Log(LogLevel level, LogFormat format, std::FILE* stream = stderr);

  void write(LogLevel level, std::string_view message, const Fields& fields = {}) const;
  void write(LogLevel level, const Error& error, Fields fields = {}) const;

 private:
  class Valve;

  std::shared_ptr<spdlog::logger> logger_;
  std::shared_ptr<Valve> valve_;
  LogFormat format_;
};

}  // namespace pmu
