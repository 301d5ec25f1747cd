#include <iostream>
#include <nlohmann/json.hpp>
#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "perf/events/machine.h"
#include "support/process.h"

namespace pmu::test {
namespace {

/// The number after `key` in perf's print of a perf_event_attr, which leaves out zeros.
std::uint64_t attribute(std::string_view block, std::string_view key) {
  const std::size_t place = block.find(key);
  if (place == std::string_view::npos) return 0;
  return parse_integer(words(block.substr(place + key.size())).at(0)).value();
}

class SapphireRapids : public testing::Test {
 protected:
  void SetUp() override {
    if (!path_exists(machine_.tables)) GTEST_SKIP() << "NOT TESTED: no " << machine_.tables;
    // A current perf looks for `dummy` there.
    machine_.sysfs.write("bus/event_source/devices/software/type", "1");
  }

  [[nodiscard]] Catalog catalog() const { return machine_.catalog(); }

  [[nodiscard]] std::vector<std::string> names_in(Scope scope) const {
    const auto table = nlohmann::json::parse(content_of(
        fmt::format("{}/SPR/events/sapphirerapids_{}.json", machine_.tables, name_of(scope))));
    std::vector<std::string> names;
    for (const auto& event : table.at("Events")) names.push_back(event.at("EventName"));
    return names;
  }

  [[nodiscard]] Outcome perf(const Arguments& arguments) const {
    return run(Arguments{"env", "PERF_CPUID=" + machine_.cpuid,
                         "SYSFS_PATH=" + machine_.sysfs.root(), "perf"} +
               arguments);
  }

  /// The words that perf first hands to the kernel for each name. It may try an event several
  /// times, so a software event goes before each, to show where that one starts.
  [[nodiscard]] std::vector<ConfigWords> perf_encodings(std::span<const std::string> names) const {
    const std::string list = to_lower(fmt::format("dummy,{}", fmt::join(names, ",dummy,")));
    const std::string log = perf({"stat", "-vv", "-e", list, "true"}).err;
    std::vector<ConfigWords> encodings;
    bool after_marker = false;
    for (std::size_t start = log.find("perf_event_attr:"); start != std::string::npos;
         start = log.find("perf_event_attr:", start + 1)) {
      const std::string block = log.substr(start, log.find("-----", start) - start);
      const bool is_marker = attribute(block, "  type ") == 1;
      if (after_marker && !is_marker) {
        encodings.push_back({attribute(block, "  config "), attribute(block, "config1 }"), 0});
      }
      after_marker = is_marker;
    }
    return encodings;
  }

 private:
  Machine machine_{"sapphirerapids", "GenuineIntel-6-8F-8", shared_data("event-tables")};
};

TEST_F(SapphireRapids, EveryEventResolvesOrIsRefusedWithAReason) {
  const Catalog host = catalog();
  std::size_t resolved = 0;
  std::vector<std::string> refused;
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    for (const std::string& name : names_in(scope)) {
      const auto specs = resolve(host, scope, request(name, scope));
      if (specs) ++resolved;
      if (!specs) refused.push_back(specs.error().message());
    }
  }
  std::cout << resolved << " resolve, " << refused.size() << " are refused\n";
  EXPECT_GT(resolved, 600);
  // The tree is that of a model without high-bandwidth memory.
  EXPECT_THAT(
      refused,
      testing::Each(testing::ContainsRegex("is a free-running counter|has no PMU named m[2c]hbm")));
}

TEST_F(SapphireRapids, EncodingsAgreeWithPerf) {
  const std::string listing = perf({"list", "--raw-dump", "pmu"}).out;
  const auto listed = words(listing);
  const std::set<std::string_view> known_to_perf{listed.begin(), listed.end()};
  if (!known_to_perf.contains("inst_retired.any_p")) {
    GTEST_SKIP() << "NOT TESTED: this perf has no tables for Intel's CPUs";
  }
  const Catalog host = catalog();
  std::size_t agreeing = 0;
  std::size_t refused = 0;
  std::vector<std::string> differing;
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    std::vector<std::string> names = names_in(scope);
    std::erase_if(names, [&](const std::string& name) {
      return !known_to_perf.contains(to_lower(name)) || !resolve(host, scope, request(name, scope));
    });
    // perf reorders uncore and topdown events, so each of those gets a run of its own.
    const auto alone = std::ranges::stable_partition(names, [scope](const std::string& name) {
      return scope == Scope::kCore && !name.starts_with("TOPDOWN.");
    });
    const std::vector<ConfigWords> theirs = perf_encodings({names.begin(), alone.begin()});
    ASSERT_EQ(theirs.size(), names.size() - alone.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::vector<ConfigWords> perfs =
          i < theirs.size() ? std::vector{theirs[i]} : perf_encodings({&names[i], 1});
      if (perfs.empty()) {
        ++refused;
        continue;
      }
      const auto ours = value_of(resolve(host, scope, request(names[i], scope))).front().config;
      if (ours == perfs.front()) {
        ++agreeing;
      } else {
        differing.push_back(fmt::format("{}: {:#x}, perf {:#x}", names[i], fmt::join(ours, " "),
                                        fmt::join(perfs.front(), " ")));
      }
    }
  }
  std::cout << fmt::format("{} agree, {} differ\n{}\n", agreeing, differing.size(),
                           fmt::join(differing, "\n"));
  EXPECT_GE(agreeing, 200);
  // perf carries another release of the tables, and Intel corrects some encodings in each.
  EXPECT_LE(differing.size(), agreeing / 50);
  // perf 6.12 lists eight whose masks in its own table are too wide for the PMU.
  EXPECT_LE(refused, 8);
}

}  // namespace
}  // namespace pmu::test
