#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <functional>
#include <string>

#include "pmu/pmu.h"
#include "support/temp_tree.h"

namespace pmu::test {

inline int paranoia() {
  return std::stoi(content_of("/proc/sys/kernel/perf_event_paranoid"));
}

/// For tests that count their own user space.
class Countable : public testing::Test {
 protected:
  void SetUp() override {
    if (::geteuid() != 0 && paranoia() > 2) {
      GTEST_SKIP() << "NOT TESTED: this needs root, or kernel.perf_event_paranoid at 2";
    }
  }
};

/// "reason: message", or "no error".
inline std::string refusal_of(const std::function<void()>& call) {
  try {
    call();
  } catch (const CountError& error) {
    return std::string{error.reason()} + ": " + error.what();
  }
  return "no error";
}

}  // namespace pmu::test
