#include <set>

#include "base/text.h"
#include "perf/counters/attributes.h"
#include "perf/events/event_list.h"
#include "perf/events/machine.h"
#include "perf/events/task_plan.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Plan plan_list(const Catalog& host, const std::string& list, Scope scope = Scope::kCore) {
  return make_plan(host, scope, value_of(parse_event_list(list, host)));
}

EventSpec only_spec(const Catalog& host, const std::string& text) {
  const auto specs = value_of(resolve(host, Scope::kCore, request(text)));
  EXPECT_EQ(specs.size(), 1) << text;
  return specs.at(0);
}

std::string type_and_config(const Catalog& host, const std::string& text) {
  const EventSpec spec = only_spec(host, text);
  return fmt::format("{} {:#x}", spec.type, spec.config[0]);
}

Catalog cascade_lake() {
  return Machine{"cascadelakex", "GenuineIntel-6-55-7"}.catalog();
}

TEST(Terms, ThatShapeOnlySamplesOrPerfsOutputAreAccepted) {
  for (const std::string_view term :
       words("period=100003 percore=1 percore metric-id=x freq=99 time=0 call-graph=dwarf "
             "stack-size=8192 max-stack=5 nr=1 branch_type=any overwrite no-overwrite inherit "
             "no-inherit=0 aux-output aux-action=pause aux-sample-size=4096 ratio-to-prev=0.5 "
             "config3=0 @sink=tmc")) {
    EXPECT_EQ(type_and_config(server(), fmt::format("cpu/event=0x51,umask=0x1,{}/", term)),
              "4 0x151");
  }
  EXPECT_EQ(type_and_config(server(), "sched:sched_wakeup/call-graph=fp/k"), "2 0x136");
}

TEST(Terms, MayFollowAnEventAndHoldAGenericOrARawOne) {
  EXPECT_EQ(type_and_config(hybrid_laptop(), "cpu_core/cycles/"), "0 0x400000000");
  EXPECT_EQ(type_and_config(server(), "cpu/r1a8/"), "4 0x1a8");
  EXPECT_EQ(type_and_config(server(), "cs/name=switches/"), "1 0x3");
  EXPECT_EQ(request("cs/name=switches/").label, "switches");
  EXPECT_EQ(type_and_config(cascade_lake(), "uops_issued.any/cmask=1/"), "4 0x100010e");
  EXPECT_EQ(request("cpu/event=1,name='a:b=1,c'/").label, "a:b=1,c");
}

TEST(Terms, ChooseCpus) {
  EXPECT_THAT(only_spec(server(), "cs/cpu=0,cpu=8-9/").cpus, ElementsAre(0, 8, 9));
  EXPECT_THAT(only_spec(hybrid_laptop(), "cs/cpu=cpu_core/").cpus, ElementsAre(0, 1));
}

TEST(Terms, CannotChooseCpusForATask) {
  const auto groups = parse_event_list("{cs/cpu=0/,faults},sched:*up/cpu=1/", Scope::kCore);
  const Plan plan = make_task_plan(server(), value_of(groups));
  EXPECT_THAT(outline(plan), ElementsAre("0189: faults"));
  EXPECT_THAT(plan.events.at(0).problem.value().cause, HasSubstr("follow it to every CPU"));
}

TEST(Grammar, TakesDownOnlyTheEventThatCannotBeHonoured) {
  const std::map<std::string, std::string> causes{
      {"cycles:R", "only sampling can measure"},
      {"cpu/event=1,config3=1/", "only config, config1 and config2"},
      {"cs/no-inherit/", "children cannot be left out"},
      {"cs/cpu=5/", "no online CPU among those of cpu="},
      {"cs/cpu=big/", "neither CPUs nor a PMU"},
      {"cycles/edge=1/", "has no term \"edge\""},
      {"user_time", "perf works out itself"},
      {"net:*", "matches no tracepoint"},
      {"sched:*/name=all/", "cannot share a name"}};
  for (const auto& [text, cause] : causes) {
    const Plan plan = plan_list(server(), "{faults," + text + "},branches");
    EXPECT_THAT(outline(plan), ElementsAre("0189: faults", "0189: branches")) << text;
    EXPECT_THAT(plan.events.at(1).problem.value().cause, HasSubstr(cause));
  }
}

TEST(Modifiers, BeyondTheLevelsKeepTheirMeaningForCounting) {
  const EventSpec cycles = only_spec(server(), "cycles");
  for (const std::string_view letters : words("p pp ppp P S W b X")) {
    EXPECT_EQ(only_spec(server(), fmt::format("cycles:{}", letters)), cycles);
  }
  EXPECT_TRUE(only_spec(server(), "cycles:D").pinned);
  EXPECT_TRUE(only_spec(server(), "cpu/event=0x3c/D").pinned);
  EXPECT_TRUE(only_spec(server(), "sched:sched_wakeup:D").pinned);
  EXPECT_TRUE(only_spec(server(), "cycles:e").exclusive);
  EXPECT_EQ(only_spec(server(), "cycles:G").exclude, Exclusions{.host = true});
  EXPECT_TRUE(attributes_of(only_spec(server(), "cycles:I")).exclude_idle);
}

