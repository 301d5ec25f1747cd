#include "exposition/collectors/resctrl/resctrl_collector.h"

#include "exposition/collectors/resctrl/resctrl_series.h"
#include "resctrl/service.h"

namespace pmu {
namespace {

std::optional<Error> problem_of(const Result<resctrl::Report>& report, std::size_t event) {
  if (!report) return report.error();
  if (report->features.has_event.at(event)) return std::nullopt;
  return Error{.reason = Reason::kNotSupported};
}

class ResctrlCollector final : public Collector {
 public:
  /// resctrl's directories have mode 555, for root too.
  void add_duties(Duties& duties) const override { duties.writes_for_others = true; }

  void start(const CollectorHost& host, const CountingSettings& settings) override {
    service_ = resctrl::Service::start(host.host.resctrl, host.host.paths, host.directory,
                                       {settings.cgroups, settings.labels}, host.log);
  }

  void reconfigure(const CountingSettings& settings) override {
    if (service_) (*service_)->reconfigure({settings.cgroups, settings.labels});
  }

  void stop() override { service_ = Error{}; }

  CollectorOutcome collect(ScrapeContext& /*scrape*/, SeriesSink& sink) override {
    const Instant start = Clock::now();
    const auto report = service_ ? (*service_)->read() : service_.error();
    const bool lacks_hardware = !report && report.error().reason == Reason::kNotSupported;
    CollectorOutcome outcome{report || lacks_hardware, Clock::now() - start};
    for (std::size_t event = 0; event < resctrl::kEventNames.size(); ++event) {
      outcome.sources.push_back(
          {std::string{resctrl::kEventNames.at(event)}, problem_of(report, event)});
    }
    if (report) {
      write_resctrl_series(sink, *report);
    } else {
      outcome.problem = report.error();
    }
    return outcome;
  }

 private:
  Result<std::unique_ptr<resctrl::Service>> service_ = Error{};
};

}  // namespace

std::unique_ptr<Collector> make_resctrl_collector() {
  return std::make_unique<ResctrlCollector>();
}

}  // namespace pmu
