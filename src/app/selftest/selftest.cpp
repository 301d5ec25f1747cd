#include "app/selftest/selftest.h"

#include <sys/utsname.h>

#include <algorithm>

#include "app/selftest/labels.h"
#include "app/selftest/read_cost.h"
#include "app/selftest/rig.h"
#include "app/selftest/rules.h"
#include "base/os/affinity.h"
#include "base/os/cpu_identity.h"
#include "base/version.h"

namespace pmu::selftest {
namespace {

/// The CPUs that this process may run on and the exporter counts on.
Result<CpuList> usable_cpus(const CpuList& counted) {
  CpuList cpus;
  std::ranges::set_intersection(allowed_cpus(), counted, std::back_inserter(cpus));
  if (!cpus.empty()) return cpus;
  return Error{.what = "cannot run the workloads",
               .cause = "none of the CPUs that this process may use is counted",
               .remedy = "choose others with taskset"};
}

Host describe_host(const HostSettings& settings, int cpu) {
  const CpuIdentity identity = read_cpu_identity(settings.paths, cpu);
  utsname system{};
  ::uname(&system);
  return {.cpuid = normalize_cpuid(settings.cpuid).value_or(identity.cpuid),
          .model = identity.model,
          .kernel = system.release,
          .virtualized = identity.virtualized,
          .cpu = cpu};
}

/// The config's way of counting, for one cgroup.
Result<CountingSettings> confined_to(const std::string& cgroup, CountingSettings counting) {
  const auto only = Pattern::compile("\\Q" + cgroup + "\\E", Pattern::Extent::kWhole);
  PMU_TRY(only);
  counting.cgroups = {.filter = {.include = {*only}}, .max = 1};
  counting.labels = {};
  counting.per_cpu = false;
  // A run is over before the governor has drawn enough slices for an estimate.
  counting.budget.reset();
  return counting;
}

/// A skip would hide that nothing can be counted until the user acts.
Result<> check_access(const Counters& counters) {
  for (const EventStatus& status : counters.statuses()) {
    if (!status.problem) continue;
    const Reason reason = status.problem->reason;
    if (reason == Reason::kPermission && status.scope == Scope::kCore) return *status.problem;
    if (!counters.healthy() && reason != Reason::kNoPmu) return *status.problem;
  }
  return {};
}

Result<ProfileReport> measure_profile(const Profile& profile, Counters& counters, Rig& rig) {
  ProfileReport report{.name = profile.name,
                       .labels = labels_of(profile, counters.plan(profile.scope))};
  std::vector<std::string> open;
  for (const Label& label : report.labels) {
    if (!label.uncounted) open.push_back(label.event);
  }
  for (const std::string& workload : workloads_for(open)) {
    auto run = rig.run(workload, open, counters);
    PMU_TRY(run);
    report.runs.push_back(*std::move(run));
  }
  return report;
}

}  // namespace

Result<Report> measure(std::span<const Profile> profiles, const CountingSettings& counting,
                       const HostSettings& host, const Log& log) {
  const auto topology = read_topology(host.paths.sysfs);
  PMU_TRY(topology);
  const auto cpus =
      usable_cpus(without(topology->online, counting.excluded.cpus(host.paths.sysfs)));
  PMU_TRY(cpus);
  Machine machine = read_machine(host.paths.sysfs, *topology, *cpus);
  Report report{.version = std::string{version()}, .host = describe_host(host, machine.cpu)};
  machine.virtualized = report.host.virtualized.value_or(false);

  const auto signals = RecordSignals::create();
  PMU_TRY(signals);
  // Its cgroups are made in the tree with perf_event.
  HostSettings in_own_tree = host;
  in_own_tree.follows_slurm = false;
  auto rig = Rig::start(machine, host.paths, *signals);
  PMU_TRY(rig);
  auto settings = confined_to(rig->worker_cgroup(), counting);
  PMU_TRY(settings);
  settings->metrics = {};

  for (const Profile& profile : profiles) {
    settings->groups = groups_for(profile, counting.groups);
    std::optional<Counters> counters{std::in_place, *settings, in_own_tree, log};
    PMU_TRY(check_access(*counters));
    auto measured = measure_profile(profile, *counters, *rig);
    PMU_TRY(measured);
    report.profiles.push_back(*std::move(measured));
    if (std::string engine = counters->read({}).engine; !engine.empty()) report.engine = engine;

    const Plan plan = counters->plan(Scope::kCore);
    counters.reset();
    if (!report.read_cost) report.read_cost = measure_read_cost(plan, machine.cpu);
  }
  return report;
}

}  // namespace pmu::selftest
