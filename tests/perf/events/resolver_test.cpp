#include <fmt/ranges.h>

#include "base/os/files.h"
#include "perf/events/hosts.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

/// Each encoding as `pmu type config[,config1] on cpus`, or the reason and message.
std::string encoded(const Catalog& host, const EventRequest& event, Scope scope) {
  const auto specs = resolve(host, scope, event);
  if (!specs) return fmt::format("{} {}", name_of(specs.error().reason), specs.error().message());
  std::vector<std::string> lines;
  for (const EventSpec& spec : *specs) {
    lines.push_back(fmt::format("{} {} {:#x}{} on {}", spec.pmu, spec.type, spec.config[0],
                                spec.config[1] != 0 ? fmt::format(",{:#x}", spec.config[1]) : "",
                                fmt::join(spec.cpus, "")));
  }
  return fmt::to_string(fmt::join(lines, " + "));
}

std::string core(const std::string& text, const Catalog& host = server()) {
  return encoded(host, request(text), Scope::kCore);
}

std::string uncore(const std::string& text, const Catalog& host = server()) {
  return encoded(host, request(text, Scope::kUncore), Scope::kUncore);
}

TEST(Resolve, OpensCoreEventsOnEveryOnlineCpu) {
  EXPECT_EQ(core("Instructions"), "cpu 0 0x1 on 0189");
  EXPECT_EQ(core("faults"), "software 1 0x2 on 0189");
  EXPECT_EQ(core("r1A8"), "cpu 4 0x1a8 on 0189");
  EXPECT_EQ(core("sched:sched_wakeup:k"), "tracepoint 2 0x136 on 0189");
}

TEST(Resolve, PacksTermsByTheirFormats) {
  EXPECT_EQ(core("cpu/event=0xd1,umask=0x20,edge/"), "cpu 4 0x420d1 on 0189");
  EXPECT_EQ(core("cpu/event=0x28f/"), "cpu 4 0x20000008f on 0189");
  EXPECT_EQ(core("cpu/config=0x1234,config1=5/"), "cpu 4 0x1234,0x5 on 0189");
}

TEST(Resolve, LetsTermsOverrideThoseOfAName) {
  EXPECT_EQ(core("mem-loads"), "cpu 4 0x1cd,0x3 on 0189");
  EXPECT_EQ(core("cpu/ldlat=4,mem-loads/"), "cpu 4 0x1cd,0x4 on 0189");
  EXPECT_EQ(core("cpu/by-core,umask=2/"), "cpu 4 0x201 on 0189");
  EXPECT_THAT(core("cpu/by-core/"), HasSubstr("needs a value for umask"));
}

TEST(Resolve, SaysWhyNot) {
  EXPECT_THAT(core("cpu/umask=0x100/"), HasSubstr("does not fit in the term's 8 bits"));
  EXPECT_THAT(core("cpu/evnt=1/"), HasSubstr("use its terms: edge, event, ldlat, umask"));
  EXPECT_THAT(core("cylces"), HasSubstr("did you mean cycles?"));
  EXPECT_THAT(core("cycles:z"), StartsWith("unknown_event"));
  EXPECT_THAT(core("cpu/event=1/", Catalog{.online = {0}}), StartsWith("no_pmu"));
  EXPECT_THAT(core("uncore_imc/reads"), HasSubstr("move it to uncore.events"));
  EXPECT_THAT(uncore("cycles"), HasSubstr("move it to core.events"));
  EXPECT_THAT(uncore("uncore_upi/reads"), StartsWith("no_pmu"));
  EXPECT_THAT(uncore("uncore_imc/reeds"), HasSubstr("did you mean reads?"));
}

TEST(Resolve, TakesAFamilyAsItsNumberedInstancesOnly) {
  const std::string both = "uncore_imc_0 14 0x304 on 08 + uncore_imc_1 15 0x304 on 08";
  EXPECT_EQ(uncore("uncore_imc/reads"), both);
  EXPECT_EQ(uncore("imc/event=4,umask=3/"), both);
  EXPECT_EQ(uncore("uncore_imc_1/READS/"), "uncore_imc_1 15 0x304 on 08");
}

