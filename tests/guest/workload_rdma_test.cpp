#include <dlfcn.h>
#include <fmt/core.h>

#include <deque>
#include <nlohmann/json.hpp>
#include <regex>
#include <thread>

#include "base/os/files.h"
#include "guest/guest.h"
#include "guest/rdma_tools.h"
#include "support/check_report.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Counts = std::map<std::string, double>;

const std::string kRdmaTopic = "RDMA workloads";
const std::string kAddRxe =
    "ip address add 192.0.2.1/24 dev wire && ip link set wire up && ip link set lo up"
    " && rdma link add rxe0 type rxe netdev wire";

Arguments inside(const TestCgroup& cgroup) {
  return {"sh", "-c", R"(echo $$ >"$0"/cgroup.procs && exec "$@")", cgroup.directory()};
}

/// A pod's cgroups and names, and a sandbox that holds its network namespace.
class RdmaPod {
 public:
  RdmaPod(const TestCgroup& kubepods, const TempTree& rootfs, const std::string& name, char digit)
      : cgroup_(kubepods, "pod" + std::string(32, digit)),
        sandbox_(cgroup_, digit + std::string(63, '0')),
        container_(cgroup_, digit + std::string(63, '1')) {
    rootfs.write(fmt::format("var/log/pods/shop_{}_{}/x", name, std::string(32, digit)), "");
    rootfs.write(
        fmt::format("var/log/containers/{}_shop_app-{}{}.log", name, digit, std::string(63, '1')),
        "");
    pause_.emplace(inside(sandbox_) +
                   Arguments{"unshare", "--net", "--mount", "sh", "-c",
                             "mount -t sysfs sysfs /sys && echo up && exec sleep 1d"});
    if (!eventually([&] { return !pause_->out().empty(); }))
      throw std::runtime_error{pause_->err()};
    pid_ = std::to_string(pause_->child().pid());
  }

  [[nodiscard]] const TestCgroup& cgroup() const { return cgroup_; }
  /// Runs a command in its container.
  [[nodiscard]] Arguments exec() const {
    return inside(container_) + Arguments{"nsenter", "--net", "--mount", "--target", pid_};
  }

  /// The host keeps `peer`, the other end of the device's wire, until the namespace is freed.
  void take_a_device() const {
    must_run("ip link add peer up type veth peer name wire netns " + pid_);
    must_run(kAddRxe, exec());
    must_run("ip netns attach pod " + pid_ + " && rdma dev set rxe0 netns pod && ip netns del pod");
  }

  void end() {
    pause_.reset();
    cgroup_.remove();
  }

 private:
  TestCgroup cgroup_;
  TestCgroup sandbox_;
  TestCgroup container_;
  std::optional<Program> pause_;
  std::string pid_;
};

class WorkloadRdma : public InGuest {
 protected:
  void SetUp() override {
    InGuest::SetUp();
    if (IsSkipped()) return;
    must_run("modprobe -d $(realpath " PMU_SOURCE_DIR
             "/build/guests/x86-newest-packages) -a dummy veth ib_uverbs rdma_rxe");
    kubepods_.emplace(top(), "kubepods");
  }

  void TearDown() override {
    pods_.clear();
    if (!IsSkipped()) run({"sh", "-c", "rdma link delete rxe0; ip link delete wire"});
  }

  /// The kernel refuses until the namespaces of earlier tests have been freed.
  static void set_netns_mode(const std::string& mode) {
    ASSERT_TRUE(
        eventually([&] { return run({"rdma", "system", "set", "netns", mode}).status == 0; }));
  }

  static void add_host_device() { must_run("ip link add wire type dummy && " + kAddRxe); }

  RdmaPod& add_pod(const std::string& name) {
    return pods_.emplace_back(*kubepods_, rootfs_, name, static_cast<char>('1' + pods_.size()));
  }

  [[nodiscard]] Exporter::Options with_rdma(const Arguments& wrapper = {},
                                            const Arguments& flags = {}) const {
    return {.config = "profiles: []\ncore: {events: [page-faults]}\n",
            .flags = Arguments{"--collector.rdma", "--no-collector.core", "--no-collector.uncore",
                               "--no-collector.scheduler", "--path.rootfs", rootfs_.root()} +
                     flags,
            .wrapper = wrapper};
  }

