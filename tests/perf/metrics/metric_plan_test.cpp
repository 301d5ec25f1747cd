#include <fmt/format.h>
#include <gmock/gmock.h>

#include "perf/events/event_list.h"
#include "perf/metrics/models.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

ModelHost bare_host(const std::string& title = "Zen 4") {
  return {model_titled(title), ""};
}

std::vector<std::string> groups_in(const MetricPlan& plan) {
  std::vector<std::string> groups;
  for (const GroupRequest& group : plan.groups) {
    std::string& labels = groups.emplace_back(group.profile);
    for (const EventRequest& event : group.events)
      labels += (labels.empty() ? "" : " ") + event.label;
  }
  return groups;
}

/// Each as `name = formula`, or its problem.
std::vector<std::string> metrics_in(const MetricPlan& plan) {
  std::vector<std::string> lines;
  for (const HostMetric& metric : plan.metrics) {
    lines.push_back(metric.problem ? metric.problem->message()
                                   : fmt::format("{} = {}", metric.name, to_text(metric.formula)));
  }
  return lines;
}

MetricSettings custom_metrics(std::initializer_list<std::string> exprs) {
  MetricSettings settings;
  for (const std::string& expr : exprs) {
    settings.custom.push_back({fmt::format("m{}", settings.custom.size()), expr});
  }
  return settings;
}

TEST(MetricPlan, BringsTheEventsOrTheProfileOfABuiltInMetric) {
  const MetricPlan plan = bare_host().plan({.names = {"IPC", "llc_miss_ratio", "ipc"}});
  EXPECT_THAT(metrics_in(plan), ElementsAre("ipc = instructions / cycles",
                                            R"(llc_miss_ratio = llc\-misses / llc\-references)"));
  EXPECT_THAT(groups_in(plan), ElementsAre("instructions cycles", "cache"));
}

TEST(MetricPlan, GivesTopdownLevel2WithoutTables) {
  for (const char* title : {"Sapphire Rapids", "Zen 4"}) {
    const MetricPlan plan = bare_host(title).plan({.names = {"TopdownL2"}});
    EXPECT_THAT(metrics_in(plan), testing::AllOf(testing::SizeIs(8), Each(HasSubstr("_ratio = "))));
    EXPECT_THAT(groups_in(plan), ElementsAre("topdown-l2")) << title;
  }
}

TEST(MetricPlan, KeepsEachMetricInOneGroupWhereThereIsRoom) {
  const MetricSettings settings =
      custom_metrics({"r1", "r2", "r1 / r2", "r3 / r1", "(r4 + r5) / r1", "r6 / r7"});
  EXPECT_THAT(groups_in(bare_host().plan(settings, {}, 6)), ElementsAre("r1 r2 r3 r4 r5", "r6 r7"));
  EXPECT_THAT(groups_in(bare_host().plan(settings, {}, 4)),
              ElementsAre("r1 r2 r3", "r6 r7", "r4 r5"));
  EXPECT_THAT(groups_in(bare_host().plan(custom_metrics({"r1 + r2 + r3 + r4 + r5"}), {}, 2)),
              ElementsAre("r1 r2", "r3 r4", "r5"));
}

TEST(MetricPlan, DoesNotPartTheEventsOfIpc) {
  const MetricPlan plan =
      bare_host().plan(custom_metrics({"r1 / instructions"}), {{.profile = "basic"}});
  EXPECT_THAT(groups_in(plan), ElementsAre("instructions cycles r1", "basic"));
}

TEST(MetricPlan, TakesTheLabelsOfTheConfigsOwnEvents) {
  const auto listed = value_of(parse_event_list("cpu/event=0xc1,name=ops/", Scope::kCore));
  const MetricPlan plan = bare_host().plan(custom_metrics({"ops / cycles"}), listed);
  EXPECT_THAT(groups_in(plan), ElementsAre("ops", "cycles"));
}

