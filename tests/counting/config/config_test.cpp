#include "counting/config/config.h"

#include "support/results.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

Config parse(const std::string& text) {
  return value_of(parse_config(text, "f"));
}

/// Each group's labels, or its profile.
std::vector<std::string> groups_of(const std::string& text) {
  std::vector<std::string> groups;
  for (const GroupRequest& group : parse(text).counting.groups) {
    std::string& labels = groups.emplace_back(group.profile);
    for (const EventRequest& event : group.events)
      labels += (labels.empty() ? "" : " ") + event.label;
  }
  return groups;
}

TEST(Config, HasDefaults) {
  const Config config = value_of(load_config(""));
  EXPECT_EQ(config.counting.cgroups.linger, 2min);
  EXPECT_EQ(config.counting.cgroups.max, 16384);
  EXPECT_FALSE(config.counting.per_cpu || config.counting.only_inexact_ratios);
  EXPECT_THAT(config.warnings, IsEmpty());
}

TEST(Config, TakesTheBudgetInPercentOrOff) {
  EXPECT_EQ(parse("{}").counting.budget, 0.01);
  EXPECT_EQ(parse("overhead: {budget: 2.5 %}").counting.budget, 0.025);
  EXPECT_EQ(parse("overhead: {budget: off}").counting.budget, std::nullopt);
  EXPECT_EQ(parse("overhead: {budget: false}").counting.budget, std::nullopt);
}

TEST(Config, TakesExcludedCpusAsTheKernelAndAsYamlListThem) {
  for (const std::string cpus : {"'2-4,7'", "[2-4, 7]", "[7, 2, 3, 4]", "'2-4, 7'"}) {
    const CpuExclusion excluded = parse("core: {exclude_cpus: " + cpus + "}").counting.excluded;
    EXPECT_THAT(excluded.listed, ElementsAre(2, 3, 4, 7)) << cpus;
    EXPECT_FALSE(excluded.isolated);
  }
  const CpuExclusion both = parse("core: {exclude_cpus: [isolated, 1]}").counting.excluded;
  EXPECT_TRUE(both.isolated);
  EXPECT_THAT(both.listed, ElementsAre(1));
  for (const std::string cpus : {"isolate", "7-2", "-1", "0xff"}) {
    EXPECT_THAT(message_of(parse_config("core: {exclude_cpus: " + cpus + "}", "f")),
                HasSubstr("is not a list of CPUs"));
  }
}

TEST(Config, ReadsLabelsAndSelections) {
  const CountingSettings counting =
      parse(
          "labels: {style: cadvisor, wait: 3s, runtime: team, rules: '/(?P<queue>.*)'}\n"
          "cgroups: {select: [root, own-pod]}")
          .counting;
  EXPECT_EQ(counting.labels.style, LabelStyle::kCadvisor);
  EXPECT_EQ(counting.labels.wait, 3s);
  EXPECT_THAT(counting.labels.runtime, ElementsAre("team"));
  EXPECT_THAT(counting.labels.rules.at(0).group_names(), ElementsAre("queue"));
  EXPECT_THAT(counting.cgroups.selection.selectors,
              ElementsAre(Selector::kRoot, Selector::kOwnPod));
}

TEST(Config, RefusesRulesAndSelectionsThatCannotBeMeant) {
  for (const auto& [text, cause] : {std::pair{"labels: {rules: '/(.*)'}", "gives no label"},
                                    {"labels: {rules: '/(?P<id>.*)'}", "is taken"},
                                    {"labels: {rules: '/(?P<1st>.*)'}", "not a label's name"},
                                    {"labels: {wait: 2h}", "at most 1h"},
                                    {"cgroups: {select: container}", "containers"},
                                    {"cgroups: {select: []}", "selects nothing"}}) {
    EXPECT_THAT(message_of(parse_config(text, "f")), HasSubstr(cause)) << text;
  }
}

TEST(Config, TakesProfileBasicOnlyWhenNothingIsNamed) {
  EXPECT_THAT(groups_of("cgroups: {max: 5}"), ElementsAre("basic"));
  EXPECT_THAT(groups_of("profiles: []"), IsEmpty());
  EXPECT_THAT(groups_of("uncore: {events: [imc/a]}"), ElementsAre("a"));
  EXPECT_THAT(groups_of("profiles: [basic, basic]\ncore: {events: cs}"),
              ElementsAre("cs", "basic"));
}

TEST(Config, ReadsCadvisorsJsonWithKeysInAnyCase) {
  const Config config =
      parse(R"({"Core": {"Events": [["a b", "cycles"], "a b:u"], "custom_events": [
      {"type": 4, "config": ["0x5300c0", "0b11", 17], "name": "a b"},
      {"type": 4, "config": ["0x1"], "name": "a b:u"}]}, "uncore": null})");
  EXPECT_EQ(config.counting.groups.at(0).events.at(0).custom,
            (CustomEncoding{4, {0x5300c0, 3, 17}}));
  EXPECT_FALSE(config.counting.groups.at(0).events.at(1).custom);
  EXPECT_THAT(config.warnings, IsEmpty());
}

TEST(Config, AppliesAModifierToACustomEvent) {
  const EventRequest event =
      parse("core: {events: [mine:u], custom_events: [{name: mine, type: 4, config: 0xc0}]}")
          .counting.groups.at(0)
          .events.at(0);
  EXPECT_EQ(event.custom, (CustomEncoding{4, {0xc0}}));
  EXPECT_TRUE(event.name.exclude.kernel);
}