TEST(Modifiers, YieldToAUnitMaskOfTheSameLetters) {
  const Catalog host = cascade_lake();
  const auto reads = [&](const std::string& text) {
    return value_of(resolve(host, Scope::kUncore, request(text))).at(0);
  };
  EXPECT_EQ(reads("UNC_M_CAS_COUNT:RD").config[0], 0x304);
  EXPECT_FALSE(reads("UNC_M_CAS_COUNT:RD").pinned);
  EXPECT_EQ(reads("UNC_M_CAS_COUNT:RD:D").config[0], 0x304);
  EXPECT_TRUE(reads("UNC_M_CAS_COUNT:RD:D").pinned);
  EXPECT_EQ(spelled(host, "UOPS_ISSUED.ANY:I"), "cpu 0x80010e");
  EXPECT_EQ(only_spec(host, "UOPS_ISSUED.ANY//I").exclude, Exclusions{.idle = true});
  EXPECT_THAT(spelled(host, "UOPS_ISSUED.ANY:R"), HasSubstr("only sampling"));
}

TEST(Libpfm, GivesGenericEventsItsAttributesAndPrefixes) {
  EXPECT_EQ(spelled(server(), "page-faults:u=1"), "software 0x2 no-kernel");
  EXPECT_EQ(spelled(server(), "perf::cycles:u=0:k=1:period=9"), "cpu 0x0 no-user");
  EXPECT_EQ(type_and_config(server(), "perf_raw::r01c2"), "4 0x1c2");
}

TEST(EventList, HasGroupsListsAndPatterns) {
  const auto groups = [](const std::string& list) { return outline(plan_list(server(), list)); };
  EXPECT_THAT(groups("{cycles,cs}"), ElementsAre("0189: cycles cs"));
  EXPECT_THAT(groups("{cycles,faults:k,cpu/edge,event=1/}:u"),
              ElementsAre("0189: cycles:u faults:ku cpu/edge,event=1/u"));
  EXPECT_THAT(groups("cycles, cs"), ElementsAre("0189: cycles", "0189: cs"));
  EXPECT_THAT(groups("ipc{cycles,instructions}:S,cs"),
              ElementsAre("0189: cycles instructions", "0189: cs"));
  EXPECT_THAT(groups("sched:sched_*"), ElementsAre("0189: sched:sched_switch sched:sched_wakeup"));
  EXPECT_THAT(groups("s?hed:*up:kD"), ElementsAre("0189: sched:sched_wakeup:kD"));
  EXPECT_FALSE(plan_list(server(), "{cycles,cs}").groups.at(0).may_split);
  EXPECT_TRUE(plan_list(server(), "{cycles,cs}:W").groups.at(0).may_split);
}

TEST(EventList, KeepsCadvisorsNamesApart) {
  EXPECT_THAT(outline(plan_list(server(), "imc_0/reads,imc_1/writes", Scope::kUncore)),
              ElementsAre("uncore_imc_0 08: reads", "uncore_imc_1 08: writes"));
}

