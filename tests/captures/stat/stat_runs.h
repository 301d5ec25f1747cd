#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "support/process.h"

namespace pmu::test {

inline Arguments stat_with(const Arguments& arguments) {
  return Arguments{PMU_EXPORTER, "stat"} + arguments;
}

/// One for each target and interval.
inline std::vector<nlohmann::json> reports_in(const std::string& output) {
  std::vector<nlohmann::json> reports;
  for (const std::string_view line : split(output, '\n')) {
    if (line.starts_with('{')) reports.push_back(nlohmann::json::parse(line));
  }
  return reports;
}

/// The only one of a run that succeeded.
inline nlohmann::json report_of(const Outcome& outcome) {
  const auto reports = reports_in(outcome.out);
  if (outcome.status != 0 || reports.size() != 1)
    throw std::runtime_error{"stat printed:\n" + outcome.out + outcome.err};
  return reports.front();
}

inline double count_in(const nlohmann::json& report, const std::string& event) {
  return report.at("events").at(event);
}

}  // namespace pmu::test
