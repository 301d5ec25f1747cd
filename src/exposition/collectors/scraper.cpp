#include "exposition/collectors/scraper.h"

#include "exposition/collectors/cpu_series.h"
#include "exposition/collectors/exporter_series.h"
#include "exposition/collectors/infiniband/infiniband_series.h"

namespace pmu {

Scraper::Scraper(CollectorList collectors, Monitor& monitor, std::shared_ptr<Fabric> fabric,
                 const CollectorHost& host, const CountingSettings& settings)
    : collectors_(std::move(collectors)),
      monitor_(monitor),
      fabric_(std::move(fabric)),
      log_(host.log),
      cpu_(read_cpu_labels(host.host.paths)) {
  for (const ListedCollector& entry : collectors_.entries()) {
    if (entry.on) entry.collector->start(host, settings);
  }
}

Scraper::~Scraper() {
  for (const ListedCollector& entry : collectors_.entries()) {
    if (entry.on) entry.collector->stop();
  }
}

void Scraper::reconfigure(const CountingSettings& settings) {
  for (const ListedCollector& entry : collectors_.entries()) {
    if (entry.on) entry.collector->reconfigure(settings);
  }
}

std::shared_ptr<const Snapshot> Scraper::scrape(const CollectorList& wanted, SeriesSink& sink,
                                                Instant deadline) {
  ScrapeContext context{monitor_.request(wanted.scopes()), *fabric_, deadline};
  OwnMetrics own;
  // The other sources are read while the counters are, so that neither uses up the other's time.
  for (const bool shows_snapshot : {false, true}) {
    for (const ListedCollector& entry : wanted.entries()) {
      if (!entry.on || (entry.scope != nullptr) != shows_snapshot) continue;
      const CollectorOutcome outcome = entry.collector->collect(context, sink);
      describe_collector(own, std::string{entry.name}, outcome.success, outcome.duration);
      for (const auto& [event, problem, unread_reason] : outcome.sources) {
        describe_event(own, entry.name, event, "", problem, unread_reason);
      }
      log_if_new(entry.name, outcome.problem);
    }
  }
  if (!context.adapters().empty()) write_infiniband_series(sink, context.adapters());
  if (const auto& snapshot = context.snapshot()) {
    describe_counting(own, *snapshot);
  } else {
    log_.write(LogLevel::kWarn, "a scrape lacks the counters, which were not read in its time",
               {{"remedy", "raise scrape_timeout, or select fewer cgroups"}});
  }
  write_cpu_series(sink, cpu_);
  describe_process(own);
  own.write(sink);
  return context.snapshot();
}

void Scraper::log_if_new(std::string_view collector, const std::optional<Error>& problem) {
  const std::scoped_lock lock{mutex_};
  if (!problem) {
    failing_.erase(collector);
  } else if (failing_.insert(collector).second) {
    log_.write(LogLevel::kWarn, *problem);
  }
}

}  // namespace pmu