TEST(EventList, SaysWhatIsMalformed) {
  const std::map<std::string, std::string> causes{{"{a,b", "lacks its closing brace"},
                                                  {"{a,{b}}", "cannot hold a group"},
                                                  {"{a}{b}", "a comma is missing"},
                                                  {"a}", "a comma is missing"},
                                                  {"{a,b}:z", "not a modifier"},
                                                  {"a,,b", "is empty"},
                                                  {"a;b", "not one event"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT(message_of(parse_event_list(text, Scope::kCore)), HasSubstr(cause)) << text;
  }
}

TEST(EventList, RefusesAPatternThatWouldPassTheLimitOnEvents) {
  Catalog host = server();
  host.tracepoints = [](std::string_view, std::string_view) { return std::uint64_t{1}; };
  host.all_tracepoints = [] {
    std::vector<std::string> names(600);
    for (std::size_t i = 0; i < names.size(); ++i) names[i] = fmt::format("sys:call{}", i);
    return names;
  };
  const Plan plan = plan_list(host, "sys:*,sys:*:k");
  ASSERT_EQ(plan.events.size(), 601);
  EXPECT_THAT(plan.events.back().problem.value().cause, HasSubstr("the limit of 1024"));
}

TEST(DurationTime, IsOneCpusClockInWhicheverListItStands) {
  for (const char* text : {"duration_time", "tool/duration_time/"}) {
    const auto groups = value_of(parse_event_list(text, Scope::kCore));
    EXPECT_THAT(make_plan(server(), Scope::kCore, groups).events, IsEmpty());
    const Plan plan = make_plan(server(), Scope::kUncore, groups);
    EXPECT_THAT(outline(plan), ElementsAre("tool 0: duration_time"));
    EXPECT_EQ(plan.groups.at(0).members.at(0).spec.type, PERF_TYPE_SOFTWARE);
    EXPECT_EQ(plan.groups.at(0).members.at(0).spec.config[0], PERF_COUNT_SW_CPU_CLOCK);
  }
}

/// The PMUs, of these, that count the event.
std::vector<std::string> instances(const std::string& text, std::string_view pmus) {
  Catalog host{.online = {0}};
  for (const std::string_view name : words(pmus)) {
    host.pmus.push_back(uncore_pmu(std::string{name}, 20, {0}));
  }
  std::vector<std::string> names;
  for (const EventSpec& spec : value_of(resolve(host, Scope::kUncore, request(text)))) {
    names.push_back(spec.pmu);
  }
  return names;
}

TEST(PmuInstances, HaveAnySuffix) {
  EXPECT_THAT(instances("uncore_imc_*/reads/", "uncore_cha_0 uncore_imc_0 uncore_imc_1"),
              ElementsAre("uncore_imc_0", "uncore_imc_1"));
  EXPECT_THAT(instances("dwc_rootport/reads/", "dwc_rootport_3018 dwc_rootport_b00 dwc_rootport_c"),
              ElementsAre("dwc_rootport_3018", "dwc_rootport_b00", "dwc_rootport_c"));
  EXPECT_THAT(
      instances("hisi_sccl1_ddrc/reads/", "hisi_sccl1_ddrc0 hisi_sccl1_ddrc1 hisi_sccl3_ddrc0"),
      ElementsAre("hisi_sccl1_ddrc0", "hisi_sccl1_ddrc1"));
  EXPECT_THAT(instances("imc_1/reads/", "uncore_imc_1 uncore_imc_10"), ElementsAre("uncore_imc_1"));
}

TEST(PmuInstances, AreFoundByATablesUnitWithAComma) {
  const TempTree tables{
      {"arch/arm64/mapfile.csv", "0x00000000480fd010,v1,hip08,core\n"},
      {"arch/arm64/hip08/a.json",
       R"([{"EventName": "flux_wr", "ConfigCode": "0x2", "Unit": "hisi_sccl,ddrc"}])"}};
  const Machine machine{"neoverse-n1", "0x480fd010", tables.root()};
  for (const std::string pmu : {"hisi_sccl1_ddrc0", "hisi_sccl3_ddrc1", "hisi_sccl1_l3c0"}) {
    machine.sysfs.write("bus/event_source/devices/" + pmu, {{"type", "20"}, {"cpumask", "0"}});
  }
  EXPECT_EQ(spelled(machine.catalog(), "flux_wr", Scope::kUncore),
            "hisi_sccl1_ddrc0 0x2 + hisi_sccl3_ddrc1 0x2");
}

TEST(PmuInstances, OfOneKindCountAllOrNone) {
  Catalog host = server();
  host.pmus.at(3).formats.erase("umask");
  EXPECT_EQ(spelled(host, "imc*/event=1,umask=1/", Scope::kUncore),
            "uncore_imc_0 0x101 + uncore_imc_1 0x101");
  host.pmus.at(2).formats.erase("umask");
  EXPECT_THAT(spelled(host, "imc*/event=1,umask=1/", Scope::kUncore),
              AllOf(StartsWith("unknown_event"), HasSubstr("uncore_imc_1 has no term")));
}

TEST(EventList, OfPerfSpectForCascadeLakeIsTakenWhole) {
  const char* given = std::getenv("PMU_PERFSPECT_LIST");
  const std::string file = given != nullptr ? given : shared_data("event-lists/clx.txt");
  if (!path_exists(file)) GTEST_SKIP() << "NOT TESTED: " << file << " is absent";
  const Machine machine{"cascadelakex", "GenuineIntel-6-55-7"};
  for (const std::string pmu : {"uncore_iio_0", "uncore_upi_0", "cstate_core", "cstate_pkg"}) {
    machine.sysfs.write("bus/event_source/devices/" + pmu, {{"type", "50"},
                                                            {"cpumask", "0,2"},
                                                            {"format/event", "config:0-7"},
                                                            {"format/umask", "config:8-15"},
                                                            {"format/ch_mask", "config:36-43"},
                                                            {"format/fc_mask", "config:44-46"},
                                                            {"events/c6-residency", "event=0x02"}});
  }
  std::string lines;
  const std::string content = content_of(file);
  for (const std::string_view line : split(content, '\n')) {
    if (!line.starts_with('#')) lines += line;
  }
  const Catalog host = machine.catalog();
  std::set<std::string> taken;
  // A semicolon ends a group.
  for (const std::string_view members : split(lines, ';')) {
    if (members.empty()) continue;
    const auto groups = value_of(parse_event_list(fmt::format("{{{}}}", members), host));
    ASSERT_EQ(groups.size(), 1) << members;
    for (const EventRequest& event : groups[0].events) {
      EXPECT_EQ(message_of(resolve(host, groups[0].scope, event)), "no error");
      taken.insert(event.name.text);
    }
  }
  EXPECT_EQ(taken.size(), 122);
}

}  // namespace
}  // namespace pmu::test
