#pragma once

#include <map>
#include <stdexcept>
#include <string>

#include "base/numbers.h"
#include "base/text.h"
#include "support/process.h"

namespace pmu::test {

/// Gives the shell command's output.
inline std::string must_run(const std::string& command, const Arguments& wrapper = {}) {
  const Outcome outcome = run(wrapper + Arguments{"sh", "-c", command});
  if (outcome.status != 0) throw std::runtime_error{command + ": " + outcome.out + outcome.err};
  return outcome.out;
}

/// `link rxe0/1 sent_pkts 0 rcvd_pkts 0 ...`
inline std::map<std::string, double> rdma_statistic(const Arguments& wrapper = {}) {
  const std::string output = must_run("rdma statistic show link rxe0/1", wrapper);
  const auto fields = words(output);
  std::map<std::string, double> counters;
  for (std::size_t i = 2; i + 1 < fields.size(); i += 2) {
    counters[std::string{fields[i]}] = parse_real(fields[i + 1]).value();
  }
  return counters;
}

}  // namespace pmu::test
