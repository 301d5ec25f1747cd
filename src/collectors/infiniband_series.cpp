#include "collectors/infiniband_series.h"

namespace pmu {
namespace {

constexpr Family kInfo{"node_infiniband_info", MetricType::kGauge,
                       "The adapter's identity, in labels. Always 1."};
constexpr Family kState{"node_infiniband_state_id", MetricType::kGauge,
                        "Port state: 1 down, 2 init, 3 armed, 4 active, 5 active deferred."};
constexpr Family kPhysicalState{"node_infiniband_physical_state_id", MetricType::kGauge,
                                "Physical state: 1 sleep, 2 polling, 3 disabled, 4 training, "
                                "5 link up, 6 error recovery, 7 test."};
constexpr Family kRate{"node_infiniband_rate_bytes_per_second", MetricType::kGauge,
                       "The link's rate."};

struct LabelledPort {
  Labels labels;
  const Port* port;
};

}  // namespace

void write_infiniband_series(TextWriter& writer, std::span<const Adapter> adapters) {
  std::vector<LabelledPort> ports;
  writer.begin(kInfo);
  for (const Adapter& adapter : adapters) {
    writer.sample({{"board_id", adapter.board_id},
                   {"device", adapter.name},
                   {"firmware_version", adapter.firmware_version},
                   {"hca_type", adapter.hca_type}},
                  {}, 1.0);
    for (const Port& port : adapter.ports) {
      ports.push_back({{{"device", adapter.name}, {"port", port.number}}, &port});
    }
  }

  const auto write_gauge = [&](const Family& family, auto field) {
    writer.begin(family);
    for (const auto& [labels, port] : ports) {
      if (const auto& value = port->*field) writer.sample(labels, {}, *value);
    }
  };
  write_gauge(kState, &Port::state);
  write_gauge(kPhysicalState, &Port::physical_state);
  write_gauge(kRate, &Port::rate_bytes_per_second);

  for (std::size_t i = 0; i < kPortCounters.size(); ++i) {
    const PortCounter& counter = kPortCounters[i];
    writer.begin({std::string{"node_infiniband_"}.append(counter.metric), MetricType::kCounter,
                  counter.help});
    for (const auto& [labels, port] : ports) {
      const auto& value = port->counters[i];
      if (!value) continue;
      if (*value <= UINT64_MAX / counter.factor) {
        writer.sample(labels, {}, *value * counter.factor);
      } else {
        writer.sample(labels, {}, static_cast<double>(*value) * counter.factor);
      }
    }
  }
}

}  // namespace pmu
