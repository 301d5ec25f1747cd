#pragma once

#include <functional>

#include "captures/record/record_watch.h"
#include "captures/stat/stat_report.h"

namespace pmu {

struct StatRun {
  /// Created in mode `stream`, and not started.
  std::vector<std::unique_ptr<RecordBackend>> sources;
  /// Null for none. It is released once the sources run.
  HeldCommand* command = nullptr;
  std::string command_line;
  /// Empty for one report of each target, at the end.
  std::optional<Duration> interval;
  /// False ends the counting.
  std::function<bool(const StatReport&)> print;
};

/// Counts until the command has ended. With none, until the sources have, or a signal has come.
Result<> watch_stat(const StatRun& run, const RecordSignals& signals, RecordConsole& console);

/// The reports for what a recording's files hold.
Result<std::vector<StatReport>> stat_of_recording(const RecordProgress& recorded);

}  // namespace pmu
