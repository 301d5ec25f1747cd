// What single requests get, as a Prometheus sends them.
#include <fmt/core.h>

#include <csignal>
#include <thread>

#include "support/waiting.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

const std::string kCoreTotal = "container_perf_events_total";

Scrape visit(const Exporter& exporter, const std::string& agent = "Prometheus/3") {
  return Scrape{http_get(exporter.port(), "/metrics",
                         "X-Prometheus-Scrape-Timeout-Seconds: 10\r\nUser-Agent: " + agent + "\r\n")
                    .body};
}

Series faults_of(const Scrape& scrape, const TestCgroup& cgroup) {
  return scrape.select(kCoreTotal, {{"id", cgroup.id()}, {"event", "page-faults"}}).at(0);
}

bool is_zero_at_birth(const Series& series) {
  return series.value == 0 && series.stamp;
}

double wall_seconds() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

using StartAtZero = Privileged;

TEST_P(EachEngine, GivesEachPrometheusAZeroAtBirthAndOtherClientsTheValue) {
  const Exporter exporter{with_engine(config("page-faults"))};
  for (const char* agent : {"one", "other"}) visit(exporter, agent);
  const double before = wall_seconds();
  const TestCgroup job{top(), "job"};
  exporter.wait_for(job);
  const double after = wall_seconds();
  job.run(touch_pages(1000));

  const double value = exporter.scrape().total("page-faults", job);
  EXPECT_GE(value, 1000);
  for (const char* agent : {"one", "other"}) {
    const Scrape first = visit(exporter, agent);
    EXPECT_TRUE(is_zero_at_birth(faults_of(first, job)));
    EXPECT_GE(faults_of(first, job).stamp, before);
    EXPECT_LE(faults_of(first, job).stamp, after + 0.001);
    EXPECT_GE(faults_of(first, top()).value, value);
    const Series second = faults_of(visit(exporter, agent), job);
    EXPECT_EQ(second.value, value);
    EXPECT_FALSE(second.stamp);
  }
}

TEST_F(StartAtZero, HoldsForEveryCounterOfACgroupAndNothingElse) {
  const Exporter exporter{{.config = config("page-faults") + "scheduler: {histogram: true}"}};
  const TestCgroup victim{top(), "victim"};
  const TestCgroup culprit{top(), "culprit"};
  const auto one = victim.start(hog(last_cpu()));
  const auto other = culprit.start(hog(last_cpu()));
  ASSERT_TRUE(eventually(
      [&] { return !exporter.scrape().select("pmu_cpu_contention_seconds_total").empty(); }));
  std::set<std::string> stamped;
  const Scrape first = visit(exporter);
  for (const Series& series : first.all()) {
    const bool counts = series.labels.contains("id") && !series.name.ends_with("_ratio");
    EXPECT_EQ(is_zero_at_birth(series), counts) << series.name;
    if (series.stamp) stamped.insert(series.name);
  }
  EXPECT_EQ(stamped.size(), 7) << testing::PrintToString(stamped);
}

TEST_F(StartAtZero, CanBeTurnedOff) {
  const Exporter exporter{{.config = config("page-faults") + "series: {start_at_zero: false}"}};
  top().run(touch_pages(1000));
  EXPECT_GE(faults_of(visit(exporter), top()).value, 1000);
}

TEST_F(StartAtZero, IsLeftOutWhereTheValueCouldNotFollow) {
  const Exporter exporter{{.config = config("page-faults", "linger: 0s")}};
  const TestCgroup job{top(), "job"};
  job.run(touch_pages(1000));
  job.remove();
  EXPECT_GE(faults_of(visit(exporter), job).value, 1000);
}

