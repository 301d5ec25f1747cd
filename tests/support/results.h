#pragma once

#include <gmock/gmock.h>

#include <string>

#include "base/result.h"

namespace pmu::test {

/// The error's message, or "no error".
template <typename T>
std::string message_of(const Result<T>& result) {
  return result ? "no error" : result.error().message();
}

/// The value; an error fails the test with its message.
template <typename T>
T value_of(Result<T> result) {
  if (!result) throw std::runtime_error{result.error().message()};
  return *std::move(result);
}

}  // namespace pmu::test