 private:
  TempTree rootfs_;
  std::optional<TestCgroup> kubepods_;
  std::deque<RdmaPod> pods_;
};

Counts by_label(const Scrape& scrape, const std::string& name, const std::string& label,
                const LabelMap& owner) {
  Counts counts;
  for (const Series& series : scrape.select(name, owner)) {
    EXPECT_TRUE(counts.emplace(series.labels.at(label), series.value).second) << scrape.text();
  }
  return counts;
}

Counts objects_of(const Scrape& scrape, const LabelMap& owner) {
  Counts counts = by_label(scrape, "pmu_rdma_objects", "type", owner);
  for (const Series& series : scrape.select("pmu_rdma_registered_bytes", owner)) {
    counts["bytes"] += series.value;
  }
  return counts;
}

/// What `rdma resource` lists for these processes, or for all if none is named.
Counts rdma_resource(const std::vector<pid_t>& pids = {}, const Arguments& wrapper = {}) {
  Counts counts{{"qp", 0}, {"cq", 0}, {"mr", 0}, {"bytes", 0}};
  for (const std::string type : {"qp", "cq", "mr"}) {
    for (const auto& object :
         nlohmann::json::parse(must_run("rdma -j resource show " + type, wrapper))) {
      // iproute2 6.1 lists a device that has no objects as an empty array.
      if (!object.is_object()) continue;
      if (!pids.empty() && std::ranges::count(pids, object.value("pid", 0)) == 0) continue;
      ++counts[type];
      counts["bytes"] += object.value("mrlen", 0.0);
    }
  }
  return counts;
}

/// A server holds a queue pair, a completion queue and a region while it waits for its client.
class PingPongServer {
 public:
  PingPongServer(const Arguments& wrapper, int port, int bytes)
      : command_{"ibv_rc_pingpong",
                 "-d",
                 "rxe0",
                 "-g",
                 "1",
                 "-e",
                 "-n",
                 "100",
                 "-p",
                 std::to_string(port),
                 "-s",
                 std::to_string(bytes)},
        program_(wrapper + Arguments{"stdbuf", "-oL"} + command_) {
    if (!eventually([&] { return count_of("local address", program_.out()) > 0; })) {
      throw std::runtime_error{"no server: " + program_.err()};
    }
  }

  pid_t pid() { return program_.child().pid(); }

  void play(const Arguments& wrapper) {
    Outcome client{};
    ASSERT_TRUE(eventually([&] {
      return (client = run(wrapper + command_ + Arguments{"127.0.0.1"})).status == 0;
    })) << client.err
        << program_.err();
    ASSERT_EQ(program_.child().wait(), 0);
  }

 private:
  Arguments command_;
  Program program_;
};

