#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/wide_count.h"
#include "captures/report/distribution.h"
#include "captures/report/input.h"
#include "captures/report/wait_series.h"
#include "views/formulas/figures.h"

namespace pmu {

struct ShownPercentile {
  std::string_view name;
  unsigned percent;
};
inline constexpr std::array<ShownPercentile, 5> kShownPercentiles{
    {{"min", 0}, {"p50", 50}, {"p90", 90}, {"p99", 99}, {"max", 100}}};

inline double seconds_of(const Sample& sample) {
  return static_cast<double>(std::max<std::int64_t>(sample.interval_ns, 1)) / 1e9;
}

/// Counts a second.
inline double rate_of(std::uint64_t count, const Sample& sample) {
  return static_cast<double>(count) / seconds_of(sample);
}

/// One event or series of waits of one subject, in counts: its unit's scale is not applied.
struct EventSummary {
  std::string event;
  /// Which series of waits it is, if it is no event.
  std::optional<std::size_t> wait_series;
  /// Those that have a value. With none, nothing below means anything.
  std::uint64_t samples = 0;
  WideCount total = 0;
  /// What scaling added to the total.
  double estimated = 0;
  double seconds = 0;
  Distribution rates;

  [[nodiscard]] std::optional<std::uint64_t> value_in(const Sample& sample) const;
  [[nodiscard]] double mean_rate() const { return static_cast<double>(total) / seconds; }
  /// The share of the total that was counted, not estimated.
  [[nodiscard]] double ratio() const {
    return total == 0 ? 1 : 1 - (estimated / static_cast<double>(total));
  }
};

struct MetricSummary {
  std::string name;
  std::string unit;
  double value = 0;

  /// `12.5 %`
  [[nodiscard]] std::string shown() const;
};

struct SubjectSummary {
  Subject subject;
  std::string name;
  std::uint64_t samples = 0;
  std::vector<EventSummary> events;
  /// By series. Empty if no sample has waits.
  std::vector<EventSummary> waits;
  /// With positions in `events`. Empty if they do not give it.
  std::optional<Figure> ipc;
  /// The capture's metrics that have a value.
  std::vector<MetricSummary> metrics;

  /// What people are shown: the events, all waits, and the other series of waits that are not 0.
  [[nodiscard]] std::vector<const EventSummary*> shown() const;
  /// Every event was measured throughout and counted nothing, and nothing waited.
  [[nodiscard]] bool idle() const;
  /// Over all its samples.
  [[nodiscard]] std::optional<double> value_of(const Figure& figure) const;
  [[nodiscard]] std::optional<double> instructions_per_cycle() const;
};

struct AttachmentSummary {
  std::string name;
  std::uint64_t size = 0;
  /// None of its pieces is missing.
  bool whole = false;
};

struct CaptureSummary {
  CaptureHeader header;
  ReportSelection selection;
  std::vector<CaptureFile> files;
  /// Those selected: by source, and then the busiest first.
  std::vector<SubjectSummary> subjects;
  std::map<SampleSource, std::map<std::string, std::size_t>> places;
  /// The span of the samples, since the Unix epoch.
  std::int64_t begin_ns = 0;
  std::int64_t end_ns = 0;
  std::uint64_t samples = 0;
  /// By the gaps in `seq`.
  std::uint64_t missing_samples = 0;
  std::vector<Notice> notices;
  std::uint64_t further_notices = 0;
  std::vector<AttachmentSummary> attachments;

  /// Where the sample's subject is in `subjects`, if the sample is selected.
  [[nodiscard]] std::optional<std::size_t> place_of(const Sample& sample) const;
  /// Whether every file is complete.
  [[nodiscard]] bool intact() const;
};

/// Its memory grows with the number of series, not with the number of samples.
Result<CaptureSummary> summarize(const ReportInput& input, const ReportSelection& selection = {});

}  // namespace pmu
