#pragma once

#include <set>
#include <span>
#include <string>
#include <vector>

#include "perf/events/machine.h"

namespace pmu::test {

/// One call of perf_event_open, by the fields that decide what is counted.
struct OpenCall {
  int cpu = 0;
  std::uint32_t type = 0;
  ConfigWords config{};
  std::uint32_t breakpoint_type = 0;
  /// As perf prints them: `exclude_user`.
  std::set<std::string> exclusions;

  auto operator<=>(const OpenCall&) const = default;
};

/// What a spelling asks of the kernel.
struct OpenCalls {
  std::set<OpenCall> calls;
  /// Whether any of its groups is.
  bool pinned = false;
  bool exclusive = false;

  bool operator==(const OpenCalls&) const = default;
};

std::string to_text(const OpenCalls& opened);

/// The perf of Debian testing, on a machine that is only a sysfs tree.
class CurrentPerf {
 public:
  /// Unpacks it into build/tools, the first time.
  CurrentPerf();

  [[nodiscard]] std::string version() const;
  /// What `perf stat -a` opens for each spelling. Throws if it refuses one.
  [[nodiscard]] std::vector<OpenCalls> calls_for(const Machine& machine,
                                                 std::span<const std::string> spellings) const;

 private:
  std::vector<std::string> command_;
};

}  // namespace pmu::test
