#include <fmt/core.h>

#include <cerrno>
#include <cstdio>

#include "app/cli/commands.h"
#include "base/os/cpu_identity.h"
#include "exposition/rules/recording_rules.h"
#include "perf/metrics/fleet.h"

namespace pmu {
namespace {

Result<std::vector<MetricTable>> tables_of_fleet(const HostSettings& host) {
  const std::string& directory = host.paths.event_tables;
  if (!host.cpuid.empty()) {
    return std::vector{read_metric_table(directory, normalize_cpuid(host.cpuid).value_or(""))};
  }
  std::vector<MetricTable> tables = read_all_metric_tables(directory);
  if (tables.empty() && !directory.empty()) {
    return Error{.reason = Reason::kNotFound,
                 .what = "cannot make rules",
                 .cause = directory + " has no metrics for any CPU",
                 .remedy = "give --path.event-tables a directory with a mapfile.csv"};
  }
  // For the CPUs that the tables do not have.
  tables.emplace_back();
  return tables;
}

Result<std::string> make_rules(const ExporterSettings& settings) {
  const CountingSettings& counting = settings.counting;
  if (counting.metrics.empty()) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = "cannot make rules",
                 .cause = "the config has no metrics",
                 .remedy = "give --config.file a file with `metrics` or `custom_metrics`"};
  }
  auto tables = tables_of_fleet(settings.host);
  PMU_TRY(tables);
  const HostPaths& paths = settings.host.paths;
  const auto topology = read_topology(paths.sysfs);
  const Catalog catalog =
      read_catalog(paths, settings.host.cpuid, topology ? *topology : Topology{.online = {0}});
  const FleetMetrics fleet =
      metrics_for_fleet(counting.metrics, *std::move(tables), catalog, counting.groups);
  for (const Error& warning : fleet.warnings)
    fmt::print(stderr, "warning: {}\n", warning.message());
  if (!fleet.errors.empty()) return fleet.errors.front();
  if (fleet.metrics.empty()) return fleet.warnings.back();
  return recording_rules(fleet.metrics);
}

class RulesCommand final : public Command {
 public:
  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    const auto rules = make_rules(invocation.exporter);
    if (!rules) return fail(rules.error());
    if (std::fputs(rules->c_str(), stdout) < 0 || std::fflush(stdout) != 0)
      return fail(errno_error("cannot write the rules", errno));
    return ExitStatus::kSuccess;
  }
};

}  // namespace

std::unique_ptr<Command> make_rules_command() {
  return std::make_unique<RulesCommand>();
}

}  // namespace pmu
