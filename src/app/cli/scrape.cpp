#include <cstdio>

#include "app/cli/commands.h"
#include "counting/monitor/host_directory.h"
#include "exposition/series/text_writer.h"

namespace pmu {

namespace {

class ScrapeCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    counted_.declare(flags);
    flags.duration("--wait", wait_, "How long to count", "1s");
  }

  [[nodiscard]] bool logs() const override { return true; }

  [[nodiscard]] EventChoices chosen_events() const override { return counted_; }

  ExitStatus run(const Invocation& invocation, const Log& log) override {
    const auto monitor = Monitor::create();
    if (!monitor) {
      log.write(LogLevel::kError, monitor.error());
      return ExitStatus::kFailure;
    }
    const ExporterSettings& settings = invocation.exporter;
    // There is no later scrape for a series to wait for.
    CountingSettings counting = settings.counting;
    counting.labels.wait = {};
    const auto directory = make_directory(settings.host, log);
    (*monitor)->start(counting, settings.host, log, directory);
    Scraper scraper{settings.collectors,
                    **monitor,
                    settings.make_fabric(),
                    {settings.host, *directory, log},
                    counting};
    // Answered once the counters run, which is when the wait should begin.
    (*monitor)->snapshot(settings.collectors.only({}).scopes());
    std::this_thread::sleep_for(wait_);

    TextWriter writer{
        [](std::string_view text) { std::fwrite(text.data(), 1, text.size(), stdout); }};
    scraper.scrape(scraper.collectors(), writer);
    writer.flush();
    return ExitStatus::kSuccess;
  }

 private:
  EventChoices counted_;
  Duration wait_ = std::chrono::seconds{1};
};

}  // namespace

std::unique_ptr<Command> make_scrape_command() {
  return std::make_unique<ScrapeCommand>();
}

}  // namespace pmu
