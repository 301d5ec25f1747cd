#pragma once

#include <gtest/gtest.h>
#include <unistd.h>

#include <optional>

#include "support/test_cgroup.h"

namespace pmu::test {

/// For tests that make cgroups and count them. As root nothing is skipped: what is missing fails.
class Privileged : public testing::Test {
 protected:
  void SetUp() override {
    if (::geteuid() != 0)
      GTEST_SKIP() << "NOT TESTED: this needs root, for cgroups and perf events";
    top_.emplace();
  }

  /// The test's own cgroup, below which it makes the others.
  [[nodiscard]] const TestCgroup& top() const { return *top_; }

  /// A config that counts these events for the test's cgroups only.
  [[nodiscard]] std::string config(const std::string& events, const std::string& cgroup_keys = "",
                                   const std::string& core_keys = "") const {
    return "core: {events: [" + events + "], " + core_keys + "}\ncgroups: {include: ['" +
           top().id() + "(/.*)?'], " + cgroup_keys + "}\n";
  }

 private:
  std::optional<TestCgroup> top_;
};

}  // namespace pmu::test
