#include "captures/session/sampler.h"

#include <algorithm>

#include "captures/session/port_source.h"

namespace pmu {
namespace {

/// How often names and problems are looked at. A tick reads nothing but counters.
constexpr std::chrono::seconds kReviewInterval{1};
constexpr Scopes kNoScopes{.core = false, .uncore = false};

/// A capture's tables are emptied at every tick, and eight captures may run beside the scrapes.
constexpr std::size_t kTableBytes = std::size_t{6} << 20;

Error explain_dropped(Reason reason) {
  Error error{.reason = reason,
              .what = "cannot count every chosen cgroup",
              .remedy = "choose fewer with target or cgroups.include"};
  if (reason == Reason::kDescriptorLimit) {
    error.cause =
        "the per-cgroup engine takes a descriptor for each event, CPU and cgroup, and has no more";
    error.remedy += ", or fewer events, or raise the limit on descriptors (ulimit -Hn)";
  } else if (reason == Reason::kCgroupsMax) {
    error.cause = "there are more than cgroups.max";
  } else if (reason == Reason::kTooDeep) {
    error.cause = "some are past cgroups.max_depth or cgroups.max_path_bytes";
    error.remedy = "raise those, or read the counts in the nearest ancestor";
  } else {
    error.cause = "the kernel refuses some";
    error.remedy = "run `pmu-exporter check --engine=per-cgroup`";
  }
  return error;
}

std::vector<Error> cgroup_problems(const Snapshot& snapshot) {
  std::vector<Error> problems;
  const CgroupCounts cgroups = snapshot.cgroups.value_or(CgroupCounts{});
  for (const auto& [reason, count] : cgroups.dropped) {
    problems.push_back(explain_dropped(reason));
  }
  if (snapshot.hook && snapshot.hook->displaced_slices > 0) {
    problems.push_back({.reason = Reason::kLimit,
                        .what = "some counts went to an ancestor of their cgroup",
                        .cause = "more cgroups ran on one CPU than its table holds",
                        .remedy = "choose a shorter interval, or fewer events"});
  }
  return problems;
}

bool can_count(const std::optional<Error>& problem) {
  return !problem || problem->reason == Reason::kPaused;
}

Error scheduler_is_off() {
  return {.reason = Reason::kNotSupported,
          .what = "cannot measure waits for a CPU",
          .cause = "the scheduler collector is off",
          .remedy = "leave out --no-collector.scheduler"};
}

/// Fails for a mistyped metric, and if the capture is for metrics of which none can be given.
Result<> check_metrics(const Snapshot& snapshot, bool has_ports) {
  for (const HostMetric& metric : snapshot.formulas->metrics) {
    if (!metric.problem) continue;
    const bool is_all = snapshot.events.empty() && !has_ports;
    if (is_all || metric.problem->reason == Reason::kUnknownEvent) return *metric.problem;
  }
  return {};
}

bool asks_for_events(const CountingSettings& counting) {
  return !counting.groups.empty() || !counting.metrics.empty();
}

Error nothing_to_count(const std::vector<EventStatus>& events) {
  // A lack of privileges hides every other cause.
  for (const EventStatus& event : events) {
    if (event.problem && event.problem->reason == Reason::kPermission) return *event.problem;
  }
  for (const EventStatus& event : events) {
    if (event.problem) return *event.problem;
  }
  return {.reason = Reason::kInvalidInput,
          .what = "the capture would count nothing",
          .cause = "it names no event or port whose collector is on",
          .remedy = "add profiles, core.events, uncore.events or infiniband"};
}

Result<std::unique_ptr<TotalsSource>> open_ports(const CaptureRequest& request,
                                                 const CaptureEnvironment& environment) {
  if (!environment.fabric) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = "cannot capture InfiniBand ports",
                 .cause = "that collector is off",
                 .remedy = "start the exporter without --no-collector.infiniband"};
  }
  return make_port_source(environment.fabric, *request.ports,
                          request.of(SampleSource::kInfiniband).interval);
}

}  // namespace

