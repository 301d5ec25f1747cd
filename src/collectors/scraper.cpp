#include "collectors/scraper.h"

#include "collectors/exporter_series.h"
#include "collectors/infiniband_series.h"
#include "collectors/node_infiniband_series.h"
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

  if (settings_.infiniband && wanted.infiniband) scrape_infiniband(writer, own, wanted.deadline);
  write_cpu_series(writer, cpu_);
  describe_counting(own, *snapshot);
  describe_process(own);
  writer.append(own.text());
  writer.flush();
}

void Scraper::scrape_infiniband(TextWriter& writer, OwnMetrics& own, Instant deadline) {
  // Within Prometheus's default timeout, for a client that does not say its own.
  constexpr std::chrono::seconds kLongestRead{8};
  const Instant start = Clock::now();
  const auto reading = fabric_.read(Depth::kEverything,
                                    deadline == Instant::max() ? start + kLongestRead : deadline);
  const std::optional<Error> problem = reading ? reading->problem() : reading.error();
  describe_collector(own, "infiniband", !problem, Clock::now() - start);
  if (!infiniband_failing_.exchange(problem.has_value()) && problem) {
    log_.write(LogLevel::kWarn, *problem);
  }
  if (!reading) return;
  write_infiniband_series(writer, *reading);
  if (settings_.infiniband_node_metrics) write_node_infiniband_series(writer, reading->adapters);
}

}  // namespace pmu
