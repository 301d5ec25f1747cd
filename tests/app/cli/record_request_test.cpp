#include "app/cli/record_request.h"

#include <nlohmann/json.hpp>

#include "support/cpu_trees.h"
#include "support/results.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

json body_of(const RecordChoices& choices, const std::string& config_file = "") {
  return json::parse(value_of(make_record_body(choices, config_file)).json);
}

json target_of(std::vector<std::string> targets) {
  return body_of({.targets = std::move(targets)}).at("target");
}

TEST(RecordEvents, AreReadAsPerfReadsThem) {
  EXPECT_EQ(body_of({.counted = {.events = {"{a,b}:u,cpu/event=1,edge/k", "{c,d}:W", "free text"}}})
                .at("core"),
            R"({"events": [["a:u", "b:u"], "cpu/event=1,edge/k", "{c,d}:W", "free text"]})"_json);
}

TEST(RecordEvents, GoToTheSocketIfThisHostHasThemThere) {
  const TempTree sysfs;
  write_cpu_tree(sysfs, "icelakex");
  const RecordChoices choices{.counted = {.events = {"cs,imc/event=4/,duration_time"}}};
  const json body =
      json::parse(value_of(make_record_body(choices, "", {.paths = {.sysfs = sysfs.root()}})).json);
  EXPECT_EQ(body.at("core").at("events"), R"(["cs"])"_json);
  EXPECT_EQ(body.at("uncore").at("events"), R"(["imc/event=4/", "duration_time"])"_json);
}

TEST(RecordTargets, ThatAgreeAllApply) {
  const json web = R"({"namespace": "shop", "pod": "web"})"_json;
  EXPECT_EQ(target_of({"namespace=shop, pod=web"}), web);
  EXPECT_EQ(target_of({"namespace=shop", "pod=web"}), web);
  EXPECT_EQ(target_of({"namespace=shop", "namespace=shop,pod=web"}), web);
}

TEST(RecordTargets, ThatContradictEachOtherAreAlternatives) {
  EXPECT_EQ(target_of({"pod=a", "pod=b"}), R"([{"pod": "a"}, {"pod": "b"}])"_json);
  EXPECT_EQ(target_of({"namespace=shop,pod=a", "namespace=ci"}),
            R"([{"namespace": "shop", "pod": "a"}, {"namespace": "ci"}])"_json);
  EXPECT_EQ(target_of({"pod=a", "namespace=shop", "pod=b"}),
            R"([{"namespace": "shop", "pod": "a"}, {"namespace": "shop", "pod": "b"}])"_json);
  EXPECT_EQ(target_of({"pod=a", "pod=b", "container=x", "container=y"}).size(), 4);
}

TEST(RecordTargets, AreJoinedByThoseOfOrTarget) {
  EXPECT_EQ(
      body_of({.targets = {"namespace=shop", "pod=a"}, .or_targets = {"unit=b"}}).at("target"),
      R"([{"namespace": "shop", "pod": "a"}, {"unit": "b"}])"_json);
}

TEST(RecordTargets, AreEachMergedIntoThatOfTheRequestFile) {
  const TempTree tree{{"request", "target: {namespace: shop, pod: old}"}};
  EXPECT_EQ(
      body_of({.request_file = tree.path("request"), .targets = {"pod=a", "pod=b"}}).at("target"),
      R"([{"namespace": "shop", "pod": "a"}, {"namespace": "shop", "pod": "b"}])"_json);
}

TEST(RecordTargets, AreRefusedWithTheCause) {
  EXPECT_THAT(message_of(make_record_body({.or_targets = {"web"}}, "")),
              HasSubstr("--or-target: web has no ="));
  RecordChoices many;
  for (char label = 'a'; label <= 'z'; ++label) {
    for (const char* value : {"=1", "=2"}) many.targets.push_back(label + std::string{value});
  }
  EXPECT_THAT(message_of(make_record_body(many, "")), HasSubstr("more than 64 alternatives"));
}

TEST(RecordBody, HasTheConfigsOverheadUnlessItCountsOnlyPorts) {
  const TempTree tree{{"config", "overhead: {budget: off}"}, {"request", "overhead: {budget: 5%}"}};
  const std::string config = tree.path("config");
  EXPECT_EQ(body_of({}, config).at("overhead").at("budget"), "off");
  EXPECT_EQ(body_of({.request_file = tree.path("request")}, config).at("overhead").at("budget"),
            "5%");
  EXPECT_FALSE(body_of({.ports = {"all"}}, config).contains("overhead"));
}

}  // namespace
}  // namespace pmu::test