Sampler::Sampler(CountingSettings counting, HostSettings host,
                 std::shared_ptr<CgroupDirectory> directory)
    : counters_(std::move(counting), std::move(host), quiet_log_, std::move(directory)) {}

Result<std::unique_ptr<Sampler>> Sampler::open(const CaptureRequest& request,
                                               const CaptureEnvironment& environment) {
  HostSettings host = environment.host;
  host.table_bytes = kTableBytes;
  host.scopes.scheduler = host.scopes.scheduler && request.counts_cgroups;
  CountingSettings counting = request.counting;
  counting.excluded = environment.excluded_cpus();
  std::unique_ptr<Sampler> sampler{new Sampler{std::move(counting), host, environment.directory}};
  const Snapshot snapshot = sampler->counters_.read(kNoScopes);
  const CgroupCounts cgroups = snapshot.cgroups.value_or(CgroupCounts{});
  for (const auto& [reason, count] : cgroups.dropped) {
    // One tenant's nesting must not keep anybody from capturing.
    if (reason != Reason::kTooDeep) return explain_dropped(reason);
  }

  for (const EventStatus& event : snapshot.events) {
    // A typing error is better found now than after the moment has passed.
    if (event.problem && event.problem->reason == Reason::kUnknownEvent && event.profile.empty()) {
      return *event.problem;
    }
  }
  PMU_TRY(check_metrics(snapshot, request.ports.has_value()));
  PMU_TRY(sampler->add_channels(request, environment, snapshot));
  if (request.counts_cgroups && !host.scopes.scheduler) sampler->waits_off_ = scheduler_is_off();
  if (sampler->channels_.empty()) {
    const auto& no_waits = snapshot.waits ? snapshot.waits->problem : sampler->waits_off_;
    return no_waits && !asks_for_events(request.counting) ? *no_waits
                                                          : nothing_to_count(snapshot.events);
  }

  sampler->events_ = snapshot.events;
  sampler->metrics_ = snapshot.formulas->metrics;
  sampler->waits_ = snapshot.waits;
  sampler->warnings_ = request.warnings;
  if (snapshot.cgroups && snapshot.cgroups->counted == 0) {
    sampler->warnings_.push_back({.what = "no cgroup is chosen now",
                                  .cause = "one that appears later will be counted",
                                  .remedy = "check target and cgroups"});
  }
  return sampler;
}

Result<> Sampler::add_channels(const CaptureRequest& request, const CaptureEnvironment& environment,
                               const Snapshot& snapshot) {
  const auto counts = [&](Scope scope) {
    return std::ranges::any_of(snapshot.events, [scope](const EventStatus& event) {
      return event.scope == scope && can_count(event.problem);
    });
  };
  // An uncore event that has a problem on one socket may count on the others.
  const bool counts_uncore =
      counts(Scope::kUncore) || !counters_.plan(Scope::kUncore).groups.empty();
  // Waits do not save a capture that asks for events and can count none.
  const bool takes_waits =
      snapshot.waits && (!asks_for_events(request.counting) || counts_uncore || request.ports);
  if (counts(Scope::kCore) || (takes_waits && can_count(snapshot.waits->problem))) {
    add_channel(SampleSource::kCore, request, make_core_source(counters_));
  }
  if (counts_uncore) {
    add_channel(SampleSource::kUncore, request, make_uncore_source(counters_));
  }
  if (request.ports) {
    auto source = open_ports(request, environment);
    PMU_TRY(source);
    add_channel(SampleSource::kInfiniband, request, *std::move(source));
  }
  return {};
}

void Sampler::add_channel(SampleSource kind, const CaptureRequest& request,
                          std::unique_ptr<TotalsSource> source) {
  channels_.push_back({.kind = kind,
                       .interval = request.of(kind).interval,
                       .source = std::move(source),
                       .differences = Differences{kind == SampleSource::kCore}});
}

