#include "exposition/collectors/scraper.h"

#include <gmock/gmock.h>

#include "exposition/series/text_writer.h"
#include "support/results.h"
#include "support/scrape.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

/// Gives one series of its name, and keeps the snapshot that it was shown, if it asks for one.
class NamedCollector final : public Collector {
 public:
  NamedCollector(std::string name, bool works, bool asks_for_snapshot = false)
      : name_(std::move(name)), works_(works), asks_for_snapshot_(asks_for_snapshot) {}

  CollectorOutcome collect(ScrapeContext& scrape, SeriesSink& sink) override {
    if (asks_for_snapshot_) seen_ = scrape.snapshot();
    in_time_ = Clock::now() < scrape.deadline();
    if (!works_) return {.problem = Error{.what = "cannot read " + name_}};
    sink.begin({name_, MetricType::kGauge, "One."});
    sink.sample({}, {}, 1.0);
    return {true, std::chrono::milliseconds{250}};
  }

  [[nodiscard]] const Snapshot* seen() const { return seen_.get(); }
  [[nodiscard]] bool in_time() const { return in_time_; }

 private:
  std::string name_;
  bool works_;
  bool asks_for_snapshot_;
  std::shared_ptr<const Snapshot> seen_;
  bool in_time_ = false;
};

class Scraping : public testing::Test {
 protected:
  void start_monitor() { monitor_->start({}, {.scopes = {.core = false, .uncore = false}}, log_); }

  Scrape scrape(const CollectorList& list, Instant deadline = Instant::max()) {
    std::string text;
    TextWriter writer{[&](std::string_view piece) { text += piece; }};
    const auto fabric = std::make_shared<Fabric>(sysfs_.root(), Filter{});
    Scraper{list, *monitor_, fabric, {host_, directory_, log_}, {}}.scrape(list, writer, deadline);
    writer.flush();
    return Scrape{text};
  }

 private:
  TempTree sysfs_;
  Log log_{LogLevel::kError, LogFormat::kLogfmt};
  HostSettings host_;
  CgroupDirectory directory_{{}, {}, nullptr, log_};
  std::unique_ptr<Monitor> monitor_ = value_of(Monitor::create());
};

TEST_F(Scraping, RunsTheCollectorsThatAreOnAndEachFailsAlone) {
  start_monitor();
  const Scrape all = scrape(CollectorList{{
      {"broken", "", true, std::make_shared<NamedCollector>("broken", false)},
      {"fine", "", true, std::make_shared<NamedCollector>("fine", true)},
      {"off", "", false, std::make_shared<NamedCollector>("off", true)},
  }});
  EXPECT_EQ(all.value("fine"), 1);
  EXPECT_THAT(all.select("off"), testing::IsEmpty());
  EXPECT_THAT(all.select("pmu_exporter_collector_success"), testing::SizeIs(2));
  EXPECT_EQ(all.value("pmu_exporter_collector_success", {{"collector", "broken"}}), 0);
  EXPECT_EQ(all.value("pmu_exporter_collector_success", {{"collector", "fine"}}), 1);
  EXPECT_EQ(all.value("pmu_exporter_collector_duration_seconds", {{"collector", "fine"}}), 0.25);
}

TEST_F(Scraping, ShowsEveryCollectorTheSameReadOfTheCounters) {
  start_monitor();
  const auto first = std::make_shared<NamedCollector>("first", true, true);
  const auto second = std::make_shared<NamedCollector>("second", true, true);
  scrape(CollectorList{
      {{"first", "", true, first, &Scopes::core}, {"second", "", true, second, &Scopes::uncore}}});
  EXPECT_NE(first->seen(), nullptr);
  EXPECT_EQ(first->seen(), second->seen());
}

TEST_F(Scraping, DoesNotSpendAnotherCollectorsTimeOnWaitingForTheCounters) {
  // The monitor is never started, so it never answers.
  const auto waiting = std::make_shared<NamedCollector>("waiting", true, true);
  const auto other = std::make_shared<NamedCollector>("other", true);
  scrape(CollectorList{{{"waiting", "", true, waiting, &Scopes::core}, {"other", "", true, other}}},
         Clock::now() + std::chrono::seconds{1});
  EXPECT_EQ(waiting->seen(), nullptr);
  EXPECT_FALSE(waiting->in_time());
  EXPECT_TRUE(other->in_time());
}

TEST(CollectorList, AChoiceSwitchesNothingOnAndAsksOnlyForItsOwnCounters) {
  const CollectorList chosen = all_collectors().only({"uncore", "infiniband"});
  EXPECT_FALSE(chosen.scopes().core);
  EXPECT_TRUE(chosen.scopes().uncore);
  EXPECT_TRUE(chosen.is_on("infiniband"));
  EXPECT_FALSE(chosen.only({"core"}).is_on("core"));
  EXPECT_TRUE(chosen.check_name("core"));
  EXPECT_EQ(chosen.check_name("cpu").error().remedy,
            "use core, scheduler, uncore, resctrl, infiniband or rdma");
}

}  // namespace
}  // namespace pmu::test
