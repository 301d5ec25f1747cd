// `stat` around a command, on the arm64 guest's PMU. That CPU runs one instruction a cycle.
#include <fmt/core.h>

#include <filesystem>

#include "captures/stat/stat_runs.h"
#include "guest/guest.h"

namespace pmu::test {
namespace {

constexpr double kNopsOfTheProgram = 2e9;

class ArmStat : public InGuest {
 protected:
  [[nodiscard]] static nlohmann::json count_nops(const Arguments& flags, uid_t user = 0) {
    // The copies need no reads over 9p, and any user can reach them.
    const TempTree files;
    std::filesystem::permissions(files.root(), std::filesystem::perms::all);
    std::filesystem::copy_file(PMU_EXPORTER, files.path("pmu-exporter"));
    std::filesystem::copy_file(PMU_NOPS, files.path("nops"));
    Child child{[&] {
      if (::setuid(user) != 0) ::_exit(1);
      const Outcome outcome = run(Arguments{files.path("pmu-exporter"), "stat", "--format=json"} +
                                  flags + Arguments{"--", files.path("nops")});
      files.write(".", {{"out", outcome.out}, {"err", outcome.err}});
      ::_exit(outcome.status);
    }};
    const int status = child.wait();
    const Outcome outcome{status, content_of(files.path("out")), content_of(files.path("err"))};
    fmt::print("{}{}", outcome.err, outcome.out);
    return report_of(outcome);
  }

  static void expect_one_instruction_a_cycle(const nlohmann::json& report) {
    const double instructions = count_in(report, "instructions");
    const double cycles = count_in(report, "cycles");
    EXPECT_NEAR(instructions, kNopsOfTheProgram, kNopsOfTheProgram * 0.02);
    EXPECT_NEAR(cycles, kNopsOfTheProgram, kNopsOfTheProgram * 0.02);
    EXPECT_DOUBLE_EQ(report.at("metrics").at("ipc").get<double>(), instructions / cycles);
    EXPECT_NEAR(report.at("metrics").at("ipc").get<double>(), 1, 0.02);
    EXPECT_EQ(report.at("events").size(), 2);
    EXPECT_EQ(report.at("measured").at("instructions"), 1);
  }
};

TEST_F(ArmStat, GivesTheIpcOfKnownWork) {
  expect_one_instruction_a_cycle(count_nops({"-M", "ipc"}));
}

TEST_F(ArmStat, GivesItToAnOrdinaryUser) {
  const nlohmann::json report = count_nops({"-M", "ipc"}, 65534);
  expect_one_instruction_a_cycle(report);
  EXPECT_THAT(report.at("user_space_only"),
              testing::UnorderedElementsAre("cycles", "instructions"));
}

// An IPC of 1 would hide a formula that is upside down.
TEST_F(ArmStat, DividesInstructionsByCycles) {
  const nlohmann::json report =
      count_nops({"-M", "ipc", "-e", "armv8_pmuv3/inst_retired,name=instructions/k"});
  const double ipc = report.at("metrics").at("ipc");
  EXPECT_DOUBLE_EQ(ipc, count_in(report, "instructions") / count_in(report, "cycles"));
  EXPECT_GT(ipc, 0);
  EXPECT_LT(ipc, 0.02);
}

TEST_F(ArmStat, ScalesEventsThatTakeTurns) {
  Arguments flags;
  for (int i = 0; i < 12; ++i) {
    flags = flags + Arguments{"-e", fmt::format("armv8_pmuv3/inst_retired,name=copy{}/", i)};
  }
  const nlohmann::json report = count_nops(flags);
  ASSERT_EQ(report.at("events").size(), 12);
  for (const auto& event : report.at("events").items()) {
    EXPECT_NEAR(event.value().get<double>(), kNopsOfTheProgram, kNopsOfTheProgram * 0.02);
    EXPECT_NEAR(report.at("measured").at(event.key()).get<double>(), 0.5, 0.1);
  }
}

}  // namespace
}  // namespace pmu::test
