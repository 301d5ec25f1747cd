#pragma once

#include <memory>
#include <set>
#include <vector>

#include "base/os/poll.h"
#include "captures/session/environment.h"
#include "captures/session/request.h"
#include "captures/session/sources.h"

namespace pmu {

/// What a sampler found at one instant, to be passed on in this order.
struct SampleBatch {
  std::vector<Notice> notices;
  /// Those that are new or have changed.
  std::vector<Subject> subjects;
  std::vector<Sample> samples;
  /// The ids that will have no more samples.
  std::vector<std::pair<SampleSource, std::string>> gone;
  /// Set now and then.
  std::optional<std::vector<EventStatus>> events;
  /// Set with `events`, if waits are asked for.
  std::optional<WaitStatus> waits;
  /// The instants that passed unread. Their counts are in the next sample.
  std::uint64_t skipped_ticks = 0;
};

/// Reads counters of its own on a grid of instants, so the scraped series are never touched. For
/// one thread at a time.
class Sampler {
 public:
  /// Opens every counter. It is an error if nothing can be counted, or not every chosen cgroup.
  static Result<std::unique_ptr<Sampler>> open(const CaptureRequest& request,
                                               const CaptureEnvironment& environment);

  /// As they were when it was opened.
  [[nodiscard]] const std::vector<EventStatus>& events() const { return events_; }
  [[nodiscard]] const std::vector<HostMetric>& metrics() const { return metrics_; }
  [[nodiscard]] const std::optional<WaitStatus>& waits() const { return waits_; }
  [[nodiscard]] const std::vector<Error>& warnings() const { return warnings_; }

  /// Follows the cgroups until the wakeup's descriptor is readable or, once started, `tick` has
  /// work or the deadline has passed. It may return early. The wakeup is always the same.
  void wait(int wakeup, Instant deadline);

  /// Makes the read that the first samples start from. The grid starts at `origin`, which is
  /// `origin_ns` after the Unix epoch.
  SampleBatch start(Instant origin, std::int64_t origin_ns);
  /// Reads the sources that are due, or with `last` all of them.
  void tick(bool last);
  /// About how many samples `take` would give.
  [[nodiscard]] std::size_t held_samples() const { return held_samples_; }
  /// What the ticks since the last call have found.
  std::vector<SampleBatch> take();
  /// Lets later samples use the memory of these.
  void give_back(std::vector<SampleBatch> delivered);

 private:
  struct Channel {
    SampleSource kind;
    Duration interval;
    std::unique_ptr<TotalsSource> source;
    Differences differences;
    std::vector<RunningTotals> rows;
    std::map<std::string, Subject> subjects;
    Instant due = Instant::max();
    Instant describe_at;
  };

  Sampler(CountingSettings counting, HostSettings host, std::shared_ptr<CgroupDirectory> directory);
  Result<> add_channels(const CaptureRequest& request, const CaptureEnvironment& environment,
                        const Snapshot& snapshot);
  void add_channel(SampleSource kind, const CaptureRequest& request,
                   std::unique_ptr<TotalsSource> source);
  void read(Channel& channel, bool last, SampleBatch& batch);
  Sample take_spare();
  void review(SampleBatch& batch);
  [[nodiscard]] std::int64_t time_ns() const;

  /// Problems go to the client as notices, so that no client can fill the exporter's log.
  Log quiet_log_{LogLevel::kError, LogFormat::kLogfmt};
  Counters counters_;
  Watchlist watched_;
  bool descriptors_may_differ_ = true;
  std::vector<Channel> channels_;
  std::vector<EventStatus> events_;
  std::vector<HostMetric> metrics_;
  std::optional<WaitStatus> waits_;
  /// Says that the scheduler collector is off, if the capture would else have waits.
  std::optional<Error> waits_off_;
  std::vector<Error> warnings_;
  std::set<std::string> noticed_;
  Instant origin_;
  std::int64_t origin_ns_ = 0;
  Instant review_at_ = Instant::max();
  std::uint64_t last_seq_ = 0;
  std::vector<SampleBatch> held_;
  std::vector<Sample> spares_;
  std::size_t held_samples_ = 0;
  std::uint64_t skipped_ticks_ = 0;
};

}  // namespace pmu
