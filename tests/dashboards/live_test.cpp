// Every query of every dashboard, on what the real exporter says of real cgroups on a node with no
// hardware events. Its adapter is a generated sysfs tree, and its uncore PMUs count software
// events.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "base/text.h"
#include "dashboards/live_node.h"
#include "dashboards/viewer.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

/// Two scrapes of the node, which Prometheus is told were a minute apart.
struct Minute {
  Scrape before;
  Scrape after;

  [[nodiscard]] double rate(const std::string& name, const LabelMap& labels = {}) const {
    return (after.value(name, labels) - before.value(name, labels)) / 60;
  }
  [[nodiscard]] double rate_of(const std::string& event, const std::string& id) const {
    return (after.total(event, id) - before.total(event, id)) / 60;
  }
};

using Expected = std::map<std::string, Readings>;

void expect_cgroups(Expected& expected, const Minute& minute, const LiveNode& node) {
  const std::string web = "shop web-0 nginx " + std::string(12, 'a');
  for (const auto& [dashboard, legend, id] :
       {std::tuple{"containers/", web + " on live", node.container.id()},
        {"slurm/", "4821", node.job.id()},
        {"nodes/", "live", "/"}}) {
    const std::string prefix = dashboard;
    expected[prefix + "CPUs used"][legend] = minute.rate_of("task-clock", id) / 1e9;
    expected[prefix + "Context switches"][legend] = minute.rate_of("context-switches", id);
    expected[prefix + "CPU migrations"][legend] = minute.rate_of("cpu-migrations", id);
    expected[prefix + "Page faults"][legend] = minute.rate_of("page-faults", id);
  }
  expected["containers/Containers now"][web + " live: CPUs"] =
      minute.rate_of("task-clock", node.container.id()) / 1e9;
  const double cpus = minute.rate_of("task-clock", node.container.id()) / 1e9;
  expected["containers/Busiest now"][web + " live: CPUs"] = cpus;
  expected["containers/CPUs by namespace"]["shop"] = cpus;
  expected["slurm/Imbalance between nodes"]["4821"] = 1;

  for (const auto& [table, row, id] :
       {std::tuple{"containers/Totals", web + " live", node.container.id()},
        {"slurm/Jobs", "4821", node.job.id()},
        {"slurm/Jobs", "4822", node.short_job_id},
        {"slurm/Steps", "4821 0", node.step.id()}}) {
    expected[table][row + ": CPU time"] = minute.after.total("task-clock", id) / 1e9;
    expected[table][row + ": Page faults"] = minute.after.total("page-faults", id);
  }
}

/// What the dashboards call the victim of a series, or with the prefix `culprit_` its culprit.
std::string name_in(LabelMap labels, const std::string& prefix = "") {
  const auto label = [&](const char* name) { return labels[prefix + name]; };
  if (!label("pod").empty()) {
    return label("namespace") + "/" + label("pod") + "/" + label("container");
  }
  if (!label("slurm_job_id").empty()) return "job " + label("slurm_job_id");
  if (!label("name").empty()) return label("name").substr(0, 12);
  return label("unit").empty() ? label("id") : label("unit");
}

/// Whatever else runs on this machine may be a culprit too.
void expect_pairs(Expected& expected, const Minute& minute) {
  const std::string metric = "pmu_cpu_contention_seconds_total";
  for (const Series& pair : minute.before.select(metric)) {
    const double rate = minute.rate(metric, pair.labels);
    const std::string victim = name_in(pair.labels);
    const std::string culprit = name_in(pair.labels, "culprit_");
    const std::string legend = fmt::format("{} behind {} on live", victim, culprit);
    expected["contention/Waiting, by culprit"][legend] += rate;
    expected["contention/Victims of the chosen workloads"][legend] += rate;
    if (pair.labels.contains("container")) {
      expected["containers/Waiting for a CPU, by culprit"][legend] += rate;
    }
    if (rate > 0) {
      expected["contention/Worst pairs"][fmt::format("{} {} live: Waited", victim, culprit)] +=
          60 * rate;
    }
  }
}