TEST_F(WorkloadRdma, APodsTrafficHasItsNamesAndItsNamespaceIsFreedWhenItEnds) {
  set_netns_mode("exclusive");
  add_pod("idle");
  RdmaPod& pod = add_pod("trainer-0");
  // As in the chart: namespaces of its own but for pids, and only the capabilities that it names.
  const Exporter exporter{with_rdma(Arguments{"unshare", "--cgroup"} +
                                    as_nobody("+sys_admin,+sys_ptrace,+dac_read_search"))};
  // It has seen the namespace without a device.
  for (int scrapes = 0; scrapes < 3; ++scrapes) {
    ASSERT_THAT(exporter.scrape().select("pmu_infiniband_port_info"), IsEmpty());
  }
  pod.take_a_device();
  ASSERT_FALSE(path_exists("/sys/class/infiniband/rxe0"));
  must_run("ip link add other up type dummy && rdma link add rxe1 type rxe netdev other");
  PingPongServer{pod.exec(), 18515, 4096}.play(pod.exec());
  PingPongServer waiting{pod.exec(), 18516, 65536};

  const Scrape scrape = exporter.scrape();
  const LabelMap names{{"namespace", "shop"},
                       {"pod", "trainer-0"},
                       {"cgroup_kind", "pod"},
                       {"device", "rxe0"},
                       {"id", pod.cgroup().id()}};
  Counts expected = rdma_statistic(pod.exec());
  std::printf("%s\n", testing::PrintToString(expected).c_str());
  EXPECT_GT(expected["sent_bytes"], 2 * 100 * 4096);
  EXPECT_EQ(by_label(scrape, "pmu_infiniband_hw_counter_total", "counter", names), expected);
  EXPECT_EQ(by_label(scrape, "pmu_infiniband_bytes_total", "direction", names),
            (Counts{{"receive", expected["rcvd_bytes"]}, {"send", expected["sent_bytes"]}}));
  EXPECT_EQ(by_label(scrape, "pmu_infiniband_port_info", "netdev", names), (Counts{{"wire", 1}}));
  EXPECT_EQ(objects_of(scrape, {{"pod", "trainer-0"}, {"container", "app"}}),
            (Counts{{"qp", 1}, {"cq", 1}, {"mr", 1}, {"bytes", 65536}}));
  EXPECT_EQ(scrape.value("pmu_infiniband_port_info", {{"id", ""}, {"device", "rxe1"}}), 1);
  EXPECT_THAT(scrape.select("pmu_infiniband_port_info"), testing::SizeIs(2));
  EXPECT_EQ(count_of("# TYPE pmu_infiniband_bytes_total", scrape.text()), 1);
  EXPECT_EQ(scrape.reason("namespaces"), "");
  EXPECT_EQ(scrape.value("pmu_exporter_collector_success", {{"collector", "rdma"}}), 1);
  const Scrape alone{http_get(exporter.port(), "/metrics?collect[]=rdma").body};
  EXPECT_EQ(by_label(alone, "pmu_infiniband_port_info", "device", {}), (Counts{{"rxe0", 1}}));

  waiting.play(pod.exec());
  ASSERT_TRUE(path_exists("/sys/class/net/peer"));
  pod.end();
  // No scrape comes in between, in which the exporter could let go of something.
  EXPECT_TRUE(eventually([] { return !path_exists("/sys/class/net/peer"); }));
  const Scrape after = exporter.scrape();
  EXPECT_EQ(count_of("trainer-0", after.text()), 0);
  EXPECT_EQ(after.value("pmu_exporter_collector_success", {{"collector", "rdma"}}), 1);
  must_run("ip link delete other");
}

TEST_F(WorkloadRdma, TopShowsAPodsTrafficAndObjects) {
  set_netns_mode("exclusive");
  const RdmaPod& pod = add_pod("trainer-0");
  pod.take_a_device();
  const Exporter exporter{with_rdma()};
  const PingPongServer waiting{pod.exec(), 18516, 65536};
  const Program top{{PMU_EXPORTER, "top", "--url=" + exporter.url(), "--format=json", "--all",
                     "--interval=1s", "--filter=trainer-0"}};
  ASSERT_TRUE(eventually([&] { return !top.out().empty(); })) << top.err();
  PingPongServer{pod.exec(), 18515, 4096}.play(pod.exec());
  const std::regex traffic{R"("rdma-received-bytes":[1-9][^}]*"rdma-sent-bytes":[1-9])"};
  EXPECT_TRUE(eventually([&] { return std::regex_search(top.out(), traffic); })) << top.out();
  EXPECT_THAT(top.out(), HasSubstr(R"("rdma-queue-pairs":1)"));
  EXPECT_THAT(top.out(), HasSubstr(R"("rdma-registered-bytes":65536)"));
}

TEST_F(WorkloadRdma, AnExporterInAPodReadsTheHostsDevicesToo) {
  set_netns_mode("exclusive");
  add_host_device();
  const TestCgroup job{top(), "job"};
  const PingPongServer server{inside(job), 18515, 8192};
  const Scrape scrape{must_run(PMU_EXPORTER " scrape --wait=0 --collector.rdma --no-collector.core",
                               {"unshare", "--net"})};
  EXPECT_EQ(objects_of(scrape, {{"id", job.id()}}),
            (Counts{{"qp", 1}, {"cq", 1}, {"mr", 1}, {"bytes", 8192}}));
  EXPECT_EQ(scrape.value("pmu_infiniband_port_info", {{"id", ""}}), 1);
  EXPECT_THAT(scrape.select("pmu_infiniband_port_info"), testing::SizeIs(1));
}

