#include <gtest/gtest.h>

#include "fuzz/targets.h"

namespace pmu::test {
namespace {

// A seed that is refused would leave a fuzzer outside the code that it is for.
TEST(FuzzSeeds, AreAcceptedAndSurviveBeingCutAnywhere) {
  for (const FuzzTarget& target : fuzz_targets()) {
    for (const std::string& seed : target.seeds) {
      EXPECT_TRUE(target.feed(seed)) << target.name << ": " << seed;
      for (std::size_t size = 0; size < seed.size(); size += 1 + (seed.size() / 100)) {
        EXPECT_NO_THROW(target.feed(seed.substr(0, size))) << target.name << " at " << size;
      }
    }
  }
}

}  // namespace
}  // namespace pmu::test
