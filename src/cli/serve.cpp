#include "cli/commands.h"
#include "config/config.h"

namespace pmu {

ExitStatus run_serve(const Invocation& invocation, const Log& log) {
  const auto load = [&]() -> Result<CountingSettings> {
    auto config = load_config(invocation.config_file);
    PMU_TRY(config);
    for (const Error& warning : config->warnings) log.write(LogLevel::kWarn, warning);
    return std::move(config->counting);
  };
  const auto served =
      serve(invocation.exporter, invocation.web, {invocation.config_file, load}, log);
  if (served) return ExitStatus::kSuccess;
  log.write(LogLevel::kError, served.error());
  return ExitStatus::kFailure;
}

}  // namespace pmu
