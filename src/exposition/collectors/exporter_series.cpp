#include "exposition/collectors/exporter_series.h"

#include "base/os/process.h"
#include "base/version.h"
#include "exposition/rules/metric_series.h"

namespace pmu {
namespace {

constexpr MetricType kGauge = MetricType::kGauge;

constexpr Family kEventUp{"pmu_exporter_event_up", kGauge,
                          "1 when the event is counted; 0, with a reason, when it is not."};
constexpr Family kEngine{"pmu_exporter_engine_info", kGauge, "The engine that counts cgroups."};
constexpr Family kCgroups{"pmu_exporter_cgroups", kGauge, "Cgroups, by what is done with them."};
constexpr Family kDropped{"pmu_exporter_dropped_cgroups", kGauge,
                          "Cgroups that have no series of their own, by reason."};
constexpr Family kAwaitingName{"pmu_exporter_cgroups_awaiting_name", kGauge,
                               "Cgroups that are counted, but held back until their names come."};
constexpr Family kNameSource{"pmu_exporter_name_source_up", kGauge,
                             "1 when the source of names answered its last lookup."};
constexpr Family kHookTime{"pmu_exporter_hook_seconds_total", MetricType::kCounter,
                           "CPU time that the shared engine takes at switches."};
constexpr Family kReadTime{"pmu_exporter_hook_read_seconds_total", MetricType::kCounter,
                           "CPU time spent reading counters at switches, which the budget limits."};
constexpr Family kOverflows{
    "pmu_exporter_hook_overflows_total", MetricType::kCounter,
    "Times that a buffer was full, so that counts may show only in an ancestor."};
constexpr Family kMissed{"pmu_exporter_hook_missed_switches_total", MetricType::kCounter,
                         "Switches that the kernel did not trace. The later task gets the counts."};
constexpr Family kSuccess{"pmu_exporter_collector_success", kGauge,
                          "1 when the collector could read its source."};
constexpr Family kDuration{"pmu_exporter_collector_duration_seconds", kGauge,
                           "How long the collector took to read its source."};
constexpr Family kReloaded{"pmu_exporter_config_last_reload_successful", kGauge,
                           "0 while the config file is invalid and an earlier one is running."};
constexpr Family kBuild{"pmu_exporter_build_info", kGauge, "The exporter's version."};

struct ProcessSeries {
  Family family;
  std::optional<double> ProcessUsage::* value;
};

constexpr auto kProcessSeries = std::to_array<ProcessSeries>({
    {{"process_cpu_seconds_total", MetricType::kCounter, "CPU time used, user and system."},
     &ProcessUsage::cpu_seconds},
    {{"process_start_time_seconds", kGauge, "When the process started, in Unix time."},
     &ProcessUsage::start_time_seconds},
    {{"process_resident_memory_bytes", kGauge, "Resident memory."}, &ProcessUsage::resident_bytes},
    {{"process_virtual_memory_bytes", kGauge, "Virtual memory."}, &ProcessUsage::virtual_bytes},
    {{"process_threads", kGauge, "Threads."}, &ProcessUsage::threads},
    {{"process_open_fds", kGauge, "Open descriptors."}, &ProcessUsage::open_descriptors},
    {{"process_max_fds", kGauge, "The limit on descriptors."}, &ProcessUsage::max_descriptors},
});

void describe_cgroups(OwnMetrics& metrics, const CgroupCounts& cgroup_counts) {
  std::map<std::string, double> by_reason;
  double dropped = 0;
  for (const auto& [reason, count] : cgroup_counts.dropped) {
    by_reason[std::string{name_of(reason)}] += static_cast<double>(count);
    dropped += static_cast<double>(count);
  }
  for (const auto& [reason, count] : by_reason) metrics.set(kDropped, {{"reason", reason}}, count);
  metrics.set(kCgroups, {{"state", "counted"}}, static_cast<double>(cgroup_counts.counted));
  metrics.set(kCgroups, {{"state", "lingering"}}, static_cast<double>(cgroup_counts.lingering));
  metrics.set(kCgroups, {{"state", "dropped"}}, dropped);
  metrics.set(kAwaitingName, {}, static_cast<double>(cgroup_counts.awaiting_name));
}

void describe_hook(OwnMetrics& metrics, const HookStatistics& hook) {
  metrics.set(kHookTime, {}, to_seconds(hook.time));
  metrics.set(kReadTime, {}, to_seconds(hook.reading_time));
  metrics.set(kMissed, {}, static_cast<double>(hook.missed_switches));
  metrics.set(kOverflows, {{"buffer", "counts"}}, static_cast<double>(hook.displaced_slices));
  metrics.set(kOverflows, {{"buffer", "pairs"}}, static_cast<double>(hook.dropped_pairs));
  metrics.set(kOverflows, {{"buffer", "notices"}}, static_cast<double>(hook.lost_notices));
}

}  // namespace

void describe_event(OwnMetrics& metrics, std::string_view scope, const std::string& event,
                    const std::string& profile, const std::optional<Error>& problem,
                    std::string_view reason) {
  if (problem && reason.empty()) reason = name_of(problem->reason);
  metrics.set(kEventUp,
              {{"scope", std::string{scope}},
               {"event", event},
               {"profile", profile},
               {"reason", std::string{reason}}},
              problem ? 0 : 1);
}

void describe_counting(OwnMetrics& metrics, const Snapshot& snapshot) {
  for (const EventStatus& event : snapshot.events) {
    describe_event(metrics, name_of(event.scope), event.label, event.profile, event.problem);
  }
  for (const EventStatus& metric : snapshot.metrics) {
    describe_event(metrics, "metric", metric.label, metric.profile, metric.problem);
  }
  if (snapshot.formulas) describe_formulas(metrics, *snapshot.formulas);
  if (snapshot.waits) describe_event(metrics, "scheduler", "cpu-wait", "", snapshot.waits->problem);
  if (!snapshot.engine.empty()) metrics.set(kEngine, {{"engine", snapshot.engine}}, 1);
  metrics.set(kReloaded, {}, snapshot.last_reload_successful ? 1 : 0);
  if (snapshot.cgroups) describe_cgroups(metrics, *snapshot.cgroups);
  if (snapshot.hook) describe_hook(metrics, *snapshot.hook);
  for (const NameSourceStatus& source : snapshot.name_sources) {
    metrics.set(kNameSource, {{"source", source.kind}, {"path", source.path}},
                source.problem ? 0 : 1);
  }
}

void describe_collector(OwnMetrics& metrics, const std::string& collector, bool success,
                        Duration duration) {
  metrics.set(kSuccess, {{"collector", collector}}, success ? 1 : 0);
  metrics.set(kDuration, {{"collector", collector}}, to_seconds(duration));
}

void describe_process(OwnMetrics& metrics) {
  metrics.set(kBuild, {{"version", std::string{version()}}}, 1);
  const ProcessUsage usage = read_process_usage();
  for (const auto& [family, field] : kProcessSeries) {
    if (const auto& value = usage.*field) metrics.set(family, {}, *value);
  }
}

}  // namespace pmu
