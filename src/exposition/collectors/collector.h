#pragma once

#include <future>
#include <memory>
#include <optional>

#include "base/flags.h"
#include "base/os/capabilities.h"
#include "cgroups/directory/directory.h"
#include "counting/monitor/snapshot.h"
#include "counting/settings/settings.h"
#include "exposition/collectors/owned_adapters.h"
#include "exposition/series/series_sink.h"
#include "infiniband/fabric.h"

namespace pmu {

/// What the collectors of one scrape read from.
class ScrapeContext {
 public:
  using PendingSnapshot = std::shared_future<std::shared_ptr<const Snapshot>>;

  ScrapeContext(PendingSnapshot snapshot, Fabric& fabric, Instant deadline)
      : pending_(std::move(snapshot)), fabric_(fabric), deadline_(deadline) {}

  /// What is not read by then is left out. `Instant::max()` if the client has set no timeout.
  [[nodiscard]] Instant deadline() const { return deadline_; }
  /// For reads that may hang in firmware, and so need one even where the client has set none.
  [[nodiscard]] Instant device_deadline() const;
  [[nodiscard]] Duration elapsed() const { return Clock::now() - start_; }
  [[nodiscard]] Fabric& fabric() const { return fabric_; }
  /// The scrape's one read of the perf counters. Null, for every caller, if it missed the deadline.
  const std::shared_ptr<const Snapshot>& snapshot();
  /// For each row of the snapshot's cgroups, which it must have.
  const std::vector<Labels>& cgroup_labels();

  /// Several collectors have adapters, and a family is begun only once. So the scraper writes
  /// `pmu_infiniband_*` for all of them.
  void add_adapters(OwnedAdapters adapters) { adapters_.push_back(std::move(adapters)); }
  [[nodiscard]] std::span<const OwnedAdapters> adapters() const { return adapters_; }

 private:
  PendingSnapshot pending_;
  std::shared_ptr<const Snapshot> snapshot_;
  std::vector<Labels> cgroup_labels_;
  std::vector<OwnedAdapters> adapters_;
  Fabric& fabric_;
  Instant deadline_;
  Instant start_ = Clock::now();
};

/// What a collector may keep from `start` to `stop`.
struct CollectorHost {
  const HostSettings& host;
  CgroupDirectory& directory;
  const Log& log;
};

/// One series of `pmu_exporter_event_up`, whose scope is the collector's name.
struct SourceStatus {
  std::string event;
  /// Empty while it is read.
  std::optional<Error> problem;
  /// `hung` or `deadline`, in place of the problem's own reason.
  std::string_view unread_reason;
};

struct CollectorOutcome {
  /// Having nothing to report is no failure.
  bool success = false;
  /// Of reading the source. Writing goes at the client's pace, and is no part of it.
  Duration duration{};
  /// Logged when the collector begins to fail. Empty if the source logs its own problems.
  std::optional<Error> problem;
  std::vector<SourceStatus> sources;
};

/// A source of series that can be switched off, and that fails alone.
class Collector {
 public:
  virtual ~Collector() = default;

  /// Its flags beyond `--[no-]collector.NAME`.
  virtual void declare(Flags& /*flags*/) {}
  /// What it needs privileges for. The rest are given up before `start`.
  virtual void add_duties(Duties& /*duties*/) const {}

  /// These three are for a collector that keeps state between scrapes, and only while it is on.
  /// `reconfigure` may come during a scrape.
  virtual void start(const CollectorHost& /*host*/, const CountingSettings& /*settings*/) {}
  virtual void reconfigure(const CountingSettings& /*settings*/) {}
  virtual void stop() {}

  /// Hands over what can be read by the deadline. Several scrapes may call it at once.
  virtual CollectorOutcome collect(ScrapeContext& scrape, SeriesSink& sink) = 0;
};

}  // namespace pmu