/// Interpolates within a bucket, as Prometheus does.
double p99_of_waits(const Minute& minute, const std::string& id) {
  const std::string metric = "pmu_cpu_wait_duration_seconds_bucket";
  const double rank = 0.99 * minute.rate(metric, {{"id", id}, {"le", "+Inf"}});
  double lower = 0;
  double below = 0;
  for (const Series& bucket : minute.after.select(metric, {{"id", id}})) {
    const double upper = std::stod(bucket.labels.at("le"));
    const double within = minute.rate(metric, bucket.labels);
    if (std::isinf(upper)) break;
    if (within >= rank) return lower + ((upper - lower) * (rank - below) / (within - below));
    lower = upper;
    below = within;
  }
  return lower;
}

void expect_waits(Expected& expected, const Minute& minute, const LiveNode& node) {
  const auto waited = [&](const std::string& id, const std::string& cause) {
    return minute.rate("pmu_cpu_wait_seconds_total", {{"id", id}, {"cause", cause}});
  };
  const auto caused = [&](const std::string& id) {
    return minute.rate("pmu_cpu_wait_caused_seconds_total", {{"id", id}});
  };
  const Arguments causes{"contention", "throttled", "self", "system", "wakeup", "unknown"};
  for (const auto& [name, id] :
       {std::pair{"shop/web-0/nginx", node.container.id()}, {"job 4821", node.job.id()}}) {
    const std::string legend = fmt::format("{} on live", name);
    for (const std::string& cause : causes) {
      const double rate = waited(id, cause);
      const std::string line = fmt::format("{}: {}", legend, cause);
      expected["contention/Waiting for a CPU"][legend] += rate;
      expected["contention/Waiting, by cause"][line] = rate;
      expected["contention/Workloads now"][fmt::format("{} live: {}", name, cause)] = rate;
      if (id == node.container.id())
        expected["containers/Waiting for a CPU, by cause"][line] = rate;
    }
    expected["contention/Workloads now"][fmt::format("{} live: CPUs", name)] =
        minute.rate_of("task-clock", id) / 1e9;
    expected["contention/Waiting caused"][legend] = caused(id);
    expected["contention/Long waits"][legend] = p99_of_waits(minute, id);
  }
  for (const std::string& cause : causes) {
    expected["contention/All nodes, by cause"][cause] = waited("/", cause);
  }
  for (const std::string cause : {"contention", "throttled"}) {
    expected["contention/Waiting by namespace"]["shop: " + cause] =
        waited(node.container.id(), cause);
  }
  expected["contention/Contention by node"]["live"] = waited("/", "contention");
  expected["contention/Waiting caused, by ReplicaSet"]["shop web-0"] = caused(node.container.id());
}

void expect_sockets(Expected& expected, const Minute& minute) {
  for (const std::string direction : {"read", "write"}) {
    expected["nodes/Memory bandwidth"]["live socket 0 " + direction] =
        minute.rate("pmu_memory_traffic_bytes_total", {{"direction", direction}});
    expected["health/Share measured, sockets"]["live memory-" + direction] = 1;
  }
  for (const std::string domain : {"package", "cores", "dram", "platform"}) {
    expected["nodes/Power"]["live socket 0 " + domain] =
        minute.rate("pmu_energy_joules_total", {{"domain", domain}});
    expected["health/Share measured, sockets"]["live energy-" + domain] = 1;
  }
  expected["nodes/Imbalance between sockets"]["live"] = 1;
}

void expect_power(Expected& expected, const Minute& minute, const LiveNode& node) {
  const double watts = minute.rate("pmu_energy_joules_total", {{"domain", "package"}}) +
                       minute.rate("pmu_energy_joules_total", {{"domain", "dram"}});
  const auto share_of = [&](const TestCgroup& cgroup) {
    return watts * minute.rate_of("task-clock", cgroup.id()) / minute.rate_of("task-clock", "/");
  };
  expected["containers/Estimated power"]["shop web-0 nginx aaaaaaaaaaaa on live"] =
      share_of(node.container);
  expected["slurm/Estimated power"]["4821"] = share_of(node.job);
}

