#include "captures/record/record_watch.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstdio>

#include "base/display/text.h"
#include "base/os/poll.h"

namespace pmu {
namespace {

constexpr std::chrono::milliseconds kPollInterval{200};
constexpr std::chrono::seconds kPlainLineInterval{10};

}  // namespace

RecordConsole::RecordConsole(bool quiet, bool beside_command)
    : quiet_(quiet),
      shows_progress_(!quiet && !beside_command),
      redraws_(::isatty(STDERR_FILENO) == 1),
      next_line_at_(started_ + kPlainLineInterval) {}

void RecordConsole::say(const std::string& line) {
  if (!quiet_) print(line);
}

void RecordConsole::say_lines(const std::string& text) {
  if (!quiet_)
    std::fprintf(stderr, "%s%s", std::exchange(line_open_, false) ? "\r\x1b[K" : "", text.c_str());
}

void RecordConsole::complain(const std::string& line) {
  if (complaints_.insert(line).second) print(line);
}

void RecordConsole::show(const RecordProgress& progress) {
  for (const std::string& warning : progress.warnings) complain("warning: " + warning);
  if (!shows_progress_ || progress.ended) return;
  const std::string line =
      fmt::format("{:.0f} s: {}", to_seconds(Clock::now() - started_), describe_progress(progress));
  if (redraws_) {
    std::fprintf(stderr, "\r%s\x1b[K", line.c_str());
    line_open_ = true;
  } else if (Clock::now() >= next_line_at_) {
    print(line);
    next_line_at_ = Clock::now() + kPlainLineInterval;
  }
}

void RecordConsole::print(const std::string& line) {
  std::fprintf(stderr, "%s%s\n", std::exchange(line_open_, false) ? "\r\x1b[K" : "",
               for_terminal(line).c_str());
}

std::string describe_progress(const RecordProgress& progress) {
  std::string size = in_bytes(static_cast<double>(progress.size));
  if (!progress.samples) return size;
  return fmt::format("{} sample{}, {}", *progress.samples, progress.samples == 1U ? "" : "s", size);
}

void watch_recording(RecordBackend& backend, HeldCommand* command, const RecordSignals& signals,
                     Duration silence_limit, RecordConsole& console) {
  Instant answered_at = Clock::now();
  bool over = false;
  while (command == nullptr ? !over : !command->status()) {
    wait_readable(std::array{signals.descriptor()}, Clock::now() + kPollInterval);
    while (const auto interruption = signals.take()) {
      if (command == nullptr) return;
      if (!interruption->from_terminal) ::kill(command->pid(), interruption->number);
    }
    if (over || (command != nullptr && command->status())) continue;
    if (const auto progress = backend.poll()) {
      console.show(*progress);
      answered_at = Clock::now();
      over = progress->ended;
    } else {
      console.complain("warning: " + progress.error().message());
      over = Clock::now() - answered_at >= silence_limit;
    }
  }
}

}  // namespace pmu