TEST_F(WorkloadRdma, FollowsTheSelectionAndTheDeviceFilter) {
  set_netns_mode("exclusive");
  add_pod("trainer-0").take_a_device();
  auto options = with_rdma();
  options.config += "cgroups: {select: [containers]}\nlabels: {rules: ['/(?P<device>pmu).*']}\n";
  const Scrape selected = Exporter{options}.scrape();
  EXPECT_EQ(selected.value("pmu_infiniband_port_info", {{"pod", "trainer-0"}, {"device", "rxe0"}}),
            1);
  EXPECT_EQ(count_of("device=\"pmu\"", selected.text()), 0);
  EXPECT_THAT(selected.select("pmu_rdma_objects"), IsEmpty());

  const Exporter excluding{with_rdma({}, {"--collector.infiniband.device-exclude=rxe0"})};
  EXPECT_EQ(count_of("rxe0", excluding.scrape().text()), 0);
}

TEST_F(WorkloadRdma, TwoJobsOnOneDeviceHaveWhatRdmaResourceLists) {
  set_netns_mode("shared");
  add_host_device();
  const TestCgroup slurm{top(), "slurmstepd.scope"};
  const TestCgroup first{slurm, "job_41"};
  const TestCgroup second{slurm, "job_42"};
  // The same name in both, and the exporter's cgroup namespace begins beside them.
  const TestCgroup first_step{first, "step_0"};
  const TestCgroup second_step{second, "step_0"};
  const TestCgroup own{slurm, "exporter"};
  const Exporter exporter{
      with_rdma(inside(own) + Arguments{"unshare", "--cgroup"} + as_nobody("+dac_read_search"))};
  PingPongServer one{inside(first_step), 18515, 4096};
  PingPongServer two{inside(first), 18516, 1 << 20};
  PingPongServer three{inside(second_step), 18517, 12288};

  const Scrape scrape = exporter.scrape();
  const auto job = [](const char* id) {
    return LabelMap{{"cgroup_kind", "job"}, {"slurm_job_id", id}};
  };
  EXPECT_EQ(objects_of(scrape, job("41")), rdma_resource({one.pid(), two.pid()}));
  EXPECT_EQ(objects_of(scrape, job("41")),
            (Counts{{"qp", 2}, {"cq", 2}, {"mr", 2}, {"bytes", 4096 + (1 << 20)}}));
  EXPECT_EQ(objects_of(scrape, job("42")), rdma_resource({three.pid()}));
  EXPECT_EQ(objects_of(scrape, {{"id", first_step.id()}}), rdma_resource({one.pid()}));
  EXPECT_EQ(objects_of(scrape, {{"id", "/"}}), rdma_resource());
  std::printf("%s\n", testing::PrintToString(rdma_resource()).c_str());

  second.adopt(two.pid());
  EXPECT_EQ(objects_of(exporter.scrape(), job("42")), rdma_resource({two.pid(), three.pid()}));
  one.play({});
  EXPECT_THAT(objects_of(exporter.scrape(), job("41")), IsEmpty());
}

/// Opens the device, and leaves it to threads that end to register so many pages one by one.
void register_from_short_threads(std::size_t pages, const std::string& done) {
  void* verbs = ::dlopen("libibverbs.so.1", RTLD_NOW);
  const auto call = [verbs]<typename... Values>(const char* name, Values... values) {
    return reinterpret_cast<void* (*)(Values...)>(::dlsym(verbs, name))(values...);
  };
  void* devices = call("ibv_get_device_list", nullptr);
  void* context = call("ibv_open_device", *static_cast<void**>(devices));
  std::vector<char> memory(pages * 4096);
  std::thread{[&] {
    void* domain = call("ibv_alloc_pd", context);
    for (std::size_t page = 0; page < pages; ++page) {
      call("ibv_reg_mr", domain, &memory[page * 4096], std::size_t{4096}, 0);
    }
    call("ibv_create_cq", context, 1, nullptr, nullptr, 0);
  }}.join();
  std::ofstream{done} << "done";
  ::pause();
}

