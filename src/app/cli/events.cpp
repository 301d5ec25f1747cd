#include <fmt/ranges.h>

#include <algorithm>

#include "app/cli/commands.h"
#include "base/text.h"
#include "perf/events/listing.h"
#include "perf/events/profiles.h"
#include "perf/events/resolver.h"
#include "perf/events/tracepoints.h"
#include "perf/metrics/metric_plan.h"

namespace pmu {
namespace {

void print_entry(std::string_view kind, std::string_view name, std::string_view description) {
  fmt::print("{:7}  {:44}  {}\n", kind, name, fmt::join(words(description), " "));
}

/// The profile's purpose, the labels that it gives on this host, and those that it lacks.
std::string describe_profile(const Catalog& catalog, const Profile& profile, bool has_cpu_pmu) {
  const auto [given, lacking] = offer_of(catalog, profile, has_cpu_pmu);
  std::string text = profile.about + ".";
  if (!given.empty()) text += fmt::format(" Gives: {}.", fmt::join(given, ", "));
  if (!lacking.empty()) text += fmt::format(" Lacks here: {}.", fmt::join(lacking, ", "));
  return text;
}

std::string describe_metric(const OfferedMetric& metric) {
  std::string text = metric.description;
  if (metric.is_group) return "Metrics: " + text + ".";
  if (!text.ends_with('.')) text += '.';
  if (metric.problem) return fmt::format("{} Not here: {}.", text, metric.problem->cause);
  return metric.scope == Scope::kCore ? text : text + " For each socket.";
}

class EventsCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    const auto parse = [this](const std::string& text) -> Result<> {
      auto pattern = Pattern::compile("(?i)" + text, Pattern::Extent::kAnywhere);
      PMU_TRY(pattern);
      wanted_.include = {*std::move(pattern)};
      return {};
    };
    flags.value("PATTERN", parse,
                "A regular expression to find in names and descriptions, in any letter case", "");
  }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    const HostSettings& host = invocation.exporter.host;
    const CollectorList& collectors = invocation.exporter.collectors;
    const auto topology = read_topology(host.paths.sysfs);
    const auto profiles = embedded_profiles();
    if (!topology || !profiles) {
      fmt::print(stderr, "error: {}\n", (topology ? profiles.error() : topology.error()).message());
      return ExitStatus::kFailure;
    }
    const Catalog catalog = read_catalog(host.paths, host.cpuid, *topology);
    const bool has_cpu_pmu = catalog.has_cpu_pmu() || !host.cpuid.empty();

    bool has_match = false;
    const auto offer = [&](std::string_view kind, std::string_view name, std::string_view about) {
      if (!wanted_.admits(name) && !wanted_.admits(about)) return;
      has_match = true;
      print_entry(kind, name, about);
    };
    for (const Profile& profile : *profiles) {
      offer("profile", profile.name, describe_profile(catalog, profile, has_cpu_pmu));
    }
    const CountingSettings& counting = invocation.exporter.counting;
    for (const OfferedMetric& metric :
         list_metrics(catalog, host.paths, counting.metrics.custom, counting.groups, has_cpu_pmu)) {
      offer(metric.is_group ? "group" : "metric", metric.name, describe_metric(metric));
    }
    for (const OfferedEvent& event : list_events(catalog, has_cpu_pmu)) {
      if (collectors.is_on(name_of(event.scope))) {
        offer(name_of(event.scope), event.name, event.description);
      }
    }
    if (collectors.is_on(name_of(Scope::kCore))) {
      for (const std::string& name : list_tracepoints(host.paths)) {
        offer("core", name, "Tracepoint");
      }
    }

    if (!has_match) {
      fmt::print(stderr, "No event, metric or profile matches{}.\n",
                 host.paths.event_tables.empty() ? "; --path.event-tables adds the vendor's" : "");
    }
    if (!has_cpu_pmu) fmt::print(stderr, "note: {}\n", no_cpu_pmu("").cause);
    if (const std::string problem = catalog.tables_problem ? catalog.tables_problem() : "";
        !problem.empty()) {
      fmt::print(stderr, "warning: {}\n", problem);
    }
    return ExitStatus::kSuccess;
  }

 private:
  Filter wanted_;
};

}  // namespace

std::unique_ptr<Command> make_events_command() {
  return std::make_unique<EventsCommand>();
}

}  // namespace pmu
