#include "cli/commands.h"

namespace pmu {

ExitStatus run_serve(const Invocation& invocation, const Log& log) {
  const auto served = serve(invocation.exporter, invocation.web, log);
  if (served) return ExitStatus::kSuccess;
  log.write(LogLevel::kError, served.error());
  return ExitStatus::kFailure;
}

}  // namespace pmu