void Sampler::wait(int wakeup, Instant deadline) {
  const Instant chores = counters_.deadline();
  deadline = std::min({deadline, chores, review_at_});
  for (const Channel& channel : channels_) deadline = std::min(deadline, channel.due);
  if (std::exchange(descriptors_may_differ_, false)) {
    const auto [cpus, news, kernel, engine] = counters_.descriptors();
    watched_.watch(std::array{wakeup, cpus, news, kernel, engine});
  }
  if (watched_.wait(deadline) || Clock::now() >= chores) {
    descriptors_may_differ_ = true;
    counters_.poll();
  }
}

SampleBatch Sampler::start(Instant origin, std::int64_t origin_ns) {
  origin_ = origin;
  origin_ns_ = origin_ns;
  SampleBatch batch;
  review(batch);
  for (Channel& channel : channels_) {
    read(channel, false, batch);
    channel.due = origin + channel.interval;
  }
  return batch;
}

void Sampler::tick(bool last) {
  const Instant now = Clock::now();
  if (last) counters_.poll();
  for (Channel& channel : channels_) {
    if (!last && now < channel.due) continue;
    read(channel, last, held_.emplace_back());
    held_samples_ += channel.rows.size();
    // The grid does not drift, and a late sampler does not hurry to catch up.
    const auto skipped = std::max<std::int64_t>((Clock::now() - channel.due) / channel.interval, 0);
    skipped_ticks_ += skipped;
    channel.due += (skipped + 1) * channel.interval;
  }
  if (last || now >= review_at_) review(held_.emplace_back());
}

std::vector<SampleBatch> Sampler::take() {
  if (!held_.empty()) held_.back().skipped_ticks = std::exchange(skipped_ticks_, 0);
  held_samples_ = 0;
  return std::exchange(held_, {});
}

void Sampler::give_back(std::vector<SampleBatch> delivered) {
  for (SampleBatch& batch : delivered)
    std::ranges::move(batch.samples, std::back_inserter(spares_));
}

Sample Sampler::take_spare() {
  if (spares_.empty()) return {};
  Sample spare = std::move(spares_.back());
  spares_.pop_back();
  return spare;
}

void Sampler::read(Channel& channel, bool last, SampleBatch& batch) {
  channel.source->read(channel.rows);
  const std::int64_t time = time_ns();
  const std::vector<RunningTotals>& rows = channel.rows;
  batch.samples.reserve(batch.samples.size() + rows.size());
  const bool describe_all = last || Clock::now() >= channel.describe_at;
  if (describe_all) channel.describe_at = Clock::now() + kReviewInterval;

  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (describe_all || !channel.differences.knows(rows[row].id)) {
      Subject subject = channel.source->describe(row);
      if (std::exchange(channel.subjects[subject.id], subject) != subject) {
        batch.subjects.push_back(std::move(subject));
      }
    }
    if (auto sample = channel.differences.advance(rows[row], time, take_spare())) {
      sample->seq = ++last_seq_;
      sample->source = channel.kind;
      batch.samples.push_back(*std::move(sample));
    }
  }
  for (std::string& id : channel.differences.end_round(time)) {
    channel.subjects.erase(id);
    batch.gone.emplace_back(channel.kind, std::move(id));
  }
}

void Sampler::review(SampleBatch& batch) {
  review_at_ = Clock::now() + kReviewInterval;
  descriptors_may_differ_ = true;
  Snapshot snapshot = counters_.read(kNoScopes);
  const std::set<std::string> known = std::exchange(noticed_, {});
  const auto notice = [&](const std::optional<Error>& problem) {
    if (!problem) return;
    std::string message = problem->message();
    if (noticed_.insert(message).second && !known.contains(message)) {
      batch.notices.push_back({time_ns(), std::string{name_of(problem->reason)}, message});
    }
  };
  for (const EventStatus& event : snapshot.events) notice(event.problem);
  for (const Error& problem : cgroup_problems(snapshot)) notice(problem);
  for (const Channel& channel : channels_) notice(channel.source->problem());
  notice(snapshot.waits ? snapshot.waits->problem : waits_off_);
  batch.waits = std::move(snapshot.waits);
  batch.events = std::move(snapshot.events);
}

std::int64_t Sampler::time_ns() const {
  return origin_ns_ + Duration{Clock::now() - origin_}.count();
}

}  // namespace pmu
