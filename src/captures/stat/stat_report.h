#pragma once

#include <optional>
#include <string>
#include <vector>

#include "captures/record/record_backend.h"
#include "captures/record/record_process.h"
#include "captures/stat/totals.h"

namespace pmu {

struct StatLine {
  EventTotal total;
  ValueUnit unit;
  /// Why it has no count.
  std::optional<Error> problem;
  bool user_space_only = false;
};

struct StatFigure {
  std::string name;
  double value = 0;
  /// From 0 to 1. The text has it in percent.
  bool is_share = false;
  std::string unit;
  /// The event beside which the text has it.
  std::string beside;
};

/// All that is printed for one target.
struct StatReport {
  TargetTotals target;
  /// In the order in which they were asked for.
  std::vector<StatLine> lines;
  std::vector<StatFigure> ratios;
  std::vector<StatFigure> metrics;
  /// The metrics that this host cannot give, or that lack an event, and why.
  std::vector<std::pair<std::string, Error>> absent_metrics;
  /// With an interval: the seconds from the start to its end.
  std::optional<double> time;
  /// Of the command, once it has ended.
  std::optional<int> exit_status;
  std::optional<CpuSeconds> cpu_seconds;
};

StatReport make_stat_report(TargetTotals target, const RecordProgress& progress);

/// Laid out as `perf stat` does it.
std::string stat_text(const StatReport& report);
/// What stands above the reports of intervals.
std::string stat_interval_heading();
/// One line.
std::string stat_json(const StatReport& report);

}  // namespace pmu