/// From what LiveNode::work adds to the port's files.
void expect_fabric(Expected& expected) {
  const std::string port = "live mlx5_0:1";
  expected["slurm/Fabric traffic of its nodes"] = {{"live receive", 1e5}, {"live send", 25e3}};
  expected["fabric/Traffic"] = {{port + " receive", 1e5}, {port + " send", 25e3}};
  expected["fabric/Share of the link"] = {{port + " receive", 8e-6}, {port + " send", 2e-6}};
  expected["fabric/Transmit wait"] = {{port, 1000}};
  expected["fabric/Congestion notices and ECN marks"] = {{port + " np_cnp_sent", 5},
                                                         {port + " np_ecn_marked_roce_packets", 0},
                                                         {port + " rp_cnp_handled", 0},
                                                         {port + " rp_cnp_ignored", 0},
                                                         {port + " roce_slow_restart_cnps", 0}};
  expected["fabric/Transmit discards"] = {{port, 0}};
  expected["fabric/Ports"] = {{"live mlx5_0 1: State", 4},
                              {"live mlx5_0 1: Rate", 100e9},
                              {"live mlx5_0 1: Times down", 3}};
  expected["fabric/Saturated counters"] = {{"live mlx5_0 1 port_rcv_errors: Stuck", 1}};
  expected["fabric/Link errors"] = {{port + " symbol_error", 2}, {port + " link_downed", 0.05}};
  expected["fabric/Transport errors"] = {{port + " out_of_buffer", 10}};
}

void expect_health(Expected& expected, const Minute& minute) {
  const Scrape& now = minute.after;
  expected["health/Events that are not counted"]["live flits no_pmu: Counted"] = 0;
  expected["health/Exporters"] = {{"live live:9792: Answers", 1},
                                  {"live live:9792: Config", 1},
                                  {"live live:9792: Collectors", 1},
                                  {"live live:9792: Events", 11},
                                  {"live live:9792: Cgroups", now.cgroups("counted")},
                                  {"live live:9792: Dropped", 0}};
  for (const std::string event :
       {"task-clock", "context-switches", "cpu-migrations", "page-faults"}) {
    if (minute.rate_of(event, "/") > 0)
      expected["health/Share measured, cgroups"]["live " + event] = 1;
  }
  const std::string overflows = "pmu_exporter_hook_overflows_total";
  expected["health/Counts given to the wrong cgroup"] = {
      {"live overflows", minute.rate(overflows, {{"buffer", "counts"}}) +
                             minute.rate(overflows, {{"buffer", "notices"}})},
      {"live missed switches", minute.rate("pmu_exporter_hook_missed_switches_total")}};
  expected["health/CPU"] = {
      {"live live:9792 process", minute.rate("process_cpu_seconds_total")},
      {"live live:9792 at switches", minute.rate("pmu_exporter_hook_seconds_total")}};
  expected["health/Memory"]["live live:9792"] = now.value("process_resident_memory_bytes");
  for (const std::string collector : {"core", "scheduler", "uncore", "infiniband"}) {
    const auto took = [&](const Scrape& scrape) {
      return scrape.value("pmu_exporter_collector_duration_seconds", {{"collector", collector}});
    };
    expected["health/Time to read"]["live " + collector] = std::max(took(minute.before), took(now));
  }
  expected["health/Versions"]
          [now.select("pmu_exporter_build_info").at(0).labels.at("version") + ": Exporters"] = 1;
  expected["health/Engines"]["shared: Exporters"] = 1;
  std::string cpu;
  const LabelMap info = now.select("pmu_cpu_info").at(0).labels;
  for (const char* label : {"vendor", "microarchitecture", "virtualized"}) {
    if (info.contains(label)) cpu += (cpu.empty() ? "" : " ") + info.at(label);
  }
  expected["health/CPUs"][cpu + ": Exporters"] = 1;
}

