#include "support/perf_stat.h"

#include <fmt/ranges.h>
#include <sys/stat.h>

#include <stdexcept>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu::test {
namespace {

Arguments command_for(const std::vector<std::string>& events, const std::vector<std::string>& ids,
                      const Arguments& flags, const TempTree& files) {
  std::vector<std::string> names;
  names.reserve(ids.size());
  for (const std::string& id : ids) names.push_back(id.substr(1));
  ::mkfifo(files.path("stop").c_str(), 0600);
  // perf counts for as long as its command runs, which is until the pipe is written.
  return Arguments{"env", "LC_ALL=C", "perf", "stat", "-a", "-x", ";"} + flags +
         Arguments{"-e", fmt::to_string(fmt::join(events, ",")), "--for-each-cgroup",
                   fmt::to_string(fmt::join(names, ","))} +
         Arguments{"--", "sh", "-c", "echo counting; read -r _ < \"$0\"", files.path("stop")};
}

}  // namespace

PerfStat::PerfStat(const std::vector<std::string>& events,
                   const std::vector<std::string>& cgroup_ids, const Arguments& flags)
    : program_(command_for(events, cgroup_ids, flags, files_)) {
  (void)eventually([this] { return !program_.out().empty() || !program_.child().running(); });
  if (program_.out().empty()) throw std::runtime_error{"perf did not start:\n" + program_.err()};
}

PerfStat::Counts PerfStat::finish() {
  files_.write("stop", "\n");
  program_.child().wait();
  Counts counts;
  const std::string report = program_.err();
  for (const std::string_view line : split(report, '\n')) {
    // value;unit;event;cgroup;...
    const auto fields = split(line, ';');
    const auto value = parse_real(fields[0]);
    if (!value || fields.size() < 4) continue;
    counts[{"/" + std::string{fields[3]}, std::string{fields[2]}}] =
        *value * (fields[1] == "msec" ? 1e6 : 1);
  }
  return counts;
}

}  // namespace pmu::test
