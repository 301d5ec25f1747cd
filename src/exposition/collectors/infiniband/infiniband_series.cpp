#include "exposition/collectors/infiniband/infiniband_series.h"

#include <algorithm>
#include <iterator>
#include <unordered_map>

#include "exposition/collectors/infiniband/labelled_ports.h"
#include "infiniband/values.h"

namespace pmu {
namespace {

constexpr Family kPortBytes{"pmu_infiniband_bytes_total", MetricType::kCounter,
                            "Bytes, from the driver's best counter, through wraps and resets."};
constexpr Family kHwCounter{"pmu_infiniband_hw_counter_total", MetricType::kCounter,
                            "A counter in the driver's hw_counters, under its file's name."};
constexpr Family kSaturated{"pmu_infiniband_counter_saturated", MetricType::kGauge,
                            "1 while a narrow counter is stuck at its maximum."};
constexpr Family kPortInfo{"pmu_infiniband_port_info", MetricType::kGauge,
                           "Where the port is and what it is called. Always 1."};
constexpr Family kUnreadDevice{"pmu_exporter_infiniband_device_unread", MetricType::kGauge,
                               "1 for a device that this scrape lacks, with the reason."};

void write_bytes(SeriesSink& sink, std::span<const LabelledPort> ports) {
  sink.begin(kPortBytes);
  for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
    const Labels which{{"direction", kDirections[direction]}};
    for (const auto& [labels, port] : ports) {
      if (const auto& total = port->traffic[direction].total) sink.sample(labels, which, *total);
    }
  }
}

void write_hw_counters(SeriesSink& sink, std::span<const OwnedAdapters> groups,
                       std::span<const LabelledPort> ports) {
  sink.begin(kHwCounter);
  std::unordered_map<std::string_view, Labels> by_file;
  const auto write = [&](const Labels& owner, const std::vector<HwCounter>& counters) {
    for (const auto& [file, value] : counters) {
      const auto [entry, is_new] = by_file.try_emplace(file);
      if (is_new) entry->second = {{"counter", file}};
      sink.sample(entry->second, owner, value);
    }
  };
  for (const auto& [owner, reading] : groups) {
    for (const auto& adapter : reading.adapters) {
      Labels labels = owner;
      labels.add("device", adapter->name);
      write(labels, adapter->hw);
    }
  }
  for (const auto& [labels, port] : ports) write(labels, port->hw);
}

void write_saturation(SeriesSink& sink, std::span<const LabelledPort> ports) {
  sink.begin(kSaturated);
  for (std::size_t i = 0; i < kStandardCounters.size(); ++i) {
    const Labels counter{{"counter", kStandardCounters[i].file}};
    for (const auto& [labels, port] : ports) {
      if (!port->standard[i]) continue;
      if (const auto stuck = is_saturated(kStandardCounters[i], *port->standard[i])) {
        sink.sample(counter, labels, std::uint64_t{*stuck});
      }
    }
  }
}

void write_port_info(SeriesSink& sink, const Labels& owner, const Adapter& adapter) {
  const std::string numa_node = adapter.numa_node ? std::to_string(*adapter.numa_node) : "";
  for (const Port& port : adapter.ports) {
    sink.sample({{"device", adapter.name},
                 {"link_layer", port.link_layer},
                 {"netdev", port.netdev},
                 {"node_guid", adapter.node_guid},
                 {"numa_node", numa_node},
                 {"pci", adapter.pci},
                 {"port", port.number},
                 {"port_guid", port.guid}},
                owner, 1.0);
  }
}

}  // namespace

void write_infiniband_series(SeriesSink& sink, std::span<const OwnedAdapters> groups) {
  std::vector<LabelledPort> ports;
  for (const auto& [owner, reading] : groups) {
    std::ranges::move(label_ports(reading.adapters, owner), std::back_inserter(ports));
  }
  write_bytes(sink, ports);
  write_hw_counters(sink, groups, ports);
  write_saturation(sink, ports);
  sink.begin(kPortInfo);
  for (const auto& [owner, reading] : groups) {
    for (const auto& adapter : reading.adapters) write_port_info(sink, owner, *adapter);
  }
  sink.begin(kUnreadDevice);
  for (const auto& [owner, reading] : groups) {
    for (const auto& [device, reason] : reading.unread) {
      sink.sample({{"device", device}, {"reason", reason}}, owner, 1.0);
    }
  }
}

}  // namespace pmu
