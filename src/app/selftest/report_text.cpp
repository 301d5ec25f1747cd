#include "app/selftest/report_text.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/display/text.h"
#include "base/text.h"

namespace pmu::selftest {
namespace {

using Row = std::array<std::string, 9>;

std::string figure(std::optional<double> value) {
  if (!value) return "-";
  return std::abs(*value) < 1 ? fmt::format("{:.2g}", *value) : with_si_prefix(*value);
}

Row row_of(const Check& check) {
  return {check.profile,
          check.event,
          check.workload.empty() ? "-" : check.workload,
          figure(check.expected),
          figure(check.measured),
          check.lowest ? figure(check.lowest) + " to " + figure(check.highest) : "-",
          check.ratio ? fmt::format("{:.2f}", *check.ratio) : "-",
          std::string{name_of(check.verdict)},
          check.why.reason};
}

std::string table_of(std::span<const Check> checks) {
  std::vector<Row> rows{{"PROFILE", "EVENT", "WORKLOAD", "EXPECTED", "MEASURED", "ALLOWED", "RATIO",
                         "VERDICT", "REASON"}};
  for (const Check& check : checks) rows.push_back(row_of(check));
  std::vector<std::string> lines(rows.size());
  for (std::size_t column = 0; column < rows[0].size(); ++column) {
    std::size_t width = 0;
    for (const Row& row : rows) width = std::max(width, row[column].size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      lines[i] += fmt::format("{:{}}  ", rows[i][column], width);
    }
  }
  std::string table;
  for (const std::string& line : lines) table.append(trim(line)).append("\n");
  return table;
}

/// Each reason once, however many checks share it.
std::string reasons_of(std::span<const Check> checks) {
  std::vector<Why> said;
  std::string text;
  for (const Check& check : checks) {
    if (check.verdict == Verdict::kPass || std::ranges::count(said, check.why) > 0) continue;
    said.push_back(check.why);
    text += fmt::format("{}: {}\n", check.why.reason, check.why.detail);
  }
  return text.empty() ? text : text + '\n';
}

std::string summary_of(std::span<const Check> checks) {
  const std::size_t passed = count_of(Verdict::kPass, checks);
  const std::size_t failed = count_of(Verdict::kFail, checks);
  std::string text = fmt::format("{} passed, {} failed, {} skipped.", passed, failed,
                                 count_of(Verdict::kSkipped, checks));
  if (failed > 0) {
    text += " Do not rely on the labels that failed. To report them, add --save=DIR.";
  } else if (passed == 0) {
    text += " Nothing could be checked.";
  }
  return text + '\n';
}

}  // namespace

std::string format_text(const Report& report, std::span<const Check> checks) {
  const Host& host = report.host;
  std::string text = fmt::format("CPU {} ({}), Linux {}", host.cpu, host.cpuid, host.kernel);
  if (report.engine) text += fmt::format(", engine {}", *report.engine);
  text += "\n\n" + table_of(checks) + '\n' + reasons_of(checks);
  if (const auto& cost = report.read_cost) {
    text += fmt::format("One read of the group [{}] takes {:.0f} ns.\n",
                        fmt::join(cost->events, ", "), cost->nanoseconds);
  }
  return text + summary_of(checks);
}

}  // namespace pmu::selftest
