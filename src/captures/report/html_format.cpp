#include <fmt/core.h>

#include <algorithm>

#include "base/display/text.h"
#include "captures/report/facts.h"
#include "captures/report/formats.h"
#include "captures/report/html_style.h"
#include "captures/report/naming.h"
#include "captures/report/overlay.h"

namespace pmu {
namespace {

/// Of each source. More would make the page slow to open.
constexpr std::size_t kMostPlotted = 40;

struct Panel {
  std::vector<const EventSummary*> rows;
  /// For each row.
  std::vector<Plot> rates;
  std::optional<Plot> ipc;
};

/// By the subject's place.
using Panels = std::map<std::size_t, Panel>;

Panels choose_panels(const CaptureSummary& summary, const Overlay& overlay) {
  Panels panels;
  std::map<SampleSource, std::size_t> chosen;
  const Plot empty(summary.begin_ns, summary.end_ns);
  for (std::size_t place = 0; place < summary.subjects.size(); ++place) {
    const SubjectSummary& subject = summary.subjects[place];
    // A starved workload is far from the busiest.
    const bool overlaid = std::ranges::count(overlay.workloads(), place) > 0;
    if (subject.idle() || (++chosen[subject.subject.source] > kMostPlotted && !overlaid)) continue;
    panels[place].rows = subject.shown();
    panels[place].rates.assign(panels[place].rows.size(), empty);
    if (subject.instructions_per_cycle()) panels[place].ipc = empty;
  }
  return panels;
}

void plot_sample(const Sample& sample, const SubjectSummary& subject, Panel& panel) {
  const std::int64_t start = sample.begin_ns();
  for (std::size_t index = 0; index < panel.rows.size(); ++index) {
    if (const auto value = panel.rows[index]->value_in(sample)) {
      panel.rates[index].add(start, sample.time_ns, rate_of(*value, sample));
    }
  }
  if (!panel.ipc || !subject.ipc) return;
  std::vector<std::optional<double>> counts(subject.events.size());
  for (const auto& [name, position] : subject.ipc->inputs) {
    if (const auto count = sample.value_of(subject.events[position].event))
      counts[position] = static_cast<double>(*count);
  }
  if (const auto ipc = subject.ipc->value(counts, seconds_of(sample))) {
    const double cycles = *counts[subject.ipc->inputs.back().second];
    panel.ipc->add(start, sample.time_ns, *ipc, cycles / seconds_of(sample));
  }
}

/// Or else a quiet cgroup's smallest spike would stand as high as a busy one's.
void share_scales(Panels& panels) {
  std::map<std::string_view, std::vector<Plot*>> by_event;
  for (auto& [place, panel] : panels) {
    for (std::size_t index = 0; index < panel.rows.size(); ++index) {
      by_event[panel.rows[index]->event].push_back(&panel.rates[index]);
    }
  }
  for (const auto& [event, plots] : by_event) {
    const double top = std::ranges::max(plots, {}, &Plot::top)->top();
    for (Plot* plot : plots) plot->raise_top(top);
  }
}

class Page {
 public:
  Page(const CaptureSummary& summary, const Sink& out)
      : summary_(summary), out_(out), axis_(summary) {}

  void write(const Overlay& overlay, const Panels& panels) const {
    write_heading();
    overlay.write(axis_, out_);
    write_guide(panels);
    for (const auto& [place, panel] : panels) write_panel(place, panel);
    out_("</body>\n</html>\n");
  }

 private:
  void write_heading() const {
    const std::string& host = summary_.header.host.name;
    out_(fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title>
<style>{1}</style>
</head>
<body>
<h1>{0}</h1>
)",
                     for_html(host.empty() ? "Capture" : "Capture on " + host), kReportStyle));
    for (const std::string& fault : faults_of(summary_)) {
      out_(fmt::format("<p class=\"fault\">{}.</p>\n", for_html(fault)));
    }
    out_("<section><dl>\n");
    for (const CaptureFact& fact : facts_of(summary_)) {
      out_(fmt::format("<dt>{}</dt><dd>{}</dd>\n", fact.topic, for_html(fact.text)));
    }
    out_("</dl></section>\n");
  }

  void write_guide(const Panels& panels) const {
    if (panels.size() > 2) {
      out_("<nav>");
      for (const auto& panel : panels) {
        out_(fmt::format("<a href=\"#s{}\">{}</a>\n", panel.first,
                         for_html(summary_.subjects[panel.first].name)));
      }
      out_("</nav>\n");
    }
    const auto idle =
        static_cast<std::size_t>(std::ranges::count_if(summary_.subjects, &SubjectSummary::idle));
    out_(R"(<p class="note">)");
    out_(panels.empty() ? "There is nothing to plot."
                        : R"(The plots of one event share a scale, from 0 to the highest max.)"
                          R"(<i class="mean"></i>mean)"
                          R"(<i class="peak"></i>highest sample<i class="gap"></i>no value.)");
    if (idle > 0) out_(fmt::format(" Idle throughout, and not shown: {}.", idle));
    if (const std::size_t more = summary_.subjects.size() - idle - panels.size(); more > 0) {
      out_(fmt::format(" Less busy, and not shown: {}; choose them with --match.", more));
    }
    out_("</p>\n");
  }

