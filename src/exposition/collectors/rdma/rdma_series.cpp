#include "exposition/collectors/rdma/rdma_series.h"

#include <algorithm>
#include <array>

#include "exposition/collectors/cgroup_labels.h"

namespace pmu {
namespace {

constexpr Family kRdmaObjects{"pmu_rdma_objects", MetricType::kGauge,
                              "Queue pairs, completion queues and memory regions on a device."};
constexpr Family kRdmaRegistered{"pmu_rdma_registered_bytes", MetricType::kGauge,
                                 "The lengths of the memory regions on a device."};
constexpr Family kRdmaCounter{"pmu_rdma_counter_total", MetricType::kCounter,
                              "A counter of the per-process counter sets, by the driver's name."};

bool is_rdma_label(std::string_view label) {
  constexpr auto kLabels = std::to_array<std::string_view>(
      {"counter", "device", "direction", "link_layer", "netdev", "node_guid", "numa_node", "pci",
       "port", "port_guid", "reason", "type"});
  return std::ranges::find(kLabels, label) != kLabels.end();
}

void for_each_device(std::span<const LabelledUsage> cgroups, const auto& write) {
  for (const auto& [labels, devices] : cgroups) {
    for (const auto& [device, usage] : devices) write(labels, device, usage);
  }
}

}  // namespace

Labels render_rdma_owner(const std::string& path, const Identity& identity) {
  return render_cgroup_labels(path, identity, is_rdma_label);
}

void write_rdma_series(SeriesSink& sink, std::span<const LabelledUsage> cgroups) {
  sink.begin(kRdmaObjects);
  for_each_device(cgroups,
                  [&](const Labels& owner, std::string_view device, const DeviceUsage& usage) {
                    if (!usage.objects) return;
                    for (std::size_t type = 0; type < kRdmaObjectTypes.size(); ++type) {
                      sink.sample(owner, {{"device", device}, {"type", kRdmaObjectTypes[type]}},
                                  usage.objects->counts[type]);
                    }
                  });
  sink.begin(kRdmaRegistered);
  for_each_device(cgroups,
                  [&](const Labels& owner, std::string_view device, const DeviceUsage& usage) {
                    if (usage.objects)
                      sink.sample(owner, {{"device", device}}, usage.objects->registered_bytes);
                  });
  sink.begin(kRdmaCounter);
  for_each_device(
      cgroups, [&](const Labels& owner, std::string_view device, const DeviceUsage& usage) {
        for (const auto& [number, totals] : usage.counters) {
          const std::string port = std::to_string(number);
          for (const auto& [counter, total] : totals) {
            sink.sample(owner, {{"counter", counter}, {"device", device}, {"port", port}}, total);
          }
        }
      });
}

}  // namespace pmu
