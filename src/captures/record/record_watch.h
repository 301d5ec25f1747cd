#pragma once

#include <set>
#include <string>

#include "captures/record/record_backend.h"
#include "captures/record/record_process.h"

namespace pmu {

/// What `record` tells the user, on the standard error. A closed one stops nothing.
class RecordConsole {
 public:
  RecordConsole(bool quiet, bool beside_command);

  void say(const std::string& line);
  /// For text that is safe for a terminal already.
  void say_lines(const std::string& text);
  /// Each only once.
  void complain(const std::string& line);
  void show(const RecordProgress& progress);

 private:
  void print(const std::string& line);

  bool quiet_;
  bool shows_progress_;
  bool redraws_;
  bool line_open_ = false;
  Instant started_ = Clock::now();
  Instant next_line_at_;
  std::set<std::string> complaints_;
};

/// `120 samples, 31.0 kB`
std::string describe_progress(const RecordProgress& progress);

/// Returns when the command has ended. With none, when the capture has ended, a signal has come, or
/// the exporter has not answered for as long as `silence_limit`.
void watch_recording(RecordBackend& backend, HeldCommand* command, const RecordSignals& signals,
                     Duration silence_limit, RecordConsole& console);

}  // namespace pmu
