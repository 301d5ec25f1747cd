#pragma once

#include <map>
#include <string>
#include <vector>

#include "support/process.h"

namespace pmu::test {

/// `perf stat --for-each-cgroup`, the oracle. It counts once constructed.
class PerfStat {
 public:
  /// By cgroup id and event. Clocks are in nanoseconds.
  using Counts = std::map<std::pair<std::string, std::string>, double>;

  PerfStat(const std::vector<std::string>& events, const std::vector<std::string>& cgroup_ids,
           const Arguments& flags = {});

  Counts finish();

 private:
  TempTree files_;
  Program program_;
};

}  // namespace pmu::test
