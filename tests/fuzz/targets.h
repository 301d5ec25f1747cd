#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pmu::test {

struct FuzzTarget {
  std::string_view name;
  /// Says whether a parser accepted the input. It throws if one breaks a promise.
  bool (*feed)(std::string_view input);
  /// Inputs that are accepted, for the fuzzer to start from.
  std::vector<std::string> seeds;
};

/// What operators write: configs and capture requests.
std::vector<FuzzTarget> settings_targets();
/// What perf takes: lists of events, and formulas.
std::vector<FuzzTarget> event_targets();
/// What the machine says: cgroup paths, sysfs and the runtimes' replies.
std::vector<FuzzTarget> host_targets();
/// What may come from anywhere: capture files and HTTP.
std::vector<FuzzTarget> transfer_targets();

inline std::vector<FuzzTarget> fuzz_targets() {
  std::vector<FuzzTarget> all;
  for (const auto& some :
       {settings_targets(), event_targets(), host_targets(), transfer_targets()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

inline void require(bool holds, const char* promise) {
  if (!holds) throw std::logic_error{promise};
}

/// Whether it holds a value. A refusal must say why.
template <typename Result>
bool accepted(const Result& result) {
  require(result || !result.error().message().empty(), "an error has a message");
  return static_cast<bool>(result);
}

/// Makes two inputs of one, at its first form feed.
inline std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  const std::size_t cut = input.find('\f');
  return {input.substr(0, cut), cut == std::string_view::npos ? "" : input.substr(cut + 1)};
}

}  // namespace pmu::test
