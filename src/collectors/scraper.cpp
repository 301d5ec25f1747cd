#include "collectors/scraper.h"

#include "collectors/exporter_series.h"
#include "collectors/infiniband_series.h"
#include "collectors/socket_series.h"

namespace pmu {

void Scraper::scrape(const Collectors& wanted, const Sink& sink) {
  TextWriter writer{sink};
  OwnMetrics own;

  // A snapshot that is shared with another scrape may hold more than this one asked for.
  const auto snapshot = monitor_.snapshot(wanted.perf);
  if (const auto& core = snapshot->core; core && wanted.perf.core) {
    write_core_series(writer, core->values,
                      snapshot->only_inexact_ratios ? RatioSeries::kInexact : RatioSeries::kAll);
    describe_collector(own, "core", core->success, core->duration);
  }
  if (const auto& uncore = snapshot->uncore; uncore && wanted.perf.uncore) {
    write_uncore_series(writer, uncore->values);
    write_socket_series(writer, uncore->values);
    describe_collector(own, "uncore", uncore->success, uncore->duration);
  }

  // Read here and not by the monitor, because an adapter's firmware may be slow.
  if (settings_.infiniband && wanted.infiniband) {
    const Instant start = Clock::now();
    const auto adapters = read_adapters(settings_.sysfs, settings_.infiniband_devices);
    describe_collector(own, "infiniband", static_cast<bool>(adapters), Clock::now() - start);
    const bool was_failing = infiniband_failing_.exchange(!adapters);
    if (adapters) {
      write_infiniband_series(writer, *adapters);
    } else if (!was_failing) {
      log_.write(LogLevel::kWarn, adapters.error());
    }
  }

  write_cpu_series(writer, cpu_);
  describe_counting(own, *snapshot);
  describe_process(own);
  writer.append(own.text());
  writer.flush();
}

}  // namespace pmu
