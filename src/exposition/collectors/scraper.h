#pragma once

#include <memory>
#include <mutex>
#include <set>

#include "counting/monitor/monitor.h"
#include "exposition/collectors/collector_list.h"

namespace pmu {

/// Runs collectors, and adds the series that describe the exporter. Safe from any thread.
class Scraper {
 public:
  /// Starts the collectors that are on, and stops them when it ends.
  Scraper(CollectorList collectors, Monitor& monitor, std::shared_ptr<Fabric> fabric,
          const CollectorHost& host, const CountingSettings& settings);
  Scraper(const Scraper&) = delete;
  Scraper& operator=(const Scraper&) = delete;
  ~Scraper();

  /// For settings that the monitor has taken.
  void reconfigure(const CountingSettings& settings);

  /// As the flags have set them.
  [[nodiscard]] const CollectorList& collectors() const { return collectors_; }

  /// `wanted` is `collectors()` or a choice of them. Returns the one read of the perf counters, or
  /// null if that missed the deadline.
  std::shared_ptr<const Snapshot> scrape(const CollectorList& wanted, SeriesSink& sink,
                                         Instant deadline = Instant::max());

 private:
  void log_if_new(std::string_view collector, const std::optional<Error>& problem);

  CollectorList collectors_;
  Monitor& monitor_;
  std::shared_ptr<Fabric> fabric_;
  const Log& log_;
  Labels cpu_;
  std::mutex mutex_;
  std::set<std::string_view> failing_;
};

}  // namespace pmu
