#include <cstdio>

#include "cli/commands.h"

namespace pmu {

ExitStatus run_scrape(const Invocation& invocation, const Log& log) {
  const auto monitor = Monitor::create();
  if (!monitor) {
    log.write(LogLevel::kError, monitor.error());
    return ExitStatus::kFailure;
  }
  const ExporterSettings& settings = invocation.exporter;
  (*monitor)->start(settings.counting, settings.host, log);
  // Answered once the counters run, which is when the wait should begin.
  (*monitor)->snapshot({.core = false, .uncore = false});
  std::this_thread::sleep_for(invocation.wait);

  Scraper{**monitor, settings.scrape, log}.scrape(
      {}, [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); });
  return ExitStatus::kSuccess;
}

}  // namespace pmu
