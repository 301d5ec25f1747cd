#pragma once

#include <map>
#include <set>

#include "perf/expression/formula.h"
#include "perf/metrics/metric_table.h"
#include "perf/metrics/settings.h"

namespace pmu {

struct ChosenMetric {
  /// Null for a name that is not known.
  const MetricDefinition* definition = nullptr;
  std::string name;
  /// Set if the config names only this group of it.
  std::string group;
};

/// A formula with the metrics that it refers to written out.
struct WrittenOut {
  Formula formula;
  /// The names that no vendor wrote. They may be labels of the config's events, or of a profile's.
  std::set<std::string> labels;
  bool uses_tables = false;
};

/// The metrics that one CPU model has: the config's, the built-in ones and the vendor's, of which
/// the first with a name is the one meant. Names are in any letter case.
class MetricLibrary {
 public:
  MetricLibrary(std::span<const CustomMetric> custom, MetricTable table);
  MetricLibrary(const MetricLibrary&) = delete;
  MetricLibrary& operator=(const MetricLibrary&) = delete;

  /// What the names stand for, and then the custom metrics; each once.
  [[nodiscard]] std::vector<ChosenMetric> choose(std::span<const std::string> names) const;
  /// Those whose names no other has taken.
  [[nodiscard]] std::vector<const MetricDefinition*> all() const;
  [[nodiscard]] std::vector<const MetricDefinition*> members_of(std::string_view group) const;
  [[nodiscard]] Error unknown(const std::string& name) const;

  /// The error has a cause and a remedy, but no `what`.
  Result<WrittenOut> write_out(const MetricDefinition& metric);

  [[nodiscard]] const std::map<std::string, bool>& is_uncore() const { return is_uncore_; }
  [[nodiscard]] const std::string& problem() const { return problem_; }

 private:
  /// More than one on a hybrid CPU.
  [[nodiscard]] std::vector<const MetricDefinition*> named(std::string_view name) const;
  [[nodiscard]] Result<const MetricDefinition*> referred_to(const MetricDefinition& from,
                                                            const std::string& name) const;
  Result<WrittenOut> write_out_anew(const MetricDefinition& metric);

  std::vector<MetricDefinition> metrics_;
  std::multimap<std::string, const MetricDefinition*> by_name_;
  std::map<std::string, bool> is_uncore_;
  std::string problem_;
  std::map<const MetricDefinition*, Result<WrittenOut>> written_;
  std::size_t custom_steps_ = 0;
  /// Those being written out, each of which refers to the next.
  std::vector<const MetricDefinition*> open_;
};

}  // namespace pmu