TEST(Resolve, LetsACustomEventsTypeOrElseItsPrefixPickThePmu) {
  const auto custom = [](std::uint32_t type) {
    const EventRequest event{
        .label = "x", .name = {.pmu = "uncore_imc_0"}, .custom = {{type, {0xe3, 7, 0}}}};
    return encoded(server(), event, Scope::kUncore);
  };
  EXPECT_EQ(custom(0), "uncore_imc_0 14 0xe3,0x7 on 08");
  EXPECT_EQ(custom(15), "uncore_imc_1 15 0xe3,0x7 on 08");
  EXPECT_THAT(custom(99), StartsWith("no_pmu"));
}

TEST(Resolve, OpensAGenericEventOnEachKindOfCore) {
  EXPECT_EQ(core("instructions", hybrid_laptop()),
            "cpu_atom 0 0xa00000001 on 2 + cpu_core 0 0x400000001 on 01");
}

TEST(Resolve, AsksTheNameSourcesAfterSysfs) {
  Catalog host = server();
  host.name_sources.emplace_back([](const Pmu& pmu, std::string_view) {
    return pmu.name == "cpu" ? std::optional{Alias{"event=0xc0"}} : std::nullopt;
  });
  EXPECT_EQ(core("INST_RETIRED.ANY_P", host), "cpu 4 0xc0 on 0189");
  EXPECT_EQ(core("mem-loads", host), "cpu 4 0x1cd,0x3 on 0189");
}

TEST(Pmus, AreUncoreByTheirCpumaskWhateverTheirName) {
  const TempTree sysfs;
  sysfs.write("bus/event_source/devices", {{"power/type", "9\n"},
                                           {"power/cpumask", "0,28\n"},
                                           {"armv8_pmuv3/type", "8\n"},
                                           {"armv8_pmuv3/cpus", "0-1\n"},
                                           {"msr/type", "7\n"},
                                           {"broken/type", "x"}});
  const auto pmus = read_pmus(sysfs.root());
  ASSERT_EQ(pmus.size(), 3);
  EXPECT_EQ(pmus[0].kind, Pmu::Kind::kCpu);
  EXPECT_EQ(pmus[1].kind, Pmu::Kind::kOther);
  EXPECT_EQ(pmus[2].kind, Pmu::Kind::kUncore);
  EXPECT_THAT(pmus[2].cpus.value(), ElementsAre(0, 28));
}

TEST(Pmus, OfARecordedTreeHaveSplitFieldsScalesAndUnits) {
  const std::string tree = shared_data("pmu/go-perfevent");
  if (!path_exists(tree)) GTEST_SKIP() << "NOT TESTED: " << tree << " is absent";
  const Catalog host = read_catalog({.sysfs = tree}, "", {.online = {0}});
  EXPECT_EQ(core("mem-stores", host), "cpu 4 0x82d0 on 0");
  EXPECT_EQ(core("fake/splitevent=0xf/", host), "fake 4 0x2d on 0");
  const EventSpec scaled = value_of(resolve(host, Scope::kCore, request("fake/scaled/"))).at(0);
  EXPECT_EQ(scaled.scale, 2.5e-10);
  EXPECT_EQ(scaled.unit, "Joules");
}

TEST(Plan, SplitsUncoreGroupsByPmuAndNamesEachSeriesOnce) {
  Plan plan =
      plan_of(server(), {{"uncore_imc/reads", "uncore_imc_1/writes"}, {"uncore_imc_0/reads"}},
              Scope::kUncore);
  assign_reporters(plan);
  EXPECT_THAT(outline(plan),
              ElementsAre("uncore_imc_0 08: reads", "uncore_imc_1 08: reads writes"));
}

TEST(Plan, SplitsCoreGroupsByKindOfCore) {
  EXPECT_THAT(outline(plan_of(hybrid_laptop(), {{"cycles", "cs"}})),
              ElementsAre("2: cycles cs", "01: cycles cs"));
}

TEST(Plan, KeepsGroupsWholeButReportsARepeatedEventOnce) {
  Plan plan = plan_of(server(), {{"cycles", "cycles"}, {"cycles", "branches"}, {"branches"}});
  assign_reporters(plan);
  EXPECT_THAT(outline(plan), ElementsAre("0189: cycles", "0189: (cycles) branches"));
}

}  // namespace
}  // namespace pmu::test