  void write_panel(std::size_t place, const Panel& panel) const {
    const SubjectSummary& subject = summary_.subjects[place];
    std::string details(name_of(subject.subject.source));
    if (subject.name != subject.subject.id) details += " · " + subject.subject.id;
    for (const auto& [name, value] : subject.subject.labels) {
      details += fmt::format(" · {}={}", name, value);
    }
    out_(fmt::format("<section id=\"s{}\"><h2>{}</h2><small>{}</small>\n", place,
                     for_html(subject.name), for_html(details)));
    out_(R"(<table><thead><tr><th class="event">event</th><th class="number total">total</th>)"
         R"(<th class="number">mean</th>)");
    for (const auto& shown : kShownPercentiles) {
      out_(fmt::format(R"(<th class="number">{}</th>)", shown.name));
    }
    out_(fmt::format("<th class=\"plot\"><svg>{}</svg></th></tr></thead><tbody>\n", axis_.labels));
    for (std::size_t index = 0; index < panel.rows.size(); ++index) {
      write_row(subject, *panel.rows[index], panel.rates[index]);
    }
    if (panel.ipc) {
      out_(fmt::format(R"(<tr><th>IPC<small>instructions per cycle</small></th><td></td><td>{:.2f})"
                       R"(</td><td colspan="{}">{:.2f}</td>{}</tr>)",
                       subject.instructions_per_cycle().value_or(0), kShownPercentiles.size(),
                       panel.ipc->top(), plot_cell(*panel.ipc, "IPC")));
    }
    for (const MetricSummary& metric : subject.metrics) {
      out_(fmt::format(
          R"(<tr><th>{}<small>metric</small></th><td>{}</td><td colspan="{}"></td></tr>)",
          for_html(metric.name), for_html(metric.shown()), kShownPercentiles.size() + 2));
    }
    out_("</tbody></table></section>\n");
  }

  void write_row(const SubjectSummary& subject, const EventSummary& event, const Plot& plot) const {
    const ValueUnit unit = unit_of(subject.subject, event);
    out_(fmt::format(R"(<tr><th>{}<small>{}</small><small class="caveat">{}</small></th>)",
                     for_html(event.event),
                     unit.name.empty() ? "per second" : for_html(rate_unit(subject.subject, event)),
                     caveat_of(subject, event)));
    if (event.samples == 0) {
      out_(fmt::format(R"(<td colspan="{}"></td>)", kShownPercentiles.size() + 2));
    } else {
      out_(fmt::format("<td>{}</td><td>{}</td>", for_html(show_amount(event.total, unit)),
                       for_html(show_rate(event.mean_rate(), unit))));
      for (const auto& shown : kShownPercentiles) {
        out_(fmt::format("<td>{}</td>",
                         for_html(show_rate(event.rates.percentile(shown.percent), unit))));
      }
    }
    out_(plot_cell(plot, event.event) + "</tr>\n");
  }

  [[nodiscard]] std::string plot_cell(const Plot& plot, const std::string& name) const {
    return fmt::format(
        R"(<td class="plot"><svg viewBox="0 0 {} {}" preserveAspectRatio="none" role="img" )"
        R"(aria-label="{} over time"><path class="gap" d="{}"/>{}<path class="peak" d="{}"/>)"
        R"(<path class="mean" d="{}"/></svg></td>)",
        Plot::kColumns, Plot::kHeight, for_html(name), plot.gaps(), axis_.grid, plot.peaks(),
        plot.means());
  }

  const CaptureSummary& summary_;
  const Sink& out_;
  TimeAxis axis_;
};

}  // namespace

Result<> write_html_report(const ReportInput& input, const CaptureSummary& summary,
                           const Sink& out) {
  Overlay overlay(summary);
  Panels panels = choose_panels(summary, overlay);
  const auto plot = [&](const Sample& sample) {
    const auto place = summary.place_of(sample);
    if (!place) return;
    overlay.add(*place, sample);
    const auto panel = panels.find(*place);
    if (panel != panels.end()) plot_sample(sample, summary.subjects[*place], panel->second);
  };
  PMU_TRY(input.read({.sample = plot}));
  share_scales(panels);
  Page(summary, out).write(overlay, panels);
  return {};
}

}  // namespace pmu
