#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "captures/file/files.h"
#include "captures/report/formats.h"
#include "captures/report/workloads.h"
#include "support/capture_files.h"

namespace pmu::test {
namespace {

using nlohmann::json;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::uint64_t kMs = 1'000'000;

/// Four intervals of 10 ms. In the second, a neighbour takes the victim's CPU, and the third has no
/// waits measured.
class ReportedWaits : public testing::Test {
 protected:
  ReportInput write_incident() {
    auto writer = value_of(CaptureWriter::create(tree_.path("a.pmu"), {}));
    must(writer.write(Subject{.id = "/pod/victim", .labels = {{"cgroup_kind", "container"}}}));
    std::uint64_t seq = 0;
    for (std::int64_t tick = 1; tick <= 4; ++tick) {
      const std::uint64_t burst = tick == 2 ? kMs : 0;
      const auto add = [&](const std::string& id, std::uint64_t used, SampleWaits waits) {
        must(writer.write(Sample{.seq = ++seq,
                                 .time_ns = tick * 10'000'000,
                                 .interval_ns = 10'000'000,
                                 .id = id,
                                 .values = {{"task-clock", used}},
                                 .waits = tick == 3 ? std::nullopt : std::optional{waits}}));
      };
      for (const char* id : {"/pod", "/pod/victim", "/pod/victim/inside"}) {
        add(id, 0, {.by_cause = {0, 6 * burst, 0, 0, 2 * burst, 0}});
      }
      add("/<neighbour>", 10 * burst, {.by_cause = {2 * burst}, .caused = 6 * burst});
      add("/bystander", 5 * kMs, {});
      add("/idle", 0, {});
    }
    must(writer.finish());
    return value_of(ReportInput::open({tree_.path("a.pmu")}));
  }

  TempTree tree_;
  ReportInput input_ = write_incident();
  CaptureSummary summary_ = value_of(summarize(input_));
  std::string text_;
  Sink out_ = [this](std::string_view piece) { text_ += piece; };
};

TEST_F(ReportedWaits, RankWorkloadsOfWhichNoneLiesInAnother) {
  std::vector<std::string> ids;
  for (const std::size_t place : rank_workloads(summary_))
    ids.push_back(summary_.subjects[place].subject.id);
  EXPECT_THAT(ids, ElementsAre("/pod/victim", "/<neighbour>", "/bystander"));
}

TEST_F(ReportedWaits, LeadTheTextAndShowACgroupThatOnlyWaited) {
  write_text_summary(summary_, out_);
  EXPECT_THAT(text_, HasSubstr(R"(
Waiting for a CPU
     waited    caused  workload
    8.00 ms       0 s  /pod/victim (contention 75%, wakeup 25%)
    2.00 ms   6.00 ms  /<neighbour> (self 100%)
)"));
  EXPECT_THAT(text_, HasSubstr("  cpu-wait:contention   6.00 ms   0.200       0       0   0.600   "
                               "0.600   0.600 threads  no value in 1 of 4 samples\n"));
  EXPECT_THAT(text_, Not(HasSubstr("throttled")));
  EXPECT_THAT(text_, HasSubstr("Idle throughout, and not shown: 1\n"));
}

TEST_F(ReportedWaits, AreRowsOfCsvOnlyOnRequest) {
  must(write_csv_samples(input_, summary_, out_));
  write_csv_summary(summary_, out_);
  EXPECT_THAT(text_, Not(HasSubstr("wait")));
  must(write_csv_samples(input_, summary_, out_, CsvRows::kEventsAndWaits));
  write_csv_summary(summary_, out_, CsvRows::kEventsAndWaits);
  EXPECT_THAT(text_, HasSubstr(",/pod,cpu-wait,8000000,800000000,1,seconds,1e-09\n"));
  EXPECT_THAT(text_, HasSubstr(",/pod,cpu-wait:throttled,0,0,1,seconds,1e-09\n"));
  EXPECT_THAT(text_, HasSubstr(",/pod,cpu-wait,,,0,seconds,1e-09\n"));
  EXPECT_THAT(text_, HasSubstr(",/<neighbour>,cpu-wait-caused,3,1,6000000,200000000,"));
}

TEST_F(ReportedWaits, StandBesideTheEventsInJson) {
  must(write_json_report(input_, summary_, true, out_));
  const json report = json::parse(text_);
  const json& neighbour = report.at("subjects").at(1);
  EXPECT_EQ(neighbour.at("events").size(), 1);
  EXPECT_EQ(neighbour.at("waits").at("all").at("missing"), 1);
  EXPECT_EQ(neighbour.at("waits").at("by_cause").at("self").at("total"), 2 * kMs);
  EXPECT_EQ(neighbour.at("waits").at("caused").at("total"), 6 * kMs);
  EXPECT_EQ(report.at("samples").at(9).at("wait_caused_ns"), 6 * kMs);
}

TEST_F(ReportedWaits, AreCountersOfTheTrace) {
  must(write_trace(input_, summary_, out_));
  EXPECT_THAT(text_,
              HasSubstr(R"("ts":10000.000,"name":"cpu-wait-caused","args":{"threads":0.6})"));
  EXPECT_THAT(text_, HasSubstr(R"("ts":20000.000,"name":"cpu-wait","args":{"measured share":0})"));
}

TEST_F(ReportedWaits, AreOverlaidOnOneScale) {
  must(write_html_report(input_, summary_, out_));
  const std::size_t begin = text_.find("<h3>Waited for a CPU");
  const std::string chart = text_.substr(begin, text_.find("</svg>", begin) - begin);
  EXPECT_THAT(chart, HasSubstr("<span>0.8</span>"));
  EXPECT_THAT(chart, HasSubstr(R"("curve w0" d="M0 100H250V0H500V100H1000V100Z")"));
  EXPECT_THAT(chart, HasSubstr(R"("curve w1" d="M0 100H250V75H500V100H1000V100Z")"));
  EXPECT_THAT(chart, HasSubstr(R"("gap" d="M0 100H500V0H750V100H1000V100Z")"));
  EXPECT_THAT(text_, Not(HasSubstr("<neighbour>")));
}

TEST_F(ReportedWaits, StandAbovePlotsThatShareAScaleForEachEvent) {
  must(write_html_report(input_, summary_, out_));
  const auto cpus_of = [&](const std::string& name) {
    const std::size_t plot = text_.find("task-clock over time", text_.find("<h2>" + name));
    const std::size_t path = text_.find(R"(class="mean")", plot);
    return text_.substr(path, text_.find("/>", path) - path);
  };
  EXPECT_THAT(cpus_of("/&#60;neighbour"), HasSubstr("H250V0H500"));
  // Half a CPU throughout, beside a burst of a whole one.
  EXPECT_THAT(cpus_of("/bystander"), HasSubstr("V50H1000"));
}

TEST_F(ReportedWaits, AreNotMadeUpForAFileWithoutThem) {
  const auto input = value_of(ReportInput::open({version_1_file()}));
  const auto summary = value_of(summarize(input));
  write_text_summary(summary, out_);
  write_csv_summary(summary, out_, CsvRows::kEventsAndWaits);
  must(write_json_report(input, summary, true, out_));
  must(write_trace(input, summary, out_));
  EXPECT_THAT(text_, Not(HasSubstr("wait")));
  must(write_html_report(input, summary, out_));
  EXPECT_THAT(text_, Not(HasSubstr("<h3>Waited")));
  EXPECT_THAT(text_, HasSubstr("<h3>Used a CPU"));
}

}  // namespace
}  // namespace pmu::test
