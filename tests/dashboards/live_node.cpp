#include "dashboards/live_node.h"

#include <fmt/core.h>

#include <filesystem>
#include <stdexcept>

#include "support/adapter_trees.h"
#include "support/loads.h"

namespace pmu::test {
namespace {

constexpr const char* kPodUid = "7c1e52d4-90ab-4f6e-8a31-5b0d2c9e77f3";

std::string container_id() {
  return std::string(64, 'a');
}

/// A PMU with the software PMU's type, whose events are all the clock of CPU 0.
void write_uncore_pmu(const TempTree& sysfs, const std::string& name, const Arguments& events,
                      const std::string& unit) {
  const std::string pmu = "bus/event_source/devices/" + name;
  sysfs.write(pmu, {{"type", "1"}, {"cpumask", "0"}, {"format/event", "config:0-7"}});
  for (const std::string& event : events) {
    sysfs.write(pmu + "/events",
                {{event, "event=0"}, {event + ".scale", "1e-6"}, {event + ".unit", unit}});
  }
}

}  // namespace

LiveNode::LiveNode(const TestCgroup& top)
    : kubepods(top, "kubepods"),
      pod(kubepods, fmt::format("pod{}", kPodUid)),
      container(pod, container_id()),
      inside(container, "worker"),
      system(top, "system.slice"),
      slurm(system, "slurmstepd.scope"),
      job(slurm, "job_4821"),
      step(job, "step_0"),
      short_job_id(slurm.id() + "/job_4822"),
      port_(write_adapter(sysfs_, "mlx5_0")) {
  set_counter(sysfs_, port_ + "/counters/port_rcv_errors", 0xffff);
  sysfs_.write("devices/system/cpu", {{"online", content_of("/sys/devices/system/cpu/online")},
                                      {"cpu0/topology/physical_package_id", "0"}});
  write_uncore_pmu(sysfs_, "uncore_imc_0", {"cas_count_read", "cas_count_write"}, "MiB");
  write_uncore_pmu(sysfs_, "power", {"energy-pkg", "energy-cores", "energy-ram", "energy-psys"},
                   "Joules");
  rootfs_.write(fmt::format("var/log/pods/shop_web-0_{}/nginx/0.log", kPodUid), "");
  rootfs_.write(fmt::format("var/log/containers/web-0_shop_nginx-{}.log", container_id()), "");

  // The cpuid makes the profiles choose the same recipes on any machine.
  exporter_.emplace(Exporter::Options{.config = fmt::format(R"(
profiles: [memory-bandwidth, power]
core: {{events: [task-clock, context-switches, cpu-migrations, page-faults]}}
uncore: {{events: [uncore_upi/flits]}}
cgroups: {{include: ['/', '{}/.*']}}
overhead: {{budget: off}}
scheduler: {{histogram: true}}
)",
                                                            top.id()),
                                      .flags = {"--path.sysfs", sysfs_.root(), "--path.rootfs",
                                                rootfs_.root(), "--cpuid=GenuineIntel-6-8F-8"}});
  const auto named = [this] {
    return !scrape()
                .select("container_perf_events_total", {{"container", "nginx"}, {"pod", "web-0"}})
                .empty();
  };
  if (!eventually(named))
    throw std::runtime_error{"the container has no name:\n" + scrape().text()};
  exporter_->wait_for(step);
}

void LiveNode::work() const {
  // The container wants CPU 0 for as long as the job runs there, however late either starts.
  const TempTree signals;
  const std::string finished = signals.path("finished");
  const auto in_container = inside.start([&] {
    pin_to(0);
    touch_pages(6000)();
    signals.write("started", "");
    while (!std::filesystem::exists(finished)) spin(std::chrono::milliseconds{1})();
  });
  if (!eventually([&] { return std::filesystem::exists(signals.path("started")); })) {
    throw std::runtime_error{"the container's load did not start"};
  }
  step.run([] {
    pin_to(0);
    touch_pages(1200)();
    spin(std::chrono::milliseconds{50})();
  });
  signals.write("finished", "");
  if (in_container->wait() != 0) throw std::runtime_error{"the container's load failed"};
  // Little traffic: the exporter disbelieves more than the link could carry in the real time.
  const std::map<std::string, std::uint64_t> gains{
      {"counters/port_rcv_data", 1'500'000}, {"counters/port_xmit_data", 375'000},
      {"counters/port_xmit_wait", 60'000},   {"counters/symbol_error", 120},
      {"counters/link_downed", 3},           {"hw_counters/np_cnp_sent", 300},
      {"hw_counters/out_of_buffer", 600}};
  for (const auto& [name, gain] : gains) {
    const std::string file = port_ + "/" + name;
    set_counter(sysfs_, file, std::stoull(content_of(sysfs_.path(file))) + gain);
  }
}

void LiveNode::run_short_job() const {
  const TestCgroup short_job{slurm, "job_4822"};
  exporter_->wait_for(short_job);
  short_job.run(touch_pages(3000));
}

}  // namespace pmu::test
