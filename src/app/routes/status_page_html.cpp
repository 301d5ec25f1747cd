#include "app/routes/status_page_html.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "app/routes/status_page_parts.h"
#include "app/routes/status_page_style.h"
#include "app/routes/status_page_waits.h"
#include "base/display/text.h"
#include "base/version.h"
#include "captures/file/host.h"

namespace pmu {
namespace {

constexpr std::size_t kBusiestRows = 15;
constexpr std::size_t kBusiestFigures = 7;

std::string html_document(std::string_view more_head, std::string_view main,
                          const std::string& telemetry_path) {
  // Links are relative, so that they work behind a proxy that adds a prefix.
  return fmt::format(R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">{0}
<link rel="icon" href="data:,"><title>{5} · pmu-exporter</title><style>{1}</style></head>
<body><header><h1>pmu-exporter on {5}</h1><small>{2}</small>
<nav><a href=".{3}">Metrics</a><a href="./-/ready">Readiness</a></nav></header>
<main>{4}</main></body></html>
)",
                     more_head, status_page_style(), for_html(version()), for_html(telemetry_path),
                     main, for_html(host_name()));
}

std::string html_chip(std::string_view name) {
  return fmt::format("<code>{}</code> ", for_html(name));
}

std::string html_tile(std::string_view title, std::string_view value, std::string_view tone = "") {
  return fmt::format(R"(<div><small>{}</small><b class="{}">{}</b></div>)", title, tone, value);
}

std::string html_tiles(const Snapshot& snapshot) {
  const std::size_t counted = std::ranges::count_if(
      snapshot.events, [](const EventStatus& event) { return !event.problem; });
  std::string tiles =
      html_tile("Events counted", fmt::format("{} of {}", counted, snapshot.events.size()),
                counted == snapshot.events.size() ? "good" : "warn");
  tiles += html_tile("Cgroups counted",
                     snapshot.cgroups ? std::to_string(snapshot.cgroups->counted) : "none");
  tiles += html_tile("Engine", snapshot.engine.empty() ? "none" : for_html(snapshot.engine));
  tiles += snapshot.last_reload_successful ? html_tile("Config", "valid", "good")
                                           : html_tile("Config", "not reloaded", "warn");
  return fmt::format(R"(<h2>Exporter</h2><div class="tiles">{}</div>)", tiles);
}

const char* remedy_for_dropped(Reason reason) {
  if (reason == Reason::kCgroupsMax) return "raise cgroups.max, or select fewer cgroups";
  if (reason == Reason::kTooDeep) return "raise cgroups.max_depth or cgroups.max_path_bytes";
  return "see the log, or run `pmu-exporter check`";
}

std::string html_dropped(Reason reason, std::size_t cgroups) {
  return html_problem(
      fmt::format("{} {}", cgroups, cgroups == 1 ? "cgroup" : "cgroups"), name_of(reason),
      "no series of their own; their work shows in a counted ancestor", remedy_for_dropped(reason));
}

std::string html_not_counted(const StatusFacts& status) {
  const Snapshot& snapshot = *status.snapshot;
  std::map<std::tuple<std::string_view, std::string, std::string>, std::string> by_cause;
  for (const EventStatus& event : snapshot.events) {
    if (!event.problem) continue;
    by_cause[{name_of(event.problem->reason), event.problem->cause, event.problem->remedy}] +=
        html_chip(event.label);
  }
  std::string html;
  if (!snapshot.last_reload_successful) {
    html += html_problem("The changed config file", "invalid", "an earlier config is still running",
                         "see the log, or run `pmu-exporter check --offline` on the file");
  }
  for (const auto& [why, events] : by_cause) {
    html += html_problem(events, std::get<0>(why), std::get<1>(why), std::get<2>(why));
  }
  if (snapshot.cgroups) {
    for (const auto& [reason, cgroups] : snapshot.cgroups->dropped) {
      if (cgroups > 0) html += html_dropped(reason, cgroups);
    }
  }
  if (status.ports_readable == false) {
    html += html_problem("InfiniBand", "failed", "the adapters could not be read", "see the log");
  }
  return html.empty() ? "" : "<h2>Not counted</h2>\n" + html;
}

std::string html_counted(const StatusFacts& status) {
  std::string core;
  std::string uncore;
  for (const EventStatus& event : status.snapshot->events) {
    if (!event.problem) (event.scope == Scope::kCore ? core : uncore) += html_chip(event.label);
  }
  std::string ports;
  for (const std::string& port : status.ports) ports += html_chip(port);
  const auto entry = [](std::string_view title, const std::string& chips, std::string_view none) {
    return fmt::format("<dt>{}</dt><dd>{}</dd>", title,
                       chips.empty() ? fmt::format("<small>{}</small>", none) : chips);
  };
  return fmt::format(
      "<h2>Counted</h2>\n<div class=\"card\"><dl>{}{}{}</dl></div>\n",
      entry("Per cgroup", core, "No events"), entry("Per socket", uncore, "No events"),
      entry("InfiniBand", ports, status.ports_readable ? "No ports" : "Switched off"));
}

/// The first figure has a bar, which is full at `highest`.
std::string html_row(const ActivityRow& row, std::span<const Figure> figures, double highest) {
  std::string html = "<tr><td>" + html_name(row);
  if (row.measured < 1) {
    html += fmt::format(R"(<small class="warn">estimated from {:.0f}% of its time</small>)",
                        std::floor(row.measured * 100));
  }
  for (std::size_t i = 0; i < figures.size(); ++i) {
    html += "</td><td>";
    if (i == 0 && row.values[0] && highest > 0) html += html_bar(*row.values[0] / highest);
    html += figures[i].show(row.values[i]);
  }
  return html + "</td></tr>\n";
}

std::string html_busiest(const StatusFacts& status) {
  const Activity& activity = status.activity;
  const auto rows = choose_rows(activity, {});
  const auto all_figures = activity.event_figures();
  if (rows.empty() || all_figures.empty()) return {};
  const auto figures = all_figures.first(std::min(all_figures.size(), kBusiestFigures));
  std::string html = R"(<h2>Busiest cgroups</h2><div class="card"><table><tr><th>NAME</th>)";
  for (const Figure& figure : figures) html += "<th>" + for_html(figure.title) + "</th>";
  html += "</tr>\n";
  const std::size_t shown = std::min(rows.size(), kBusiestRows);
  for (const ActivityRow* row : std::span{rows}.first(shown)) {
    html += html_row(*row, figures, rows[0]->values[0].value_or(0));
  }
  return html + fmt::format(
                    "</table></div><p><small>{} of {} cgroups, over {:.1f} s up to {:%F %T} UTC. "
                    "For a live table, run <code>pmu-exporter top</code>.</small></p>\n",
                    shown, activity.rows.size(), to_seconds(activity.interval),
                    fmt::gmtime(std::chrono::system_clock::to_time_t(status.time)));
}

}  // namespace

std::string status_page(const StatusFacts& status, const std::string& telemetry_path) {
  return html_document("",
                       html_waits(status.snapshot->waits, status.activity) +
                           html_tiles(*status.snapshot) + html_not_counted(status) +
                           html_counted(status) + html_busiest(status),
                       telemetry_path);
}

std::string waiting_page(std::string_view why, const std::string& telemetry_path) {
  return html_document(R"(<meta http-equiv="refresh" content="1">)",
                       fmt::format("<p>{}</p>", for_html(why)), telemetry_path);
}

}  // namespace pmu
