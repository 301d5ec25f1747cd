#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <set>

#include "support/process.h"

namespace pmu::test {
namespace {

constexpr const char* kRules = PMU_SOURCE_DIR "/helm/pmu-exporter/rules";
constexpr const char* kRuleTests = PMU_SOURCE_DIR "/tests/dashboards/rules";

Arguments files_in(const char* directory) {
  Arguments files;
  for (const auto& file : std::filesystem::directory_iterator{directory})
    files.push_back(file.path());
  return files;
}

/// The entries of each `inner` list in each `outer` list of the directory's files.
std::vector<YAML::Node> entries_in(const char* directory, const char* outer, const char* inner) {
  std::vector<YAML::Node> entries;
  for (const std::string& file : files_in(directory)) {
    const YAML::Node document = YAML::LoadFile(file);
    for (const auto& group : document[outer]) {
      for (const auto& entry : group[inner]) entries.push_back(entry);
    }
  }
  return entries;
}

TEST(Rules, PassPromtool) {
  const Outcome check =
      run(Arguments{"promtool", "check", "rules", "--lint-fatal"} + files_in(kRules));
  EXPECT_EQ(check.status, 0) << check.out << check.err;
  const Outcome test = run(Arguments{"promtool", "test", "rules"} + files_in(kRuleTests));
  EXPECT_EQ(test.status, 0) << test.out << test.err;
}

TEST(Rules, EachAlertHasAFiringAndAQuietCaseAndEachRecordAValue) {
  std::set<std::string> needed;
  for (const YAML::Node& rule : entries_in(kRules, "groups", "rules")) {
    if (rule["record"]) {
      needed.insert(rule["record"].Scalar());
    } else {
      needed.insert({rule["alert"].Scalar() + " firing", rule["alert"].Scalar() + " quiet"});
    }
  }
  std::set<std::string> tested;
  for (const YAML::Node& test : entries_in(kRuleTests, "tests", "alert_rule_test")) {
    tested.insert(test["alertname"].Scalar() +
                  (test["exp_alerts"].size() > 0 ? " firing" : " quiet"));
  }
  for (const YAML::Node& test : entries_in(kRuleTests, "tests", "promql_expr_test")) {
    const std::string query = test["expr"].Scalar();
    const std::size_t start = query.starts_with("round(") ? query.find('(') + 1 : 0;
    if (test["exp_samples"].size() > 0) tested.insert(query.substr(start, query.find(',') - start));
  }
  ASSERT_FALSE(needed.empty());
  EXPECT_EQ(tested, needed);
}

}  // namespace
}  // namespace pmu::test
