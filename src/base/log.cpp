#include "base/log.h"

#include <poll.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <optional>
#include <utility>

#include "base/clock.h"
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

std::string render(LogFormat format, std::string_view key, std::string_view whole) {
  constexpr std::size_t kLongestValue = 2048;
  const std::string value =
      std::string{whole.substr(0, kLongestValue)} + (whole.size() > kLongestValue ? "..." : "");
  if (format == LogFormat::kJson) return fmt::format(",\"{}\":{}", key, quote(value));
  const bool bare = std::ranges::all_of(value, [](char letter) {
    return letter > ' ' && letter <= '~' && letter != '"' && letter != '=' && letter != '\\';
  });
  return fmt::format(" {}={}", key, bare ? value : quote(value));
}

}  // namespace

class Log::Valve {
 public:
  explicit Valve(int descriptor) : descriptor_(descriptor) {}

  /// Held from `admit` until the line is written, so that no other line takes its room.
  std::mutex mutex;

  /// Empty if the line is to be dropped; otherwise how many of its level were dropped before it.
  std::optional<std::uint64_t> admit(LogLevel level) {
    // Room for a line about each of the most events that a config may have.
    constexpr int kBurst = 2000;
    constexpr std::chrono::milliseconds kLineCost{100};
    Account& account = accounts_.at(static_cast<std::size_t>(level));
    const Instant now = Clock::now();
    const Instant paid_until = std::max(account.paid_until, now) + kLineCost;
    if (paid_until > now + kBurst * kLineCost || !has_room()) {
      ++account.dropped;
      return std::nullopt;
    }
    account.paid_until = paid_until;
    return std::exchange(account.dropped, 0);
  }

 private:
  /// Each level has its own, so that a flood of one hides no other.
  struct Account {
    Instant paid_until;
    std::uint64_t dropped = 0;
  };

  /// A full pipe would stop the thread that logs. A reader gets a second to catch up, once.
  bool has_room() {
    pollfd watched{.fd = descriptor_, .events = POLLOUT};
    stalled_ = descriptor_ >= 0 && ::poll(&watched, 1, stalled_ ? 0 : 1000) == 0;
    return !stalled_ && (watched.revents & POLLERR) == 0;
  }

  int descriptor_;
  std::array<Account, kLevels.size()> accounts_;
  bool stalled_ = false;
};

Log::Log(LogLevel level, LogFormat format, std::FILE* stream)
    : valve_(std::make_shared<Valve>(::fileno(stream))), format_(format) {
  using StreamSink = spdlog::sinks::stdout_sink_base<spdlog::details::console_mutex>;
  logger_ = std::make_shared<spdlog::logger>("", std::make_shared<StreamSink>(stream));
  logger_->set_level(describe(level).threshold);
  logger_->set_pattern(
      format == LogFormat::kJson ? R"({"time":"%Y-%m-%dT%T.%eZ"%v})" : "time=%Y-%m-%dT%T.%eZ%v",
      spdlog::pattern_time_type::utc);
}

void Log::write(LogLevel level, std::string_view message, const Fields& fields) const {
  const Level& described = describe(level);
  if (!logger_->should_log(described.threshold)) return;
  const std::lock_guard lock{valve_->mutex};
  const auto dropped = valve_->admit(level);
  if (!dropped) return;
  std::string line = render(format_, "level", described.name) + render(format_, "msg", message);
  for (const Field& field : fields) {
    if (!field.value.empty()) line += render(format_, field.key, field.value);
  }
  if (*dropped > 0) line += render(format_, "lines_dropped", std::to_string(*dropped));
  logger_->log(described.threshold, spdlog::string_view_t{line});
}

void Log::write(LogLevel level, const Error& error, Fields fields) const {
  fields.push_back({"cause", error.cause});
  fields.push_back({"remedy", error.remedy});
  write(level, error.what, fields);
}

}  // namespace pmu
