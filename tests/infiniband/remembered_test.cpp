#include "infiniband/remembered.h"

#include <gtest/gtest.h>

namespace pmu {
namespace {

using namespace std::chrono_literals;

class RememberedValue : public testing::Test {
 protected:
  /// What is reported at that time, while the file holds `content`.
  std::string at(Duration time, const std::string& content, DirectoryStamp stamp = {.inode = 1}) {
    return value_.get(stamp, Instant{time}, [&] { return content; });
  }

 private:
  Remembered<std::string> value_;
};

TEST_F(RememberedValue, IsKeptOnlyFromAReadOfASettledDirectoryAndNotForEver) {
  EXPECT_EQ(at(0s, "a"), "a");
  EXPECT_EQ(at(999ms, "b"), "b");
  EXPECT_EQ(at(15s, "c"), "c");
  EXPECT_EQ(at(30s, "d"), "c");
  EXPECT_EQ(at(314s, "d"), "c");
  EXPECT_EQ(at(315s, "d"), "d");
}

TEST_F(RememberedValue, IsForgottenWithItsDirectory) {
  at(0s, "a");
  at(15s, "a");
  EXPECT_EQ(at(30s, "b", {.inode = 2}), "b");
  EXPECT_EQ(at(45s, "c", {.inode = 2}), "c");
  EXPECT_EQ(at(60s, "", {.inode = 2, .changed_nanoseconds = 1}), "");
}

TEST_F(RememberedValue, IsNeverAFailure) {
  at(0s, "a");
  EXPECT_EQ(at(15s, ""), "");
  EXPECT_EQ(at(30s, "a"), "a");
}

}  // namespace
}  // namespace pmu
