#include "app/cli/top_source.h"

#include <memory>

#include "counting/monitor/host_directory.h"
#include "exposition/collectors/core/core_collector.h"
#include "exposition/collectors/resctrl/resctrl_collector.h"
#include "exposition/collectors/scheduler/scheduler_collector.h"
#include "exposition/collectors/scraper.h"
#include "exposition/series/text_reader.h"

namespace pmu {
namespace {

/// In the order in which releases gained them.
constexpr auto kTopCollectors = std::to_array<std::string_view>(
    {kCoreCollector, kSchedulerCollector, kResctrlCollector, "rdma"});

/// In the order that lets each outlive its users.
struct LocalCounting {
  // Warnings would be written across the table, which names the missing events itself.
  LocalCounting(LogFormat format, std::unique_ptr<Monitor> created)
      : log(LogLevel::kError, format), monitor(std::move(created)) {}

  Log log;
  ExporterSettings settings;
  std::shared_ptr<CgroupDirectory> directory;
  std::unique_ptr<Monitor> monitor;
  std::optional<Scraper> scraper;
};

std::string asking_for(std::string target, std::size_t collectors) {
  for (const std::string_view name : std::span{kTopCollectors}.first(collectors)) {
    target.append(target.find('?') == std::string::npos ? "?" : "&");
    target.append("collect%5B%5D=").append(name);
  }
  return target;
}

}  // namespace

Result<TopSource> local_top_source(const Invocation& invocation) {
  auto monitor = Monitor::create();
  PMU_TRY(monitor);
  const auto local = std::make_shared<LocalCounting>(invocation.log_format, *std::move(monitor));
  ExporterSettings& settings = local->settings = invocation.exporter;
  settings.collectors = settings.collectors.only({kTopCollectors.begin(), kTopCollectors.end()});
  settings.host.scopes = settings.collectors.scopes();
  settings.counting.per_cpu = false;
  settings.counting.only_inexact_ratios = true;
  settings.counting.scheduler.histogram = false;
  local->directory = make_directory(settings.host, local->log);
  local->monitor->start(settings.counting, settings.host, local->log, local->directory);
  local->scraper.emplace(settings.collectors, *local->monitor, settings.make_fabric(),
                         CollectorHost{settings.host, *local->directory, local->log},
                         settings.counting);
  return TopSource{.name = "this host", .scrape = [local](SeriesSink& sink) -> Result<> {
                     local->scraper->scrape(local->scraper->collectors(), sink);
                     return {};
                   }};
}

Result<TopSource> remote_top_source(const ClientSettings& settings) {
  auto client = HttpClient::create(settings);
  PMU_TRY(client);
  auto wakeup = Wakeup::create();
  PMU_TRY(wakeup);
  const auto cancel = std::make_shared<Wakeup>(*std::move(wakeup));

  const std::string target = client->url().path.empty() ? "/metrics" : client->url().path;
  TopSource source{.name = client->url().origin(), .cancel = [cancel] { cancel->notify(); }};
  source.scrape = [client = std::make_shared<HttpClient>(*std::move(client)), target,
                   cancel](SeriesSink& sink) -> Result<> {
    TextReader reader{sink};
    const auto pass_on = [&reader](std::string_view text) {
      reader.feed(text);
      return true;
    };
    ClientRequest request{.on_body = pass_on, .cancel = cancel->descriptor()};
    // An older exporter refuses a collector that it lacks. Any other refusal comes again.
    for (std::size_t count = kTopCollectors.size(); count > 1; --count) {
      request.target = asking_for(target, count);
      const auto reply = client->send(request);
      PMU_TRY(reply);
      if (reply->status == 200) return {};
      if (reply->status != 400) break;
    }
    request.target = asking_for(target, 1);
    PMU_TRY(client->fetch(request));
    return {};
  };
  return source;
}

}  // namespace pmu
