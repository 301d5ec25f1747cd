#include "perf/counters/counter_group.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <thread>

#include "support/privileged.h"
#include "support/seccomp.h"

namespace pmu::test {
namespace {

using RealCounter = Privileged;

TEST_F(RealCounter, StartsAfreshAfterAStepBack) {
  using namespace std::chrono_literals;
  const GroupMember clock{.spec = {.type = PERF_TYPE_SOFTWARE}};
  CounterGroup group;
  ASSERT_FALSE(group.open({&clock, 1}, {}) || group.start());
  std::uint64_t count = 0;
  const auto read_after = [&](std::chrono::milliseconds time) {
    std::this_thread::sleep_for(time);
    return static_cast<double>(group.read({&count, 1}).value().enabled);
  };
  read_after(1s);
  ::ioctl(group.descriptor(0), PERF_EVENT_IOC_RESET, 0);
  read_after(0s);
  EXPECT_EQ(count, 0);
  const double elapsed = read_after(200ms);
  EXPECT_NEAR(static_cast<double>(count), elapsed, elapsed * 0.1);
}

TEST_F(RealCounter, ThatIsPinnedAndFellOffThePmuMissesItsTimeAndStartsAgain) {
  using namespace std::chrono_literals;
  const GroupMember clock{.spec = {.type = PERF_TYPE_SOFTWARE, .pinned = true}};
  CounterGroup group;
  ASSERT_FALSE(group.open({&clock, 1}, {}));
  std::this_thread::sleep_for(10ms);
  std::uint64_t count = 1;
  // The kernel stops such a group, and answers a read with the end of a file.
  const Interval missed =
      under_seccomp(SYS_read, SECCOMP_RET_ERRNO, [&] { return group.read({&count, 1}); }).value();
  EXPECT_GE(Duration{missed.enabled}, 10ms);
  EXPECT_EQ(missed.running, 0);
  EXPECT_EQ(count, 0);
  std::this_thread::sleep_for(10ms);
  EXPECT_GT(group.read({&count, 1}).value().running, 0);
}

}  // namespace
}  // namespace pmu::test
