#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/scrape.h"

namespace pmu::test {

/// Samples at chosen times, in seconds from an arbitrary start.
class History {
 public:
  void add(const Series& series, int second);
  /// Adds a scrape as Prometheus stores it: with the target's labels, and `up`.
  void add(const Scrape& scrape, const LabelMap& target, int second);

  [[nodiscard]] std::string open_metrics() const;
  [[nodiscard]] int end() const { return end_; }

 private:
  std::map<std::string, std::map<int, double>> samples_;
  int end_ = 0;
};

/// A real Prometheus that holds a history, and has no recording rules.
class BackfilledPrometheus {
 public:
  explicit BackfilledPrometheus(const History& history);

  /// At the history's end. These throw if Prometheus refuses the query.
  [[nodiscard]] std::vector<Series> instant(const std::string& query) const;
  /// Over the whole history. A line's value is its last, or NaN if it stops early or was ever
  /// not finite.
  [[nodiscard]] std::vector<Series> range(const std::string& query) const;
  [[nodiscard]] std::vector<std::string> label_values(const std::string& selector,
                                                      const std::string& label) const;

 private:
  TempTree files_;
  std::optional<Program> program_;
  int port_ = 0;
  int end_;
};

}  // namespace pmu::test
