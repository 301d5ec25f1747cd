#include "app/daemon/daemon.h"

#include <csignal>

#include "app/daemon/confinement.h"
#include "app/routes/routes.h"
#include "base/os/memory_limit.h"
#include "base/os/process.h"
#include "base/version.h"
#include "counting/monitor/host_directory.h"
#include "exposition/collectors/infiniband/infiniband_collector.h"
#include "web/server/server.h"

namespace pmu {
namespace {

/// Blocked in every thread that starts later, so that only `wait_for_signal` takes them.
sigset_t block_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::signal(SIGPIPE, SIG_IGN);
  return signals;
}

/// Negative if none came in time.
int wait_for_signal(const sigset_t& signals, Duration longest) {
  constexpr std::chrono::seconds kSecond{1};
  const timespec timeout{.tv_sec = longest / kSecond, .tv_nsec = (longest % kSecond).count()};
  return sigtimedwait(&signals, nullptr, &timeout);
}

void await_final_scrapes(Visitors& visitors, Duration timeout, const sigset_t& signals,
                         const Log& log) {
  constexpr std::chrono::milliseconds kStep{10};
  const Instant now = Clock::now();
  visitors.announce_end(now, now + std::min(timeout, Instant::max() - now));
  if (timeout == Duration{} || visitors.are_all_served()) return;
  log.write(LogLevel::kInfo, "waiting for a final scrape; a second signal ends this");
  while (!visitors.are_all_served()) {
    if (Clock::now() >= visitors.end()) {
      return log.write(LogLevel::kWarn, "a scraper lacks the last totals",
                       {{"remedy", "set --web.final-scrape-timeout above two scrape intervals"}});
    }
    const int signal = wait_for_signal(signals, kStep);
    if (signal == SIGTERM || signal == SIGINT) return;
  }
}

/// Lowers the exporter's own allowance of events to leave the captures theirs.
CaptureEnvironment make_room_for_captures(const ExporterSettings& settings, HostSettings& own,
                                          const Log& log) {
  const EventShares shares = share_descriptors(raise_descriptor_limit(), own.max_open_events);
  CaptureEnvironment environment{.host = settings.host};
  environment.host.max_open_events = shares.capture;
  if (std::exchange(own.max_open_events, shares.exporter) > shares.exporter) {
    log.write(LogLevel::kInfo, "the descriptor limit is shared with captures",
              {{"per_cgroup_max_events", std::to_string(shares.exporter)},
               {"capture_max_events", std::to_string(shares.capture)}});
  }
  return environment;
}

}  // namespace

std::shared_ptr<Fabric> ExporterSettings::make_fabric() const {
  return std::make_shared<Fabric>(host.paths.sysfs, devices);
}

std::shared_ptr<Fabric> ExporterSettings::for_captures(std::shared_ptr<Fabric> fabric) const {
  return collectors.is_on(kInfinibandCollector) ? std::move(fabric) : nullptr;
}

Result<> serve(ExporterSettings settings, const WebSettings& web, ConfigFile config,
               const Log& log) {
  const sigset_t signals = block_signals();
  // A port below 1024 takes a capability that nothing else needs.
  auto listeners = open_listeners(web.http.addresses);
  PMU_TRY(listeners);
  const auto tracefs = confine(settings.host, settings.collectors, web.captures.enabled, log);
  PMU_TRY(tracefs);

  // The server is destroyed first, so every request in flight still gets its snapshot.
  const auto monitor = Monitor::create();
  PMU_TRY(monitor);
  const std::shared_ptr<Fabric> fabric = settings.make_fabric();
  HostSettings host = settings.host;
  const std::shared_ptr<CgroupDirectory> directory = make_directory(host, log);
  Scraper scraper{
      settings.collectors, **monitor, fabric, {settings.host, *directory, log}, settings.counting};
  Visitors visitors;
  Reloader reloader{std::move(config), settings.counting, **monitor, scraper, log};
  Routes::Reload reload;
  if (web.enable_lifecycle) reload = [&reloader] { return reloader.reload(); };
  std::unique_ptr<CaptureRegistry> captures;
  if (web.captures.enabled) {
    CaptureEnvironment environment = make_room_for_captures(settings, host, log);
    environment.fabric = settings.for_captures(fabric);
    environment.directory = directory;
    environment.host.allows_breakpoints = false;
    environment.memory = std::make_shared<MemoryBudget>(
        web.captures.max_memory.value_or(own_memory_limit().value_or(UINT64_MAX) / 2));
    environment.excluded_cpus = [&reloader] { return reloader.excluded_cpus(); };
    captures = std::make_unique<CaptureRegistry>(std::move(environment), web.captures.store, log);
  }
  const auto server = HttpServer::start(
      *std::move(listeners), web.http.config_file,
      Routes{web.telemetry_path, **monitor, scraper, visitors, reload, captures.get()}, log);
  PMU_TRY(server);
  for (const ListenAddress& address : (*server)->addresses()) {
    log.write(LogLevel::kInfo, "listening",
              {{"address", address.text()},
               {"path", web.telemetry_path},
               {"version", std::string{version()}}});
  }
  (*monitor)->start(settings.counting, host, log, directory);

  for (int signal = 0; signal != SIGTERM && signal != SIGINT;) {
    if (signal == SIGHUP) (void)reloader.reload();
    signal = wait_for_signal(signals, reloader.poll());
  }
  (*monitor)->hurry_names();
  await_final_scrapes(visitors, web.final_scrape_timeout, signals, log);
  log.write(LogLevel::kInfo, "stopping");
  return {};
}

}  // namespace pmu
