#include <fmt/core.h>

#include <algorithm>

#include "base/display/text.h"
#include "captures/report/naming.h"
#include "captures/stat/stat_report.h"
#include "perf/events/units.h"

namespace pmu {
namespace {

std::string with_thousands(std::string number) {
  for (std::size_t end = std::min(number.find('.'), number.size()); end > 3; end -= 3) {
    number.insert(end - 3, ",");
  }
  return number;
}

/// The count and its unit.
std::string stat_amount(const StatLine& line) {
  std::string amount;
  std::string unit;
  if (!line.total.count) {
    const Reason reason = line.problem.value_or(Error{}).reason;
    const bool lacking = reason == Reason::kNoPmu || reason == Reason::kNotSupported;
    amount = lacking ? "<not supported>" : "<not counted>";
  } else if (line.unit.name.empty()) {
    amount = with_thousands(fmt::format("{}", *line.total.count));
  } else {
    const bool is_time = line.unit.name == kSecondsUnit;
    const double scaled = static_cast<double>(*line.total.count) * line.unit.scale;
    amount = with_thousands(fmt::format("{:.2f}", is_time ? scaled * 1000 : scaled));
    unit = is_time ? "msec" : for_terminal(line.unit.name);
  }
  return fmt::format("{:>18} {:6}", amount, unit);
}

std::string stat_comment(const StatFigure& figure) {
  if (figure.is_share) return fmt::format("# {:8.2f}% {}", figure.value * 100, figure.name);
  return fmt::format("# {:9.3f} {}{}{}", figure.value, for_terminal(figure.unit),
                     figure.unit.empty() ? "" : " ", for_terminal(figure.name));
}

std::vector<std::string> comments_beside(const std::string& event, const StatReport& report) {
  std::vector<std::string> comments;
  for (const StatFigure& metric : report.metrics) {
    if (metric.beside == event) comments.push_back(stat_comment(metric));
  }
  for (const StatFigure& ratio : report.ratios) {
    const bool is_asked_for = std::ranges::count(report.metrics, ratio.name, &StatFigure::name) > 0;
    if (ratio.beside == event && !is_asked_for) comments.push_back(stat_comment(ratio));
  }
  return comments;
}

std::string rate_comment(const StatLine& line, const TargetTotals& target) {
  const double rate = static_cast<double>(line.total.count.value_or(0)) / target.seconds;
  return fmt::format("# {:>9} {}", show_rate(rate, line.unit),
                     for_terminal(rate_unit(target.subject, {.event = line.total.event})));
}

std::string stat_rows(const StatReport& report, const std::string& prefix,
                      const std::string& suffix) {
  std::size_t width = 24;
  for (const StatLine& line : report.lines) width = std::max(width, line.total.event.size() + 2);
  std::string text;
  const auto add_row = [&](const std::string& amount, const std::string& event,
                           const std::string& comment, const std::string& share) {
    std::string row = fmt::format("{}{:25} {:{}} {:28} {:9} {}", prefix, amount, event, width,
                                  comment, share, suffix);
    text += row.erase(row.find_last_not_of(' ') + 1) + '\n';
  };
  for (const StatLine& line : report.lines) {
    std::vector<std::string> comments = comments_beside(line.total.event, report);
    if (line.problem) comments.push_back(fmt::format("# {}", name_of(line.problem->reason)));
    if (comments.empty()) comments.push_back(rate_comment(line, report.target));
    const double percent = line.total.share() * 100;
    add_row(stat_amount(line), for_terminal(line.total.event) + (line.user_space_only ? ":u" : ""),
            comments.front(),
            line.total.count && percent < 99.995 ? fmt::format("({:.2f}%)", percent) : "");
    for (const std::string& comment : std::span{comments}.subspan(1)) add_row("", "", comment, "");
  }
  for (const std::string& comment : comments_beside("", report)) add_row("", "", comment, "");
  for (const auto& [name, problem] : report.absent_metrics) {
    add_row(stat_amount({.problem = problem}), for_terminal(name),
            fmt::format("# {}", name_of(problem.reason)), "");
  }
  return text;
}

}  // namespace

std::string stat_text(const StatReport& report) {
  const TargetTotals& target = report.target;
  const std::string name = for_terminal(target.name);
  if (report.time)
    return stat_rows(report, fmt::format("{:14.6f}", *report.time),
                     target.is_command() ? "" : name);
  std::string text =
      fmt::format("\n Performance counter stats for '{}':\n\n{}\n{:18.9f} seconds time elapsed\n",
                  name, stat_rows(report, "", ""), target.seconds);
  if (const auto& cpu = report.cpu_seconds)
    text += fmt::format("\n{:18.9f} seconds user\n{:18.9f} seconds sys\n", cpu->user, cpu->system);
  return text + '\n';
}

std::string stat_interval_heading() {
  return fmt::format("#{:>13}{:>18} {:6} events\n", "time", "counts", "unit");
}

}  // namespace pmu
