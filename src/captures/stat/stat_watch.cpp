#include "captures/stat/stat_watch.h"

#include <algorithm>
#include <array>

#include "base/os/poll.h"
#include "captures/file/reader.h"

namespace pmu {
namespace {

constexpr std::chrono::milliseconds kStatPollInterval{200};

bool could_not_run(HeldCommand* command) {
  const int status = command != nullptr ? command->status().value_or(0) : 0;
  return status == 126 || status == 127;
}

/// One source, and what it has counted that is not yet printed.
class StatStream {
 public:
  StatStream(RecordBackend& source, const StatRun& run, RecordConsole& console)
      : source_(source), run_(run), console_(console) {}

  [[nodiscard]] bool ended() const { return progress_.ended || output_closed_; }
  [[nodiscard]] bool has_printed() const { return has_printed_; }

  Result<> poll() { return take(source_.poll()); }
  Result<> finish() {
    ended_before_command_ = progress_.ended;
    return take(source_.finish(-1));
  }

  void print() {
    for (TargetTotals& target : totals_.take()) {
      if (target.is_command()) {
        if (never_started(target)) continue;
        target.name = run_.command_line;
      }
      StatReport report = make_stat_report(std::move(target), progress_);
      if (run_.interval) {
        report.time = static_cast<double>(report.target.end_ns - start_ns_.value_or(0)) / 1e9;
      } else if (run_.command != nullptr) {
        report.exit_status = run_.command->status();
        // With a duration, the counts may be of only a part of its run.
        if (report.target.is_command() && !ended_before_command_)
          report.cpu_seconds = run_.command->cpu_seconds();
      }
      for (const StatLine& line : report.lines) {
        if (line.problem) console_.complain("warning: " + line.problem->message());
      }
      for (const auto& [name, problem] : report.absent_metrics) {
        console_.complain("warning: " + problem.message());
      }
      output_closed_ |= !run_.print(report);
      has_printed_ = true;
    }
  }

 private:
  Result<> take(Result<RecordProgress> progress) {
    PMU_TRY(progress);
    progress_ = *std::move(progress);
    if (progress_.failure) return *progress_.failure;
    console_.show(progress_);
    for (const Subject& subject : progress_.subjects) totals_.describe(subject);
    const auto samples = source_.take_samples();
    PMU_TRY(samples);
    for (const Sample& sample : *samples) {
      if (!start_ns_) start_ns_ = sample.begin_ns();
      if (run_.interval && totals_.holds(sample)) print();
      totals_.add(sample);
    }
    // More of a socket's samples for this interval may be on their way.
    const bool awaits_more = !samples->empty() && samples->back().source == SampleSource::kUncore;
    if (run_.interval && !awaits_more) print();
    return {};
  }

  /// The child has said why.
  [[nodiscard]] bool never_started(const TargetTotals& target) const {
    return could_not_run(run_.command) &&
           std::ranges::none_of(target.events,
                                [](const auto& total) { return total.count.has_value(); });
  }

  RecordBackend& source_;
  const StatRun& run_;
  RecordConsole& console_;
  RecordProgress progress_;
  Totals totals_;
  std::optional<std::int64_t> start_ns_;
  bool output_closed_ = false;
  bool has_printed_ = false;
  bool ended_before_command_ = false;
};

Instant next_stat_poll(Instant started, const std::optional<Duration>& interval) {
  const Instant now = Clock::now();
  const Instant latest = now + kStatPollInterval;
  if (!interval) return latest;
  return std::min(latest, started + (((now - started) / *interval + 1) * *interval));
}

}  // namespace

Result<> watch_stat(const StatRun& run, const RecordSignals& signals, RecordConsole& console) {
  std::vector<StatStream> streams;
  for (const auto& source : run.sources) {
    PMU_TRY(source->start());
    PMU_TRY(streams.emplace_back(*source, run, console).poll());
  }
  const Instant started = Clock::now();
  if (run.command != nullptr) run.command->release();

  // After a failure the command runs on, and still gets its signals.
  Result<> outcome;
  const auto is_counting = [&] {
    return outcome && !std::ranges::all_of(streams, &StatStream::ended);
  };
  bool interrupted = false;
  const auto goes_on = [&] {
    return run.command != nullptr ? !run.command->status() : !interrupted && is_counting();
  };
  while (goes_on()) {
    wait_readable(std::array{signals.descriptor()}, next_stat_poll(started, run.interval));
    while (const auto interruption = signals.take()) {
      interrupted = true;
      if (run.command != nullptr && !interruption->from_terminal)
        ::kill(run.command->pid(), interruption->number);
    }
    for (StatStream& stream : streams) {
      if (outcome && !stream.ended() && goes_on()) outcome = stream.poll();
    }
  }
  PMU_TRY(outcome);
  for (StatStream& stream : streams) PMU_TRY(stream.finish());
  for (StatStream& stream : streams) stream.print();
  if (std::ranges::any_of(streams, &StatStream::has_printed) || could_not_run(run.command))
    return {};
  return Error{.what = "nothing was counted",
               .cause = "no cgroup matched",
               .remedy = "`pmu-exporter top --all --format=json` shows the ids and labels"};
}

Result<std::vector<StatReport>> stat_of_recording(const RecordProgress& recorded) {
  Totals totals;
  for (const std::string& path : recorded.paths) {
    PMU_TRY(
        read_capture(path, {.subject = [&](const Subject& subject) { totals.describe(subject); },
                            .sample = [&](const Sample& sample) { totals.add(sample); }}));
  }
  std::vector<StatReport> reports;
  for (TargetTotals& target : totals.take()) {
    if (!target.events.empty()) reports.push_back(make_stat_report(std::move(target), recorded));
  }
  return reports;
}

}  // namespace pmu
