#pragma once

#include <memory>
#include <span>
#include <vector>

#include "exposition/series/labels.h"
#include "infiniband/adapter.h"

namespace pmu {

struct LabelledPort {
  Labels labels;
  const Port* port;
};

inline std::vector<LabelledPort> label_ports(
    std::span<const std::shared_ptr<const Adapter>> adapters, const Labels& owner = {}) {
  std::vector<LabelledPort> ports;
  for (const auto& adapter : adapters) {
    for (const Port& port : adapter->ports) {
      ports.push_back({owner, &port});
      ports.back().labels.add("device", adapter->name);
      ports.back().labels.add("port", port.number);
    }
  }
  return ports;
}

}  // namespace pmu
