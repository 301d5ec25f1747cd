#pragma once

#include <string>
#include <vector>

namespace pmu {

struct CustomMetric {
  std::string name;
  std::string expr;
};

struct MetricSettings {
  /// Metrics and groups. Whether a host has them is not the config's question.
  std::vector<std::string> names;
  std::vector<CustomMetric> custom;

  [[nodiscard]] bool empty() const { return names.empty() && custom.empty(); }
};

}  // namespace pmu
