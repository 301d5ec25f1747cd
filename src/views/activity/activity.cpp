#include "views/activity/activity.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "views/activity/usages.h"

namespace pmu {
namespace {

using Rates = std::vector<std::optional<double>>;

bool names_a_workload(const std::string& kind) {
  return kind == "container" || kind == "job" || kind == "service" || kind == "vm";
}

bool is_workload(const Tally& tally, const std::string& id, const std::string& kind) {
  if (id == "/" || names_a_workload(kind)) return true;
  if (kind == "helper") return false;
  const auto below = tally.cgroups.lower_bound(id + "/");
  if (below != tally.cgroups.end() && below->first.starts_with(id + "/")) return false;
  for (std::size_t end = id.find('/', 1); end != std::string::npos; end = id.find('/', end + 1)) {
    const auto above = tally.cgroups.find(id.substr(0, end));
    if (above != tally.cgroups.end() && names_a_workload(above->second.kind)) return false;
  }
  return true;
}

/// `earlier` has each event's position in `before`.
Rates rates_of(const CgroupTally& before, const CgroupTally& after,
               const std::vector<std::size_t>& earlier, double seconds) {
  Rates rates(earlier.size());
  for (std::size_t event = 0; event < after.totals.size(); ++event) {
    if (earlier[event] >= before.totals.size()) continue;
    const auto& from = before.totals[earlier[event]];
    const auto& to = after.totals[event];
    if (from && to && *to >= *from) rates[event] = static_cast<double>(*to - *from) / seconds;
  }
  return rates;
}

std::vector<Figure> figures_of(const Tally& tally) {
  std::vector<Figure> figures = figures_for(tally.events, tally.metrics);
  for (Figure& figure : figures) {
    const auto* usage = std::ranges::find(kUsages, figure.key, &Usage::key);
    if (usage == kUsages.end()) continue;
    figure.title = usage->title;
    if (usage->is_level) figure.kind = Figure::Kind::kLevel;
  }
  // Whoever turns those collectors on wants to see them before the rates of events.
  std::stable_partition(figures.begin(), figures.end(), [](const Figure& figure) {
    return figure.kind != Figure::Kind::kRate ||
           std::ranges::count(kUsages, figure.key, &Usage::key) > 0;
  });
  return figures;
}

std::optional<double> level_of(const CgroupTally& cgroup, std::size_t event) {
  const auto level = event < cgroup.totals.size() ? cgroup.totals[event] : std::nullopt;
  return level ? std::optional{static_cast<double>(*level)} : std::nullopt;
}

}  // namespace

std::optional<std::size_t> Activity::find_figure(std::string_view name) const {
  auto found = std::ranges::find(figures, name, &Figure::key);
  if (found == figures.end()) {
    found = std::ranges::find_if(
        figures, [&](const Figure& figure) { return equal_ignoring_case(figure.title, name); });
  }
  if (found == figures.end()) return std::nullopt;
  return found - figures.begin();
}

Activity activity_between(const Tally& before, const Tally& after) {
  Activity activity{.interval = after.time - before.time,
                    .figures = figures_of(after),
                    .has_waits = after.has_waits};
  if (activity.has_waits) {
    activity.figures.push_back(
        {.key = std::string{kWaitKey}, .title = "WAIT", .kind = Figure::Kind::kNumber});
  }
  const double seconds = to_seconds(activity.interval);
  auto waits = waiting_between(before, after);
  std::vector<std::size_t> earlier;
  earlier.reserve(after.events.size());
  for (const std::string& event : after.events) {
    earlier.push_back(std::ranges::find(before.events, event) - before.events.begin());
  }
  for (const auto& [id, cgroup] : after.cgroups) {
    ActivityRow row{.id = id,
                    .name = cgroup.name,
                    .kind = cgroup.kind,
                    .is_workload = is_workload(after, id, cgroup.kind),
                    .measured = cgroup.measured};
    // A series may appear long after its counting began, so its first total is no growth.
    const auto then = before.cgroups.find(id);
    const bool comparable =
        then != before.cgroups.end() && before.process_start == after.process_start;
    const Rates rates = comparable && seconds > 0 ? rates_of(then->second, cgroup, earlier, seconds)
                                                  : Rates(earlier.size());
    for (const Figure& figure : activity.event_figures()) {
      row.values.push_back(figure.kind == Figure::Kind::kLevel ? level_of(cgroup, figure.event())
                                                               : figure.value(rates, 1));
    }
    if (activity.has_waits) row.values.emplace_back();
    if (const auto waiting = waits.find(id); waiting != waits.end()) {
      row.values.back() = waiting->second.total();
      row.waiting = std::move(waiting->second);
    }
    activity.rows.push_back(std::move(row));
  }
  return activity;
}

std::optional<std::size_t> RowChoice::sorted_figure(const Activity& activity) const {
  if (sort == "name" || activity.figures.empty()) return std::nullopt;
  return activity.find_figure(sort).value_or(0);
}

std::vector<const ActivityRow*> choose_rows(const Activity& activity, const RowChoice& choice) {
  const std::string filter = to_lower(choice.filter);
  const auto matches = [&](const std::string& text) {
    return filter.empty() || to_lower(text).find(filter) != std::string::npos;
  };
  std::vector<const ActivityRow*> rows;
  for (const ActivityRow& row : activity.rows) {
    if ((choice.all || row.is_workload) && (matches(row.name) || matches(row.id))) {
      rows.push_back(&row);
    }
  }
  const auto figure = choice.sorted_figure(activity);
  std::ranges::sort(rows, [&](const ActivityRow* left, const ActivityRow* right) {
    if (figure && left->values[*figure] != right->values[*figure]) {
      const auto& first = left->values[*figure];
      const auto& second = right->values[*figure];
      return first && second ? (*first > *second) != choice.reversed : first.has_value();
    }
    if (!figure && choice.reversed) std::swap(left, right);
    return std::tie(left->name, left->id) < std::tie(right->name, right->id);
  });
  return rows;
}

}  // namespace pmu
