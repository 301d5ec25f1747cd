// The chart checks `config` by a table of its own. These tests hold that table to the program.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "base/text.h"
#include "deploy/chart.h"

namespace pmu::test {
namespace {

/// JSON texts by the path of their key, which has one or two parts.
using Settings = std::map<std::string, std::string>;

std::string config_with(const Settings& settings) {
  const auto add = [](std::string& members, const std::string& key, const std::string& value) {
    members += fmt::format(R"({}"{}": {})", members.empty() ? "" : ", ", key, value);
  };
  std::string top;
  std::map<std::string, std::string> sections;
  for (const auto& [path, value] : settings) {
    const std::size_t dot = path.find('.');
    add(dot == std::string::npos ? top : sections[path.substr(0, dot)], path.substr(dot + 1),
        value);
  }
  for (const auto& [section, members] : sections) add(top, section, "{" + members + "}");
  return "{" + top + "}";
}

Outcome ask_program(const std::string& config) {
  const TempTree files;
  return run({PMU_EXPORTER, "check", "--offline", "--config.file", files.write("config", config)});
}

/// The list that follows `lead` in the program's complaint about that setting.
Arguments named_by_program(const Settings& setting, const std::string& lead) {
  const std::string said = ask_program(config_with(setting)).err;
  const std::size_t found = said.find(lead);
  if (found == std::string::npos) return {};
  const std::size_t start = found + lead.size();
  const std::string list = said.substr(start, said.find_first_of("\"\n", start) - start);
  Arguments names;
  for (const std::string_view name : split(list, ',')) names.emplace_back(trim(name));
  return names;
}

Arguments keys_of_program() {
  Arguments paths;
  for (const std::string& key : named_by_program({{"whatever", "1"}}, "the keys here are ")) {
    const bool is_list = key == "custom_metrics";
    const Arguments inner = named_by_program({{key + ".whatever", "1"}}, "the keys here are ");
    if (inner.empty() || is_list) {
      paths.push_back(key);
      continue;
    }
    for (const std::string& name : inner) paths.push_back(fmt::format("{}.{}", key, name));
  }
  EXPECT_GT(paths.size(), 20);
  return paths;
}

class ChartConfig : public Chart {
 protected:
  [[nodiscard]] Outcome install(const std::string& config) const {
    const TempTree files;
    return helm({"install", "--dry-run=client", "pmu", "--values",
                 files.write("values.yaml", "config: " + config)});
  }

  [[nodiscard]] static std::string config_in(const Outcome& installed) {
    const std::size_t start = installed.out.find("\n---");
    const std::string manifests =
        installed.out.substr(start, installed.out.find("\nNOTES") - start);
    return only("ConfigMap", manifests)["data"]["config.yaml"].Scalar();
  }

