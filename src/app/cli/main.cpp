#include <fmt/core.h>

#include <cerrno>
#include <cstdio>

#include "app/cli/commands.h"
#include "base/os/process.h"
#include "counting/config/config.h"
#include "perf/events/libpfm_names.h"

namespace pmu {
namespace {

void report(const Invocation& invocation, const Log& log, LogLevel level, const Error& error) {
  if (!invocation.command->logs()) {
    fmt::print(stderr, "{}: {}\n", level == LogLevel::kError ? "error" : "warning",
               error.message());
  } else {
    log.write(level, error);
  }
}

ExitStatus run(Invocation invocation) {
  const Log log{invocation.log_level, invocation.log_format};
  auto config = load_config(invocation.config_file, invocation.command->chosen_events(),
                            invocation.exporter.host);
  if (!config) {
    report(invocation, log, LogLevel::kError, config.error());
    return ExitStatus::kUsage;
  }
  for (const Error& warning : config->warnings) report(invocation, log, LogLevel::kWarn, warning);
  invocation.exporter.counting = std::move(config->counting);

  const ExitStatus status = invocation.command->run(invocation, log);
  if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
  report(invocation, log, LogLevel::kError, errno_error("cannot write the output", errno));
  return ExitStatus::kFailure;
}

}  // namespace
}  // namespace pmu

int main(int count, char** arguments) {
  pmu::keep_heap_small();
  pmu::configure_libpfm();
  try {
    auto parsed = pmu::parse_invocation(count, arguments);
    if (const auto* status = std::get_if<pmu::ExitStatus>(&parsed))
      return static_cast<int>(*status);
    return static_cast<int>(pmu::run(std::get<pmu::Invocation>(std::move(parsed))));
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return static_cast<int>(pmu::ExitStatus::kFailure);
  }
}