TEST_F(StartAtZero, FollowsAReloadOnlyForWhatItAddsOrHasNotYetGiven) {
  const TempTree files;
  const std::string file = files.write("config.yaml", config("page-faults"));
  const Exporter exporter{{.flags = {"--config.file=" + file, "--web.enable-lifecycle"}}};
  visit(exporter);
  const TestCgroup job{top(), "job"};
  job.run(touch_pages(1000));
  ASSERT_TRUE(is_zero_at_birth(faults_of(visit(exporter), job)));

  const double before = wall_seconds();
  files.write("config.yaml",
              config("page-faults, task-clock") + "labels: {rules: ['/(?P<new>.*)']}");
  ASSERT_EQ(http_raw(exporter.port(), "POST /-/reload HTTP/1.0\r\n\r\n").status, 200);
  const Scrape reloaded = visit(exporter);
  // The one has had its value under the old labels, and the other only its zero.
  EXPECT_GE(faults_of(reloaded, top()).value, 1000);
  EXPECT_TRUE(is_zero_at_birth(faults_of(reloaded, job)));
  EXPECT_LT(faults_of(reloaded, job).stamp, before + 0.001);
  EXPECT_GE(reloaded.select(kCoreTotal, {{"id", top().id()}, {"event", "task-clock"}}).at(0).stamp,
            before);
  EXPECT_GE(faults_of(visit(exporter), job).value, 1000);
}

class FinalScrape : public Privileged {
 protected:
  [[nodiscard]] Exporter::Options waiting(const std::string& timeout) const {
    return {.config = config("page-faults") + "labels: {wait: 1h}",
            .flags = {"--web.final-scrape-timeout=" + timeout, "--path.rootfs=" + host_.root()}};
  }
  static void tell_to_stop(Exporter& exporter) {
    exporter.process().signal(SIGTERM);
    ASSERT_TRUE(eventually([&] { return count_of("final scrape", exporter.log()) == 1; }));
  }

 private:
  TempTree host_{{"var/log/pods/none", ""}};
};

TEST_F(FinalScrape, WaitsUntilEachRecentScraperHasAllTotals) {
  Exporter exporter{waiting("1h")};
  for (const char* agent : {"one", "other"}) visit(exporter, agent);
  const TestCgroup job{top(), "job"};
  job.run(touch_pages(1000));
  job.remove();
  tell_to_stop(exporter);
  for (const char* agent : {"one", "other"}) {
    EXPECT_TRUE(is_zero_at_birth(faults_of(visit(exporter, agent), job)));
    std::this_thread::sleep_for(100ms);
    EXPECT_GE(faults_of(visit(exporter, agent), job).value, 1000);
  }
  EXPECT_TRUE(eventually([&] { return !exporter.process().running(); }));
}

TEST_F(FinalScrape, ShowsWhatWasHeldBackForItsName) {
  Exporter exporter{waiting("1h")};
  const TestCgroup pods{top(), "kubepods"};
  const TestCgroup pod{pods, "pod" + std::string(32, '1')};
  pod.run(touch_pages(1000));
  ASSERT_FALSE(visit(exporter).has(pod));
  tell_to_stop(exporter);
  std::string last;
  EXPECT_TRUE(eventually([&] {
    const Scrape scrape = visit(exporter);
    if (!scrape.text().empty()) last = scrape.text();
    return scrape.has(pod) && faults_of(scrape, pod).value >= 1000;
  })) << last
      << exporter.log();
}

TEST_F(FinalScrape, EndsWithItsTimeoutASecondSignalOrNoScraper) {
  Exporter timed{waiting("200ms")};
  Exporter signalled{waiting("1h")};
  Exporter unvisited{waiting("1h")};
  visit(timed);
  visit(signalled);
  (void)unvisited.scrape();
  tell_to_stop(timed);
  tell_to_stop(signalled);
  signalled.process().signal(SIGINT);
  unvisited.process().signal(SIGTERM);
  for (Exporter* exporter : {&timed, &signalled, &unvisited}) {
    EXPECT_TRUE(eventually([&] { return !exporter->process().running(); }));
  }
  EXPECT_THAT(timed.log(), HasSubstr("a scraper lacks the last totals"));
}

}  // namespace
}  // namespace pmu::test
