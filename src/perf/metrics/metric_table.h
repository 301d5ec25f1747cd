#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace pmu {

struct MetricDefinition {
  enum class Origin { kTable, kBuiltIn, kCustom };

  std::string name;
  /// In perf's grammar.
  std::string expr;
  Origin origin = Origin::kTable;
  std::string about;
  std::vector<std::string> groups;
  /// On a hybrid CPU, the PMU of the kind of core that it is for.
  std::string pmu;
  /// Its value is the formula's times this. Those that refer to it get the formula's.
  double scale = 1;
  std::string unit;
  /// What the kernel's tables call it, if that differs.
  std::string other_name;

  /// `cpu_core/tma_retiring`
  [[nodiscard]] std::string full_name() const { return pmu.empty() ? name : pmu + "/" + name; }
};

/// What a vendor's tables say of one CPU model's metrics.
struct MetricTable {
  std::vector<MetricDefinition> metrics;
  /// By an event's name in lower case. It may leave out Intel's, whose names tell.
  std::map<std::string, bool> is_uncore;
  /// What could not be read; empty if all could.
  std::string problem;
};

/// Empty for an event of which the table says nothing.
std::optional<bool> is_uncore_in_table(const std::map<std::string, bool>& is_uncore,
                                       std::string_view event);

/// Intel's formulas write `TSC` as if it were an event.
bool is_time_stamp_counter(std::string_view name);

/// From a directory laid out as intel/perfmon or as the kernel's pmu-events.
MetricTable read_metric_table(const std::string& directory, const std::string& cpuid);

/// One for each model that has metrics there.
std::vector<MetricTable> read_all_metric_tables(const std::string& directory);

}  // namespace pmu