  void expect_both_accept(const std::string& config) const {
    const Outcome installed = install(config);
    ASSERT_EQ(installed.status, 0) << config << ": " << installed.err;
    const Outcome checked = ask_program(config_in(installed));
    EXPECT_EQ(checked.status, 0) << config << ": " << checked.err;
    EXPECT_EQ(installed.out.find("unknown key") == std::string::npos,
              checked.err.find("unknown key") == std::string::npos)
        << config << ": add the key to config-keys.yaml";
  }
};

TEST_F(ChartConfig, KnowsEveryKeyAndChoiceOfTheProgram) {
  Settings nulls;
  int choices = 0;
  for (const std::string& path : keys_of_program()) {
    nulls[path] = "null";
    for (const std::string& choice : named_by_program({{path, R"("?")"}}, "use one of ")) {
      expect_both_accept(config_with({{path, '"' + choice + '"'}}));
      ++choices;
    }
  }
  EXPECT_GT(choices, 20);
  expect_both_accept(config_with(nulls));
}

TEST_F(ChartConfig, PassesMetricsOnWithTheirBackslashes) {
  const Outcome installed = install(
      R"({metrics: [ipc], custom_metrics: [{name: faults, expr: 'min(page\-faults, #num_cpus)'}]})");
  ASSERT_EQ(installed.status, 0) << installed.err;
  const TempTree files{{"config", config_in(installed)}};
  const Outcome rules = run({PMU_EXPORTER, "rules", "--config.file", files.path("config")});
  for (const char* part : {R"(metric: "ipc")", R"(event="page-faults")", R"("#num_cpus")"}) {
    EXPECT_NE(rules.out.find(part), std::string::npos) << part << rules.err;
  }
}

// The chart names all the keys that it refuses, so one rendering tries a value under every key.
TEST_F(ChartConfig, JudgesEachValueUnderEachKeyAsTheProgramDoes) {
  const std::set<std::string> checked_in_part{"core.events",       "uncore.events",
                                              "metrics",           "labels.rules",
                                              "core.exclude_cpus", "overhead.budget"};
  const Arguments paths = keys_of_program();
  for (const std::string value : {"0",
                                  "1000",
                                  "4001",
                                  "1000000",
                                  "1000001",
                                  "-1",
                                  "1.5",
                                  R"(" 0x20 ")",
                                  R"("09")",
                                  "false",
                                  R"("YES")",
                                  R"("")",
                                  R"(" All ")",
                                  R"("1h")",
                                  R"("59m60.5s")",
                                  R"("5M")",
                                  R"("2.5 %")",
                                  R"("2-7, isolated")",
                                  "[]",
                                  R"(["basic"])",
                                  "[null]",
                                  R"([["cycles"]])",
                                  R"({"a": 1})"}) {
    Settings everywhere;
    for (const std::string& path : paths) everywhere[path] = value;
    const std::string refusals = install(config_with(everywhere)).err;
    for (const std::string& path : paths) {
      const bool refused = std::ranges::any_of(std::string_view{":[."}, [&](char next) {
        return refusals.find(fmt::format("error: config.{}{}", path, next)) != std::string::npos;
      });
      if (!refused && checked_in_part.contains(path)) continue;
      Settings alone{{"profiles", "[]"}};
      alone[path] = value;
      const Outcome program = ask_program(config_with(alone));
      EXPECT_EQ(refused, program.status != 0) << path << ": " << value << "\n" << program.err;
    }
  }
}

TEST_F(ChartConfig, TakesWhatTheProgramForgives) {
  for (const char* config : {
           "{Core: {PER_CPU: on}, profiles: Basic, series: null}",
           "{core: {events: [{cycles, instructions}, [{a, b}]]}}",
           "{comment: ours, cgroups: {lingering: 1}, core: {evéénts: 1}}",
           R"({labels: {rules: ['/(?P<queue>\C+)', '/\pL(?P<b>[[:alpha:]])\z']}})",
           "{core: {events: [[a, 'cpu/event=1,umask=2/']]}}",
           "{core: {events: a, custom_events: {name: a, type: 4, config: 0x5300c0}}}",
       }) {
    expect_both_accept(config);
  }
}

TEST_F(ChartConfig, SaysWhatIsWrongAndWhere) {
  for (const auto& [config, message] : {
           std::pair{"{profiles: [basik]}",
                     R"(config.profiles[0]: found "basik"; use one of basic)"},
           {"{cgroups: {lingr: 1m}}", "config.cgroups.lingr: unknown key; did you mean linger?"},
           {"{shedular: {}}", "did you mean scheduler?"},
           {"{cgroups: {exclude: '*.slice'}}", "missing argument to repetition operator"},
           {"{core: {custom_events: [{name: a}]}}", "custom_events[0]: it has no config"},
           {"{core: {exclude_cpus: all}}", "write numbers and ranges"},
           {"{overhead: {budget: 0.01}}", "with the sign"},
           {"{labels: [pod]}", "write a map"},
       }) {
    EXPECT_EQ(ask_program(config).status, 2) << config;
    const Outcome refused = install(config);
    EXPECT_NE(refused.status, 0) << config;
    EXPECT_THAT(refused.err, testing::HasSubstr(message));
  }
}

}  // namespace
}  // namespace pmu::test
