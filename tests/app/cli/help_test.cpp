#include <gmock/gmock.h>

#include "app/cli/command_table.h"
#include "base/text.h"
#include "support/process.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

Outcome typed(std::string_view line) {
  Arguments command{PMU_EXPORTER};
  for (const std::string_view word : words(line)) command.emplace_back(word);
  return run(command);
}

TEST(Help, AndVersionAreCommandsToo) {
  EXPECT_EQ(typed("help").status, 0);
  EXPECT_EQ(typed("help").out, typed("--help").out);
  EXPECT_THAT(typed("version").out, StartsWith("pmu-exporter "));
  EXPECT_EQ(typed("version").out, typed("--version").out);
}

TEST(Help, OfEachCommandHasItsExamples) {
  const std::string overview = typed("help").out;
  for (const CommandEntry& entry : command_table()) {
    EXPECT_THAT(overview, HasSubstr("\n  " + entry.name + ' '));
    const Outcome help = typed(entry.name + " --help");
    EXPECT_EQ(help.status, 0) << entry.name;
    EXPECT_THAT(help.out, HasSubstr("Examples:\n  pmu-exporter " + entry.name));
    EXPECT_EQ(help.out, typed("help " + entry.name).out);
  }
}

TEST(Help, HasTheGlobalFlagsThatMatterToACommand) {
  EXPECT_THAT(typed("serve --help").out,
              AllOf(HasSubstr("--web.listen-address"), HasSubstr("(default: :9792)")));
  for (const std::string name : {"serve", "scrape", "check", "events", "top", "record"}) {
    EXPECT_THAT(typed("help " + name).out, HasSubstr("--config.file")) << name;
  }
  EXPECT_THAT(typed("help record").out, Not(HasSubstr("--web.listen-address")));
}

TEST(Help, GivesExamplesWithOnlyFlagsThatItLists) {
  for (const CommandEntry& entry : command_table()) {
    const std::string help = typed("help " + entry.name).out;
    const std::string flags = help.substr(0, help.find("Examples:"));
    for (const std::string& example : entry.examples) {
      for (const std::string_view word : words(example)) {
        if (word == "--") break;
        if (!word.starts_with('-')) continue;
        EXPECT_THAT(flags, testing::ContainsRegex("\n  (-[^ ]+, )*" +
                                                  std::string{split(word, '=')[0]} + "[ ,\n]"))
            << example;
      }
    }
  }
}

TEST(Mistakes, AreNamedWithWhatWasMeant) {
  const std::vector<std::pair<std::string, std::string>> answers{
      {"recrod", "unknown command recrod; did you mean record?"},
      {"recrod -d 1s -o file", "unknown command recrod; did you mean record?"},
      {"help recrod", "unknown command recrod; did you mean record?"},
      {"frobnicate", "unknown command frobnicate; see `pmu-exporter help`"},
      {"one two three", "unknown command one; see `pmu-exporter help`"},
      {"--config.fiel=a", "unknown flag --config.fiel; did you mean --config.file?"},
      {"top --revers --first --second", "unknown flag --revers; did you mean --reverse?"},
      {"top --first --second", "unknown flag --first; see `pmu-exporter help top`"},
      {"--offline check", "unknown flag --offline; it goes after check"},
      {"top --offline", "unknown flag --offline; it is a flag of check"},
      {"check pmu.yaml",
       "check does not take the argument pmu.yaml; see `pmu-exporter help check`"},
  };
  for (const auto& [line, answer] : answers) {
    const Outcome outcome = typed(line);
    EXPECT_EQ(outcome.status, 2) << line;
    EXPECT_EQ(outcome.err, "error: " + answer + '\n') << line;
  }
}

}  // namespace
}  // namespace pmu::test
