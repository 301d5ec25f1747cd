#include "exposition/collectors/infiniband/netdev_series.h"

#include "exposition/collectors/infiniband/labelled_ports.h"

namespace pmu {
namespace {

using enum NetdevKey::Kind;

constexpr Family kFrames{"pmu_infiniband_pause_frames_total", MetricType::kCounter,
                         "Ethernet pause frames that a RoCE port received or sent."};
constexpr Family kSeconds{"pmu_infiniband_pause_seconds_total", MetricType::kCounter,
                          "Time for which received or sent pause frames stopped traffic."};
constexpr Family kOther{"pmu_infiniband_netdev_counter_total", MetricType::kCounter,
                        "Discards, ECN marks, pause storms and PCIe stalls, by ethtool's name."};
constexpr Family kUnread{"pmu_exporter_infiniband_netdev_unread", MetricType::kGauge,
                         "1 for a RoCE port whose network device is not read, with the reason."};

struct LabelledLink {
  Labels labels;
  const NetdevReading* link;
};

void write_counters(SeriesSink& sink, const Family& family, NetdevKey::Kind kind,
                    std::span<const LabelledLink> links) {
  constexpr double kMicrosecondsInASecond = 1e6;
  sink.begin(family);
  for (const auto& [labels, link] : links) {
    for (const auto& [key, value] : link->counters) {
      if (key.kind != kind) continue;
      const Labels which = kind == kCounter
                               ? Labels{{"counter", key.name}}
                               : Labels{{"direction", key.direction}, {"priority", key.priority}};
      if (kind == kPauseMicroseconds) {
        sink.sample(labels, which, static_cast<double>(value) / kMicrosecondsInASecond);
      } else {
        sink.sample(labels, which, value);
      }
    }
  }
}

}  // namespace

void write_netdev_series(SeriesSink& sink,
                         std::span<const std::shared_ptr<const Adapter>> adapters) {
  std::vector<LabelledLink> links;
  for (const auto& [labels, port] : label_ports(adapters)) {
    for (const NetdevReading& link : port->links) {
      links.push_back({labels, &link});
      links.back().labels.add("bond_member", link.bond_member);
    }
  }
  write_counters(sink, kFrames, kPauseFrames, links);
  write_counters(sink, kSeconds, kPauseMicroseconds, links);
  write_counters(sink, kOther, kCounter, links);
  sink.begin(kUnread);
  for (const auto& [labels, link] : links) {
    if (!link->unread_reason.empty()) sink.sample(labels, {{"reason", link->unread_reason}}, 1.0);
  }
}

}  // namespace pmu
