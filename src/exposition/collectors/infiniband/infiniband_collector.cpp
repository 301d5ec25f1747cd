#include "exposition/collectors/infiniband/infiniband_collector.h"

#include "exposition/collectors/infiniband/netdev_series.h"
#include "exposition/collectors/infiniband/node_infiniband_series.h"

namespace pmu {
namespace {

class InfinibandCollector final : public Collector {
 public:
  void declare(Flags& flags) override {
    flags.on_or_off("collector.infiniband.node-metrics", node_metrics_,
                    "The node_infiniband_* families, which a node_exporter has too");
    flags.on_or_off("collector.infiniband.netdev", netdev_,
                    "Pauses, discards and ECN marks, from a RoCE port's network device");
  }

  CollectorOutcome collect(ScrapeContext& scrape, SeriesSink& sink) override {
    const Instant start = Clock::now();
    const auto reading = scrape.fabric().read(netdev_ ? Depth::kEverything : Depth::kSysfs,
                                              scrape.device_deadline());
    const Duration duration = Clock::now() - start;
    if (!reading) return {false, duration, reading.error()};
    scrape.add_adapters({.reading = *reading});
    if (netdev_) write_netdev_series(sink, reading->adapters);
    if (node_metrics_) write_node_infiniband_series(sink, reading->adapters);
    return {reading->unread.empty(), duration, reading->problem()};
  }

 private:
  bool node_metrics_ = true;
  bool netdev_ = true;
};

}  // namespace

std::unique_ptr<Collector> make_infiniband_collector() {
  return std::make_unique<InfinibandCollector>();
}

}  // namespace pmu
