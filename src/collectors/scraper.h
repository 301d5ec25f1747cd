#pragma once

#include <atomic>

#include "base/pattern.h"
#include "collectors/cpu_series.h"
#include "collectors/perf_series.h"
#include "monitor/monitor.h"

namespace pmu {

/// Which collectors a scrape runs.
struct Collectors {
  Scopes perf;
  bool infiniband = true;
};

struct ScrapeSettings {
  bool infiniband = true;
  Filter infiniband_devices;
  std::string sysfs;
  std::string procfs;
};

/// Reads every source and writes one scrape. Each collector fails alone. Safe from any thread.
class Scraper {
 public:
  Scraper(Monitor& monitor, ScrapeSettings settings, const Log& log)
      : monitor_(monitor),
        settings_(std::move(settings)),
        log_(log),
        cpu_(read_cpu_labels({.sysfs = settings_.sysfs, .procfs = settings_.procfs})) {}

  void scrape(const Collectors& wanted, const Sink& sink);

 private:
  Monitor& monitor_;
  ScrapeSettings settings_;
  const Log& log_;
  Labels cpu_;
  std::atomic<bool> infiniband_failing_ = false;
};

}  // namespace pmu
