#include "base/log.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>

#include "base/text.h"

namespace pmu {
namespace {

struct Level {
  std::string_view name;
  spdlog::level::level_enum threshold;
};

constexpr std::array kLevels{Level{"debug", spdlog::level::debug},
                             Level{"info", spdlog::level::info}, Level{"warn", spdlog::level::warn},
                             Level{"error", spdlog::level::err}};

const Level& describe(LogLevel level) {
  return kLevels.at(static_cast<std::size_t>(level));
}

/// A JSON string, which logfmt reads too.
std::string quote(std::string_view bytes) {
  std::string quoted = "\"";
  for (const char letter : to_valid_utf8(bytes)) {
    if (static_cast<unsigned char>(letter) < ' ') {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(letter));
      continue;
    }
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '"';
}

std::string render(LogFormat format, std::string_view key, std::string_view value) {
  if (format == LogFormat::kJson) return fmt::format(",\"{}\":{}", key, quote(value));
  const bool bare = std::ranges::all_of(value, [](char letter) {
    return letter > ' ' && letter <= '~' && letter != '"' && letter != '=' && letter != '\\';
  });
  return fmt::format(" {}={}", key, bare ? std::string{value} : quote(value));
}

}  // namespace

Log::Log(LogLevel level, LogFormat format, std::FILE* stream) : format_(format) {
  using Sink = spdlog::sinks::stdout_sink_base<spdlog::details::console_mutex>;
  logger_ = std::make_shared<spdlog::logger>("", std::make_shared<Sink>(stream));
  logger_->set_level(describe(level).threshold);
  logger_->set_pattern(
      format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%T.%eZ"%v})" : "time=%Y-%m-%dT%T.%eZ%v",
      spdlog::pattern_time_type::utc);
}

void Log::write(LogLevel level, std::string_view message, const Fields& fields) const {
  const Level& described = describe(level);
  if (!logger_->should_log(described.threshold)) return;
  std::string line = render(format_, "level", described.name) + render(format_, "msg", message);
  for (const Field& field : fields) {
    if (!field.value.empty()) line += render(format_, field.key, field.value);
  }
  logger_->log(described.threshold, spdlog::string_view_t{line});
}

void Log::write(LogLevel level, const Error& error, Fields fields) const {
  fields.push_back({"cause", error.cause});
  fields.push_back({"remedy", error.remedy});
  write(level, error.what, fields);
}

}  // namespace pmu
