#include "hook/hook.h"

#include <numeric>

#include "support/privileged.h"
#include "support/results.h"

namespace pmu::test {
namespace {

using HookProgram = Privileged;

TEST_F(HookProgram, PassesTheVerifierAndStaysUnder64MegabytesFor192Cpus) {
  HookShape shape{.cpus = CpuList(192), .budget = 0.01};
  std::iota(shape.cpus.begin(), shape.cpus.end(), 0);
  for (const int version : {1, 2}) {
    for (const std::size_t counters : {0, 3, 64}) {
      shape.cgroup_version = version;
      shape.counters = counters;
      shape.leaders.resize(counters);
      std::iota(shape.leaders.begin(), shape.leaders.end(), 0);
      const std::size_t bytes = value_of(Hook::load(shape))->kernel_bytes();
      EXPECT_GT(bytes, 40e6);
      EXPECT_LT(bytes, 64e6) << counters << " counters";
    }
  }
}

}  // namespace
}  // namespace pmu::test
