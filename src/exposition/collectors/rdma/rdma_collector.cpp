#include "exposition/collectors/rdma/rdma_collector.h"

#include <mutex>

#include "exposition/collectors/rdma/workload_rdma.h"

namespace pmu {
namespace {

SourceStatus rdma_source(std::string event, const std::optional<Error>& problem) {
  return {std::move(event), problem, problem ? unread_reason(*problem) : ""};
}

CollectorOutcome outcome_of(const WorkloadRdmaReading& reading, Duration duration) {
  CollectorOutcome outcome{.duration = duration,
                           .sources = {rdma_source("namespaces", reading.namespaces_problem),
                                       rdma_source("objects", reading.objects_problem),
                                       rdma_source("counter-sets", reading.counter_sets_problem)}};
  for (const SourceStatus& source : outcome.sources) {
    if (!outcome.problem) outcome.problem = source.problem;
  }
  outcome.success = !outcome.problem;
  // Most sites have none, so this is a reason but no failure.
  if (!reading.counter_sets_problem && !reading.has_counter_sets) {
    outcome.sources.back().problem = Error{.reason = Reason::kNotSupported};
  }
  return outcome;
}

class RdmaCollector final : public Collector {
 public:
  void add_duties(Duties& duties) const override {
    // The driver may yet be loaded, in either mode.
    if (read_rdma_namespace_mode(HostPaths{}.sysfs) != RdmaNamespaceMode::kShared) {
      duties.enters_namespaces = true;
    }
  }

  void start(const CollectorHost& host, const CountingSettings& settings) override {
    host_.emplace(host);
    reconfigure(settings);
    // Names are then looked up before the first scrape, which reports a failure.
    (void)apply_settings();
  }

  void reconfigure(const CountingSettings& settings) override {
    const std::lock_guard lock{settings_mutex_};
    new_settings_ = {settings.cgroups, settings.labels};
  }

  void stop() override { rdma_.reset(); }

  CollectorOutcome collect(ScrapeContext& scrape, SeriesSink& sink) override {
    const Instant start = Clock::now();
    WorkloadRdmaReading reading = read(scrape.fabric().devices(), scrape.device_deadline());
    const Duration duration = Clock::now() - start;
    for (OwnedAdapters& adapters : reading.adapters) scrape.add_adapters(std::move(adapters));
    write_rdma_series(sink, reading.usage);
    return outcome_of(reading, duration);
  }

 private:
  WorkloadRdmaReading read(const Filter& devices, Instant deadline) {
#ifdef PMU_THREAD_SANITIZER
    // Under it, GCC 14's library has no lock that waits by the steady clock.
    const std::unique_lock lock{read_mutex_,
                                std::chrono::system_clock::now() + (deadline - Clock::now())};
#else
    const std::unique_lock lock{read_mutex_, deadline};
#endif
    if (!lock) return WorkloadRdmaReading::failed(rdma_deadline_error("cannot read RDMA devices"));
    if (const auto applied = apply_settings(); !applied) {
      return WorkloadRdmaReading::failed(applied.error());
    }
    return rdma_->read(devices, deadline);
  }

  /// Settings that fail are tried again at the next scrape.
  Result<> apply_settings() {
    const std::lock_guard lock{settings_mutex_};
    if (!new_settings_) return {};
    if (rdma_) {
      PMU_TRY(rdma_->reconfigure(*new_settings_));
    } else {
      auto cgroups =
          SelectedCgroups::open(host_->directory, host_->host.paths, *new_settings_, host_->log);
      PMU_TRY(cgroups);
      rdma_.emplace(host_->host.paths, *std::move(cgroups));
    }
    new_settings_.reset();
    return {};
  }

  std::optional<CollectorHost> host_;
  /// Apart from the other, so that a reload does not wait for a device.
  std::mutex settings_mutex_;
  std::optional<SelectedCgroups::Settings> new_settings_;
  std::timed_mutex read_mutex_;
  std::optional<WorkloadRdma> rdma_;
};

}  // namespace

std::unique_ptr<Collector> make_rdma_collector() {
  return std::make_unique<RdmaCollector>();
}

}  // namespace pmu
