#include <fmt/core.h>

#include <cerrno>
#include <cstdio>

#include "cli/commands.h"
#include "config/config.h"
#include "events/libpfm_names.h"
#include "os/process.h"

namespace pmu {
namespace {

/// `check` and `events` speak to a person; the other commands to a log collector.
void report(const Invocation& invocation, const Log& log, LogLevel level, const Error& error) {
  if (invocation.command == Command::kCheck || invocation.command == Command::kEvents) {
    fmt::print(stderr, "{}: {}\n", level == LogLevel::kError ? "error" : "warning",
               error.message());
  } else {
    log.write(level, error);
  }
}

ExitStatus dispatch(const Invocation& invocation, const Log& log) {
  switch (invocation.command) {
    case Command::kScrape:
      return run_scrape(invocation, log);
    case Command::kCheck:
      return run_check(invocation);
    case Command::kEvents:
      return run_events(invocation);
    case Command::kServe:
      break;
  }
  return run_serve(invocation, log);
}

ExitStatus run(Invocation invocation) {
  const Log log{invocation.log_level, invocation.log_format};
  auto config = load_config(invocation.config_file);
  if (!config) {
    report(invocation, log, LogLevel::kError, config.error());
    return ExitStatus::kUsage;
  }
  for (const Error& warning : config->warnings) report(invocation, log, LogLevel::kWarn, warning);
  invocation.exporter.counting = std::move(config->counting);

  const ExitStatus status = dispatch(invocation, log);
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
