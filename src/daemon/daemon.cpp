#include "daemon/daemon.h"

#include <csignal>

#include "api/routes.h"
#include "base/version.h"
#include "http/server.h"

namespace pmu {
namespace {

/// Blocked in every thread that starts later, so that only `sigwait` takes them.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

}  // namespace

Result<> serve(const ExporterSettings& settings, const WebSettings& web, const Log& log) {
  const sigset_t signals = block_signals();

  // The server is destroyed first, so every request in flight still gets its snapshot.
  const auto monitor = Monitor::create();
  PMU_TRY(monitor);
  Scraper scraper{**monitor, settings.scrape, log};
  const auto server =
      HttpServer::start(web.addresses, Routes{web.telemetry_path, **monitor, scraper}, log);
  PMU_TRY(server);
  for (const ListenAddress& address : (*server)->addresses()) {
    log.write(LogLevel::kInfo, "listening",
              {{"address", address.text()},
               {"path", web.telemetry_path},
               {"version", std::string{version()}}});
  }
  (*monitor)->start(settings.counting, settings.host, log);

  int signal = 0;
  while (sigwait(&signals, &signal) == 0 && signal == SIGHUP) {
    log.write(LogLevel::kWarn, "SIGHUP is ignored", {{"remedy", "restart to load a new config"}});
  }
  log.write(LogLevel::kInfo, "stopping");
  return {};
}

}  // namespace pmu
