// Installs the library that this build made, and uses it as a stranger would.
#include <filesystem>

#include "base/text.h"
#include "library/counting.h"
#include "support/process.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Installed : public Countable {
 protected:
  Installed() {
    succeed({PMU_CMAKE, "--install", PMU_BUILD_DIR, "--component", "library", "--prefix", prefix_});
    std::filesystem::copy(PMU_SOURCE_DIR "/tests/library/consumer", files_.path("source"));
  }

  static std::string succeed(const Arguments& command) {
    const Outcome outcome = run(command);
    if (outcome.status != 0) throw std::runtime_error{outcome.out + outcome.err};
    return outcome.out;
  }

  static void expect_to_count(const Arguments& program) {
    const int faults = std::stoi(succeed(program + Arguments{"page-faults"}));
    RecordProperty("faults", faults);
    EXPECT_NEAR(faults, 1000, 10);
    EXPECT_THAT(run(program + Arguments{"page-fault"}).out,
                testing::AllOf(StartsWith("unknown_event: "), HasSubstr("page-faults")));
  }

  TempTree files_;
  std::string prefix_ = files_.path("prefix");
  std::string libraries_ = prefix_ + "/" PMU_LIBDIR;
  std::string flags_ = std::string{"-Wall -Wextra -Wpedantic -Wconversion -Werror"} +
                       (PMU_SANITIZED ? " -fsanitize=" PMU_SANITIZERS : "");
};

TEST_F(Installed, ServesAProgramThatFindsItWithCMake) {
  succeed({PMU_CMAKE, "-S", files_.path("source"), "-B", files_.path("build"), "-GNinja",
           std::string{"-DCMAKE_CXX_COMPILER="} + PMU_COMPILER, "-DCMAKE_CXX_FLAGS=" + flags_,
           "-DCMAKE_PREFIX_PATH=" + prefix_});
  succeed({PMU_CMAKE, "--build", files_.path("build")});
  expect_to_count({files_.path("build/consumer")});
}

TEST_F(Installed, ServesAProgramThatFindsItWithPkgConfig) {
  succeed({"env", "PKG_CONFIG_LIBDIR=" + libraries_ + "/pkgconfig", "sh", "-c",
           "\"$0\" -std=c++17 -rdynamic $1 \"$2\" -o \"$3\" $(pkg-config --cflags --libs pmu)",
           PMU_COMPILER, flags_, files_.path("source/consumer.cpp"), files_.path("consumer")});
  expect_to_count({"env", "LD_LIBRARY_PATH=" + libraries_, files_.path("consumer")});
}

TEST_F(Installed, ExportsOnlyItsPublicNames) {
  const std::string symbols =
      succeed({"nm", "-DC", "--defined-only", "--format=just-symbols", libraries_ + "/libpmu.so"});
  EXPECT_THAT(symbols, HasSubstr("pmu::v1::CounterSet::CounterSet("));
  for (const std::string_view symbol : split(trim(symbols), '\n')) {
    EXPECT_THAT(std::string{symbol},
                testing::ContainsRegex(
                    "^(PMU_1|([a-z ]+ for "
                    ")?pmu::v1::(CountError|CounterSet|Counts::at|ScopedCount|detail))"));
    EXPECT_THAT(std::string{symbol}, testing::Not(HasSubstr("::State::")));
  }
}

TEST_F(Installed, BringsInNeitherHttpNorBpf) {
  const std::string needed = succeed({"ldd", libraries_ + "/libpmu.so"});
  EXPECT_THAT(needed, HasSubstr("libpfm"));
  EXPECT_THAT(needed,
              testing::Not(testing::ContainsRegex("lib(bpf|ssl|civetweb|nghttp|prometheus)")));
  const std::string symbols = succeed({"nm", libraries_ + "/libpmu.so"});
  EXPECT_THAT(symbols, testing::Not(testing::ContainsRegex(" (mg|bpf)_")));
}

}  // namespace
}  // namespace pmu::test