TEST(Config, RejoinsAnEventThatAFlowListCutAtItsCommas) {
  EXPECT_THAT(
      groups_of("core: {events: [cpu/event=0x3c,edge,umask=1/u, [cs, cpu/event=1,name=x/]]}"),
      ElementsAre("cpu/event=0x3c,edge,umask=1/u", "cs x"));
  EXPECT_THAT(groups_of("uncore: {events: [imc/a, b, imc/c]}"), ElementsAre("a", "b", "c"));
}

TEST(Config, TakesPerfsListsAndGroups) {
  EXPECT_THAT(groups_of("core:\n  events:\n  - a,b\n  - '{c,d}:u,e'\n  - {f,cpu/event=1,edge/}"),
              ElementsAre("a", "b", "c:u d:u", "e", "f cpu/event=1,edge/"));
  EXPECT_THAT(groups_of("core: {events: [cpu/event=0x3c,edge/D, ['a,b', duration_time]]}"),
              ElementsAre("cpu/event=0x3c,edge/D", "duration_time", "a b"));
  EXPECT_THAT(groups_of("core: {events: ['cpu/event=1,name=a/,cpu/event=1,period=9,name=a/']}"),
              ElementsAre("a", "a"));
  EXPECT_TRUE(parse("core: {events: ['{a,b}:W']}").counting.groups.at(0).weak);
}

TEST(Config, FindsCustomEventsInAGroupWithModifiers) {
  const Config config = parse(
      "core: {events: ['{mine,cs}:uD'], custom_events: [{name: mine, type: 4, config: 0xc0}]}");
  const EventRequest& event = config.counting.groups.at(0).events.at(0);
  EXPECT_EQ(event.custom, (CustomEncoding{4, {0xc0}}));
  EXPECT_EQ(event.name.modifiers, "uD");
}

TEST(Config, ErrorsGiveFileLineKeyAndRemedy) {
  const std::vector<std::array<const char*, 3>> cases{
      {"[]", "f:1: top level", "key: value"},
      {"\ncore:\n  event: [cs]", "f:3: core.event", "did you mean events?"},
      {"core:\n  events: []", "f:2: core.events", "profiles: [basic]"},
      {"core:\n  events:\n  - cs\n  - [cs, [cs]]", "f:4: core.events[1][1]", "one list of names"},
      {"core:\n  events:\n  - sched: sched_wakeup", "f:3: core.events[0]",
       "no space after a colon"},
      {"core:\n  events:\n  - cpu/event=1", "f:3: core.events[0]", "end the terms with /"},
      {"core: {events: ['cpu/event=1,name=a/',\n 'cpu/event=2,name=a/']}", "f:2: core.events[1]",
       "a name of its own"},
      {"core: {events: ['{a,b']}", "f:1: core.events[0]", "braces around a group"},
      {"core: {per_cpu: maybe}", "f:1: core.per_cpu", "true or false"},
      {"core: {scaling_ratio: none}", "f:1: core.scaling_ratio", "all, inexact"},
      {"profiles: [basics]", "f:1: profiles[0]", "one of basic"},
      {"cgroups: {linger: 120}", "f:1: cgroups.linger", "a number and a unit"},
      {"cgroups: {max: 0}", "f:1: cgroups.max", "from 1 to"},
      {"cgroups: {exclude: ['*.scope']}", "f:1: cgroups.exclude[0]", ".* and not *"},
      {"overhead: {budget: 0.01}", "f:1: overhead.budget", "with the sign"},
      {"overhead: {budget: 0%}", "f:1: overhead.budget", "or off"},
      {"cgroups: [a]", "f:1: cgroups", "keys among"},
      {"apiVersion: v1\nkind: ConfigMap", "f:1: top level", "under `data`"},
      {"core: {custom_events: [{name: a, config: []}]}", "f:1: core.custom_events[0].config",
       "one to three"},
      {"core: {custom_events: [{name: a, config: [1, 2, 3, 4]}]}",
       "f:1: core.custom_events[0].config", "one to three"},
      {"core: {custom_events: [{name: a, config: [c0]}]}", "f:1: core.custom_events[0].config[0]",
       "after 0x"},
      {"core: {custom_events: [{config: 1}]}", "f:1: core.custom_events[0]", "add `name`"},
      {"core: {custom_events: [{name: a, config: 1},\n {name: a, config: 2}]}",
       "f:2: core.custom_events[1]", "a name of its own"},
      {"uncore: {custom_events: [{name: a, config: 1}]}", "f:1: uncore.custom_events[0]", "PMU/a"},
  };
  for (const auto& [text, place, remedy] : cases) {
    const auto config = parse_config(text, "f");
    ASSERT_FALSE(config) << text;
    EXPECT_EQ(config.error().what, place);
    EXPECT_THAT(config.error().remedy, HasSubstr(remedy));
  }
}

TEST(Config, RefusesMoreThan1024Events) {
  std::string events;
  for (int i = 0; i < 1024; ++i) events += "cs,";
  EXPECT_TRUE(parse_config("core: {events: [" + events + "]}", "f"));
  EXPECT_THAT(message_of(parse_config("core: {events: [" + events + "cs]}", "f")),
              HasSubstr("limit of 1024"));
}

TEST(Config, WarnsOfWhatHasNoEffectOrMaySurprise) {
  const auto warning = [](const std::string& text) { return parse(text).warnings.at(0).message(); };
  EXPECT_THAT(warning("interval: 5s"), StartsWith("f:1: interval: unknown key"));
  EXPECT_THAT(warning("# nothing"), HasSubstr("the file is empty"));
  EXPECT_THAT(warning("core: {custom_events: [{name: a, type: 4, config: 1}]}"),
              HasSubstr("defined but not counted"));
  EXPECT_THAT(warning("core: {events: a, custom_events: [{name: a, type: 4, config: 010}]}"),
              HasSubstr("write 0x8"));
}

}  // namespace
}  // namespace pmu::test