TEST_F(WorkloadRdma, ObjectsOfAThreadThatHasEndedStayWithItsJob) {
  set_netns_mode("shared");
  add_host_device();
  const TestCgroup job{top(), "job"};
  const TempTree files;
  // More than one datagram holds.
  const auto child = job.start([&] { register_from_short_threads(1500, files.path("done")); });
  ASSERT_TRUE(eventually([&] { return path_exists(files.path("done")); }));
  ASSERT_TRUE(eventually([] { return count_of("pid", must_run("rdma resource show cq")) == 0; }));
  EXPECT_EQ(objects_of(Exporter{with_rdma()}.scrape(), {{"id", job.id()}}),
            (Counts{{"qp", 0}, {"cq", 1}, {"mr", 1500}, {"bytes", 1500 * 4096}}));
}

TEST_F(WorkloadRdma, SeesWhetherCounterSetsAreOnAndLeavesThatAlone) {
  set_netns_mode("shared");
  add_host_device();
  const Exporter exporter{with_rdma()};
  EXPECT_EQ(count_of("CAP_SYS_PTRACE", exporter.log()), 0) << exporter.log();
  EXPECT_EQ(exporter.scrape().reason("counter-sets"), "not_supported");
  EXPECT_EQ(exporter.scrape().value("pmu_exporter_collector_success", {{"collector", "rdma"}}), 1);
  EXPECT_THAT(must_run("rdma statistic qp mode"), HasSubstr("auto off"));
  must_run("rdma statistic qp set link rxe0/1 auto pid on");
  EXPECT_EQ(exporter.scrape().reason("counter-sets"), "");
}

TEST_F(WorkloadRdma, SaysWhichPrivilegeIsLacking) {
  set_netns_mode("exclusive");
  add_pod("trainer-0").take_a_device();
  const std::map<std::string, Arguments> wrappers{
      {"CAP_SYS_PTRACE", as_nobody("+sys_admin")},
      {"CAP_SYS_ADMIN", as_nobody("+sys_ptrace")},
      {"hostPID", {"unshare", "--pid", "--fork", "--mount-proc"}}};
  for (const auto& [lacking, wrapper] : wrappers) {
    const Outcome outcome =
        run(wrapper + Arguments{PMU_EXPORTER, "scrape", "--wait=0"} + with_rdma().flags);
    const Scrape scrape{outcome.out};
    EXPECT_EQ(scrape.reason("namespaces"), "permission") << lacking;
    EXPECT_EQ(scrape.value("pmu_exporter_collector_success", {{"collector", "rdma"}}), 0);
    EXPECT_THAT(outcome.err, HasSubstr(lacking));
    const Finding finding = CheckReport{with_rdma(wrapper)}.finding(kRdmaTopic);
    EXPECT_EQ(finding.level, "problem");
    EXPECT_THAT(finding.remedy, HasSubstr(lacking));
  }
  EXPECT_EQ(CheckReport{with_rdma(as_nobody("+sys_admin,+sys_ptrace"))}.finding(kRdmaTopic).level,
            "ok");
}

TEST_F(WorkloadRdma, CheckWarnsOfAHiddenFunctionWithoutTheCollector) {
  set_netns_mode("exclusive");
  // rxe has no PCI function. The kernel's directory of virtual devices stands in for one.
  const TempTree sysfs{{"bus/pci/devices/.keep", ""}};
  must_run("ln -s /sys/devices/virtual " + sysfs.path("bus/pci/devices/0000:3b:00.2"));
  const Exporter::Options options{.flags = {"--path.sysfs", sysfs.root()}};
  add_host_device();
  EXPECT_EQ(count_of(kRdmaTopic, CheckReport{options}.text()), 0);
  must_run("ip link delete wire");
  ASSERT_TRUE(eventually([] { return !path_exists("/sys/devices/virtual/infiniband"); }));
  add_pod("trainer-0").take_a_device();
  const Finding finding = CheckReport{options}.finding(kRdmaTopic);
  EXPECT_EQ(finding.level, "warning");
  EXPECT_THAT(finding.summary, HasSubstr("0000:3b:00.2"));
  EXPECT_THAT(finding.remedy, HasSubstr("--collector.rdma"));
}

}  // namespace
}  // namespace pmu::test
