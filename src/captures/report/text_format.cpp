#include <fmt/core.h>

#include <algorithm>

#include "base/display/text.h"
#include "captures/report/facts.h"
#include "captures/report/formats.h"
#include "captures/report/naming.h"
#include "captures/report/workloads.h"

namespace pmu {
namespace {

std::string heading_line(const SubjectSummary& subject) {
  std::string line = subject.name;
  if (subject.name != subject.subject.id && subject.subject.id != "/")
    line += fmt::format(" ({})", subject.subject.id);
  if (const auto ipc = subject.instructions_per_cycle()) line += fmt::format(", IPC {:.2f}", *ipc);
  return for_terminal(line);
}

std::string event_line(const SubjectSummary& subject, const EventSummary& event,
                       std::size_t width) {
  const ValueUnit unit = unit_of(subject.subject, event);
  std::string line = fmt::format("  {:{}}", for_terminal(event.event), width);
  if (event.samples > 0) {
    line += fmt::format(" {:>9} {:>7}", for_terminal(show_amount(event.total, unit)),
                        show_rate(event.mean_rate(), unit));
    for (const auto& shown : kShownPercentiles) {
      line += fmt::format(" {:>7}", show_rate(event.rates.percentile(shown.percent), unit));
    }
    line += ' ' + for_terminal(rate_unit(subject.subject, event));
  }
  const std::string caveat = caveat_of(subject, event);
  return line + (caveat.empty() ? "" : "  " + caveat) + '\n';
}

void write_wait_ranking(const CaptureSummary& summary, const Sink& out) {
  constexpr std::size_t kMostRanked = 10;
  std::size_t ranked = 0;
  for (const std::size_t place : rank_workloads(summary)) {
    const SubjectSummary& subject = summary.subjects[place];
    if (subject.waits.empty() || ranked == kMostRanked) continue;
    if (ranked++ == 0) {
      out(fmt::format("\nWaiting for a CPU\n  {:>9} {:>9}  workload\n", "waited", "caused"));
    }
    const auto total = [&](std::size_t series) {
      return show_time_span(static_cast<double>(subject.waits[series].total));
    };
    const std::string causes = describe_wait_causes(subject);
    out(fmt::format("  {:>9} {:>9}  {}{}\n", total(kAllWaits), total(kCausedWaits),
                    for_terminal(subject.name), causes.empty() ? "" : " (" + causes + ")"));
  }
}

}  // namespace

void write_text_summary(const CaptureSummary& summary, const Sink& out) {
  for (const CaptureFact& fact : facts_of(summary)) {
    out(fmt::format("{:9} {}\n", fact.topic, for_terminal(fact.text)));
  }
  write_wait_ranking(summary, out);
  std::size_t width = 5;
  for (const SubjectSummary& subject : summary.subjects) {
    for (const EventSummary* event : subject.shown()) width = std::max(width, event->event.size());
  }
  std::string columns = fmt::format("  {:{}} {:>9} {:>7}", "event", width, "total", "mean");
  for (const auto& shown : kShownPercentiles) columns += fmt::format(" {:>7}", shown.name);

  std::size_t idle = 0;
  for (const SubjectSummary& subject : summary.subjects) {
    if (subject.idle()) {
      ++idle;
      continue;
    }
    out(fmt::format("\n{}\n{}\n", heading_line(subject),
                    subject.shown().empty() ? "  nothing was measured" : columns));
    for (const EventSummary* event : subject.shown()) out(event_line(subject, *event, width));
    for (const MetricSummary& metric : subject.metrics) {
      out(for_terminal(fmt::format("  {} = {}", metric.name, metric.shown())) + '\n');
    }
  }
  if (idle > 0) out(fmt::format("\nIdle throughout, and not shown: {}\n", idle));
}

}  // namespace pmu
