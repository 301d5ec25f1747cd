// From a slow service to its culprit, as a user gets there: by the dashboard, and by the demo.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <thread>

#include "support/loads.h"
#include "support/privileged.h"
#include "support/prometheus.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using testing::ContainsRegex;
using testing::HasSubstr;

using Contention = Privileged;

/// The first query of a panel of the Contention dashboard, as it opens, over the last minute.
std::string dashboard_query(const std::string& title) {
  const auto dashboard = nlohmann::json::parse(
      content_of(PMU_SOURCE_DIR "/helm/pmu-exporter/dashboards/pmu-contention.json"));
  std::string query;
  for (const auto& panel : dashboard.at("panels")) {
    if (panel.at("title") == title) query = panel.at("targets").at(0).at("expr");
  }
  const auto fill_in = [&](const std::string& name, const std::string& value) {
    for (std::size_t at = 0; (at = query.find("$" + name)) != std::string::npos;) {
      query.replace(at, name.size() + 1, value);
    }
  };
  fill_in("__range", "1m");
  for (const auto& variable : dashboard.at("templating").at("list")) {
    if (variable.at("type") == "query") fill_in(variable.at("name"), variable.at("allValue"));
    if (variable.at("type") == "textbox") fill_in(variable.at("name"), variable.at("query"));
  }
  return query;
}

/// For ever: `processes` new ones each use `work` of the CPU at once, and then nothing runs.
Load bursts_on(int cpu, int processes, std::chrono::milliseconds work,
               std::chrono::milliseconds pause) {
  return [=] {
    pin_to(cpu);
    for (;;) {
      std::vector<std::unique_ptr<Child>> burst(processes);
      for (auto& child : burst) child = std::make_unique<Child>(spin(work));
      for (const auto& child : burst) child->wait();
      std::this_thread::sleep_for(pause);
    }
  };
}

TEST_F(Contention, TheDashboardNamesTheBurstyNeighbourOfRedisFirst) {
  const Exporter exporter{{.config = config("task-clock")}};
  const Prometheus prometheus{exporter};
  const TestCgroup redis{top(), "redis.service"};
  const TestCgroup bursty{top(), "bursty.service"};
  const TestCgroup mild{top(), "mild.service"};
  const TestCgroup bystander{top(), "bystander.service"};
  exporter.wait_for(bystander);
  ASSERT_TRUE(eventually([&] { return prometheus.query("up") == 1; }, 60s)) << prometheus.log();

  const TempTree files;
  const std::string socket = files.path("redis.sock");
  Program server{{"taskset", "-c", "0", "redis-server", "--port", "0", "--unixsocket", socket,
                  "--save", "", "--dir", files.root()}};
  redis.adopt(server.child().pid());
  ASSERT_TRUE(eventually([&] { return run({"redis-cli", "-s", socket, "ping"}).out == "PONG\n"; }))
      << server.out() << server.err();
  // The bystander has the client, which wakes redis all the time from the other CPU. It has more
  // processes than a burst, so it is the busier one however crowded the machine is.
  Program client{{"taskset", "-c", "1", "redis-benchmark", "-s", socket, "-c", "8", "-l", "-q",
                  "incr", "requests"}};
  bystander.adopt(client.child().pid());
  const auto hog = bystander.start(bursts_on(1, 8, 1min, 0ms));
  const auto bursts = bursty.start(bursts_on(0, 4, 20ms, 200ms));
  const auto ticks = mild.start(bursts_on(0, 1, 1ms, 100ms));
  std::this_thread::sleep_for(5s);

  std::vector<std::string> culprits;
  for (const Series& row : prometheus.rows(dashboard_query("Worst pairs"))) {
    std::printf("%s waited %.3f s behind %s\n", row.labels.at("workload").c_str(), row.value,
                row.labels.at("culprit").c_str());
    if (row.labels.at("workload") == "redis.service") culprits.push_back(row.labels.at("culprit"));
  }
  ASSERT_FALSE(culprits.empty()) << exporter.scrape().text();
  EXPECT_EQ(culprits.front(), "bursty.service");
  EXPECT_THAT(culprits, testing::Not(testing::Contains("bystander.service")));
  const Scrape scrape = exporter.scrape();
  EXPECT_GT(scrape.total("task-clock", bystander), scrape.total("task-clock", bursty));
}

constexpr const char* kDemo = PMU_SOURCE_DIR "/scripts/contention-demo";

/// A cgroup that has a process cannot be removed, so where this is gone, the loads are too.
std::string cgroup_of_demo(Program& demo) {
  return fmt::format("{}/pmu-demo-{}", cgroup_mount(), demo.child().pid());
}

TEST_F(Contention, TheDemoNamesTheCulpritAndCleansUp) {
  Program demo{{kDemo, PMU_EXPORTER}};
  ASSERT_EQ(demo.child().wait(), 0) << demo.out() << demo.err();
  EXPECT_THAT(demo.out(),
              ContainsRegex("shop.service waited [1-9][0-9]* ms behind backup.service"));
  EXPECT_THAT(demo.out(), HasSubstr("shop.service waited 0 ms behind encoder.service"));
  EXPECT_FALSE(std::filesystem::exists(cgroup_of_demo(demo)));
}

TEST_F(Contention, TheDemoCleansUpWhenInterrupted) {
  Program demo{{"env", "--default-signal=INT", kDemo, PMU_EXPORTER}};
  const std::string neighbour = cgroup_of_demo(demo) + "/backup.service/cgroup.procs";
  ASSERT_TRUE(eventually([&] { return !content_of(neighbour).empty(); })) << demo.err();
  demo.child().signal(SIGINT);
  EXPECT_EQ(demo.child().wait(), 128 + SIGINT);
  EXPECT_FALSE(std::filesystem::exists(cgroup_of_demo(demo)));
}

}  // namespace
}  // namespace pmu::test