TEST(MetricPlan, CountsOnlyTheBranchThatTheHostTakes) {
  const MetricPlan plan = bare_host().plan(
      custom_metrics({"r1 / #num_cores if #SMT_on else r2 / #slots",
                      "nosuch if has_event(nosuch) else r3 * #system_tsc_freq", "r4 / #slots"}));
  EXPECT_THAT(metrics_in(plan), ElementsAre("m0 = r1 / 2", "m1 = r3 * 2100000000",
                                            HasSubstr("does not tell its slots")));
  EXPECT_THAT(groups_in(plan), ElementsAre("r1", "r3"));
  EXPECT_EQ(plan.constants.at("has_event(nosuch)"), 0);
}

TEST(MetricPlan, BringsNoEventsForAMetricThatItRefuses) {
  MetricSettings settings = custom_metrics({"cycles / nosuch", R"(power@energy\-pkg@ / cycles)"});
  settings.names = {"tma_retiring"};
  const MetricPlan plan = bare_host().plan(settings);
  EXPECT_THAT(metrics_in(plan), ElementsAre(HasSubstr("give the vendor's tables"),
                                            HasSubstr("metric m0: cannot count nosuch"),
                                            HasSubstr("which only a whole socket has")));
  EXPECT_THAT(plan.groups, IsEmpty());
}

TEST(MetricPlan, LetsNoCustomMetricChangeAVendorsFormula) {
  const TempTree tables{{"mapfile.csv", "AuthenticAMD-25-11,v1,z,core\n"},
                        {"z/m.json", R"([{"MetricName": "width", "MetricExpr": "6 * cycles"},
        {"MetricName": "use", "MetricExpr": "r1 / width", "ScaleUnit": "100%"},
        {"MetricName": "hen", "MetricExpr": "egg"}, {"MetricName": "egg", "MetricExpr": "hen"},
        {"MetricName": "torn", "MetricExpr": "r1 +"}])"}};
  const ModelHost host{model_titled("Zen 4"), tables.root()};
  const MetricPlan plan = host.plan(
      {.names = {"use", "hen", "torn"}, .custom = {{"width", "r2"}, {"half", "use / 2"}}});
  EXPECT_THAT(
      metrics_in(plan),
      ElementsAre("use = r1 / (6 * cycles) * 100", HasSubstr("(hen > egg > hen)"),
                  HasSubstr("the formula ends"), "width = r2", "half = r1 / (6 * cycles) / 2"));
}

TEST(MetricPlan, RewritesIntelsFormulasForOneKindOfCore) {
  const TempTree tables{
      {"mapfile.csv",
       "GenuineIntel-6-97,V1,/e.json,hybridcore,0x40,0x1,Core\n"
       "GenuineIntel-6-97,V1,/m.json,metrics,0x40,0x1,Core\n"
       "GenuineIntel-6-97,V1,/l.json,retire latency,,,\n"},
      {"e.json", R"({"Events": [{"EventName": "A.B", "EventCode": "0x10"}]})"},
      {"l.json", R"({"Data": {"A.B": {"MEAN": 6.5}}})"},
      {"m.json", R"({"Metrics": [{"MetricName": "Stalls", "Category": "TMA", "Level": 3,
        "Events": [{"Name": "A.B:c2:e1:SUP", "Alias": "a"}, {"Name": "A.B:retire_latency", "Alias": "b"},
                   {"Name": "PERF_METRICS.RETIRING", "Alias": "c"}],
        "Constants": [{"Name": "HYPERTHREADING_ON", "Alias": "smt"}, {"Name": "20", "Alias": "w"}],
        "Formula": "a * b / DURATIONTIMEINSECONDS if c > = w * smt else #NA"}]})"}};
  const ModelHost host{model_titled("Alder Lake"), tables.root()};
  for (const char* name : {"stalls", "tma_stalls", "TopdownL3", "cpu_core/Stalls"}) {
    EXPECT_THAT(metrics_in(host.plan({.names = {name}})),
                ElementsAre(R"(cpu_core/Stalls = cpu_core@A.B\,cmask\=2\,edge\=1@k * 6.5 / )"
                            R"(duration_time if cpu_core@topdown\-retiring@ >= 20 else NaN)"));
  }
  tables.write("m.json", R"({"Metrics": [{"MetricName": 7}]})");
  EXPECT_THAT(metrics_in(host.plan({.names = {"stalls"}})),
              ElementsAre(HasSubstr("cannot read the metrics of")));
}

}  // namespace
}  // namespace pmu::test
