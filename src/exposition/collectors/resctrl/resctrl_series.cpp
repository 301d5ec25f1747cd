#include "exposition/collectors/resctrl/resctrl_series.h"

#include "exposition/collectors/cgroup_labels.h"
#include "exposition/collectors/measurements.h"

namespace pmu {
namespace {

/// For each of `resctrl::kEventNames`. The totals are gauges because cAdvisor's are.
constexpr auto kResctrlFamilies = std::to_array<Family>({
    {"container_llc_occupancy_bytes", MetricType::kGauge,
     "How much of this L3 cache the workload's data fills."},
    {"container_memory_bandwidth_bytes", MetricType::kGauge,
     "Running total of the workload's bytes between this L3 cache and all memory. Take its rate."},
    {"container_memory_bandwidth_local_bytes", MetricType::kGauge,
     "Running total of the workload's bytes between this L3 cache and local memory. Take its "
     "rate."},
});
constexpr Family kResctrlGroups{
    "pmu_exporter_resctrl_groups", MetricType::kGauge,
    "Workloads that have a monitoring group of ours, wait for one, or are in another tool's."};
constexpr Family kResctrlUnmonitored{
    "pmu_exporter_resctrl_unmonitored", MetricType::kGauge,
    "1 for a workload that has no resctrl series, with the reason."};
constexpr Family kResctrlUnread{"pmu_exporter_resctrl_unread_values", MetricType::kGauge,
                                "Files of resctrl groups that held a word in place of a number."};

bool is_resctrl_label(std::string_view label) {
  return label == "node_id" || label == "socket" || label == "reason";
}

void write_resctrl_values(SeriesSink& sink, const resctrl::Report& report,
                          std::span<const Labels> rows) {
  std::vector<Labels> domains;
  domains.reserve(report.domains.size());
  for (const resctrl::Domain& domain : report.domains) {
    domains.push_back(
        {{"node_id", std::to_string(domains.size())}, {"socket", to_label(domain.socket)}});
  }
  for (std::size_t event = 0; event < kResctrlFamilies.size(); ++event) {
    sink.begin(kResctrlFamilies.at(event));
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const resctrl::Cells& cells = report.rows[row].cells;
      for (std::size_t domain = 0; resctrl::cell_of(domain, event) < cells.size(); ++domain) {
        if (const auto& bytes = cells[resctrl::cell_of(domain, event)]) {
          sink.sample(rows[row], domains[domain], *bytes);
        }
      }
    }
  }
}

}  // namespace

void write_resctrl_series(SeriesSink& sink, const resctrl::Report& report) {
  std::vector<Labels> rows;
  rows.reserve(report.rows.size());
  for (const resctrl::Row& row : report.rows) {
    rows.push_back(render_cgroup_labels(row.path, *row.identity, is_resctrl_label));
  }
  write_resctrl_values(sink, report, rows);

  sink.begin(kResctrlGroups);
  sink.sample({{"state", "monitored"}}, {}, report.monitored);
  sink.sample({{"state", "waiting"}}, {}, report.waiting);
  sink.sample({{"state", "foreign"}}, {}, report.foreign);
  sink.begin(kResctrlUnmonitored);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    if (const auto obstacle = report.rows[row].obstacle) {
      const std::string_view reason =
          resctrl::kObstacleNames.at(static_cast<std::size_t>(*obstacle));
      sink.sample(rows[row], {{"reason", reason}}, 1.0);
    }
  }
  sink.begin(kResctrlUnread);
  using enum resctrl::Status;
  for (const auto& [status, reason] :
       {std::pair{kUnavailable, "unavailable"}, std::pair{kUnassigned, "unassigned"},
        std::pair{kError, "error"}}) {
    const auto found = report.unread.find(status);
    sink.sample({{"reason", reason}}, {}, found == report.unread.end() ? 0 : found->second);
  }
}

}  // namespace pmu