void expect_reasons(Expected& expected) {
  const std::map<std::string, Arguments> lacking{
      {"containers", {"basic", "cache", "tlb", "numa", "frequency", "topdown"}},
      {"contention", {"basic", "cache"}},
      {"slurm", {"basic", "cache", "tlb", "numa", "topdown", "flops"}},
      {"nodes", {"basic", "cache", "branch", "numa", "frequency", "topdown"}}};
  for (const auto& [dashboard, profiles] : lacking) {
    for (const std::string& profile : profiles) {
      expected[dashboard + "/What is missing, and why"][profile + " not_configured: Nodes"] = 1;
    }
  }
  expected["containers/What is missing, and why"]["no_resctrl: Nodes"] = 1;
  expected["slurm/What is missing, and why"]["no_resctrl: Nodes"] = 1;
  expected["fabric/What is missing, and why"]["no_rdma: Nodes"] = 1;
}

/// The metrics that the dashboards and the rules read.
std::set<std::string> metrics_in_chart() {
  std::set<std::string> names;
  for (const char* folder : {"dashboards", "rules"}) {
    const Outcome found = run(
        {"grep", "-rohP",
         R"((?<![:\w])(container_(perf|llc|memory)|pmu|node_infiniband|process)_[a-z_]+[a-z]\b)",
         fmt::format(PMU_SOURCE_DIR "/helm/pmu-exporter/{}", folder)});
    for (const std::string_view name : words(found.out)) names.emplace(name);
  }
  return names;
}

using Live = Privileged;

TEST_F(Live, EveryPanelShowsWhatTheExporterCountedOrIsEmpty) {
  LiveNode node{top()};
  node.work();
  Scrape before = node.scrape();
  node.work();
  node.run_short_job();
  const Minute minute{std::move(before), node.scrape()};
  EXPECT_NEAR(minute.rate_of("page-faults", node.container.id()), 100, 5);
  EXPECT_NEAR(minute.after.total("page-faults", node.short_job_id), 3000, 300);

  Expected expected;
  expect_cgroups(expected, minute, node);
  expect_waits(expected, minute, node);
  expect_pairs(expected, minute);
  EXPECT_GT(expected["containers/Waiting for a CPU, by culprit"]
                    ["shop/web-0/nginx behind job 4821 on live"],
            0);
  expect_sockets(expected, minute);
  expect_power(expected, minute, node);
  expect_fabric(expected);
  expect_health(expected, minute);
  expect_reasons(expected);

  History history;
  const LabelMap target{{"node", "live"}, {"instance", "live:9792"}, {"job", "pmu"}};
  history.add(minute.before, target, 0);
  history.add(minute.after, target, 60);
  const BackfilledPrometheus prometheus{history};
  // A window that just holds both scrapes leaves rate() nothing to extrapolate.
  const LabelMap choices{{"__rate_interval", "60001ms"}, {"__range", "60001ms"}, {"top", "100"}};
  for (const Dashboard& dashboard : load_dashboards()) {
    const Viewer viewer{prometheus, dashboard, choices};
    for (const Panel& panel : dashboard.panels) {
      const auto readings = expected.extract(panel.name);
      viewer.expect(panel, readings ? readings.mapped() : Readings{});
    }
  }
  EXPECT_EQ(expected, Expected{}) << "there are no such panels";
}

TEST_F(Live, TheExporterHasEveryMetricThatTheChartReads) {
  const LiveNode node{top()};
  node.work();
  const Scrape scrape = node.scrape();
  std::set<std::string> absent;
  for (const std::string& name : metrics_in_chart()) {
    if (scrape.select(name).empty()) absent.insert(name);
  }
  const std::set<std::string> only_in_trouble_or_with_hardware{
      "container_llc_occupancy_bytes",
      "container_memory_bandwidth_bytes",
      "pmu_exporter_dropped_cgroups",
      "pmu_exporter_infiniband_device_unread",
      "pmu_exporter_infiniband_netdev_unread",
      "pmu_exporter_resctrl_groups",
      "pmu_exporter_resctrl_unmonitored",
      "pmu_exporter_resctrl_unread_values",
      "pmu_infiniband_netdev_counter_total",
      "pmu_infiniband_pause_frames_total",
      "pmu_infiniband_pause_seconds_total",
      "pmu_rdma_counter_total",
      "pmu_rdma_objects",
      "pmu_rdma_registered_bytes"};
  EXPECT_EQ(absent, only_in_trouble_or_with_hardware);
}

}  // namespace
}  // namespace pmu::test
