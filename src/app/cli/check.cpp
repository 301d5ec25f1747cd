#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/diagnosis/findings.h"
#include "app/diagnosis/metric_cost.h"
#include "app/diagnosis/rdma_findings.h"
#include "app/diagnosis/resctrl_finding.h"
#include "exposition/collectors/rdma/rdma_collector.h"
#include "exposition/collectors/resctrl/resctrl_collector.h"

namespace pmu {
namespace {

using Json = nlohmann::ordered_json;

Json to_json(const EventSpec& spec) {
  return {{"pmu", spec.pmu},
          {"type", spec.type},
          {"config", fmt::format("{:#x}", spec.config[0])},
          {"config1", fmt::format("{:#x}", spec.config[1])},
          {"config2", fmt::format("{:#x}", spec.config[2])},
          {"exclude_user", spec.exclude.user},
          {"exclude_kernel", spec.exclude.kernel},
          {"cpus", spec.cpus}};
}

Json to_json(const EventStatus& status, const Plan& plan) {
  const PlannedEvent& event = *std::ranges::find(plan.events, status.label, &PlannedEvent::label);
  Json encodings = Json::array();
  for (const EventSpec& spec : event.encodings) encodings.push_back(to_json(spec));
  return {{"name", status.label},
          {"scope", name_of(status.scope)},
          {"group", event.request},
          {"profile", status.profile},
          {"reason", status.problem ? name_of(status.problem->reason) : ""},
          {"detail", status.problem ? status.problem->message() : ""},
          {"encodings", std::move(encodings)}};
}

Json to_json(const EventStatus& status, const HostMetric& metric) {
  return {{"name", status.label},
          {"scope", name_of(status.scope)},
          {"group", status.profile},
          {"reason", status.problem ? name_of(status.problem->reason) : ""},
          {"detail", status.problem ? status.problem->message() : ""},
          {"unit", metric.unit},
          {"expr", to_text(metric.formula)},
          {"events", metric.formula.events()}};
}

Json to_json(const MetricCost& cost) {
  return {{"counters", cost.counters},
          {"groups", cost.groups},
          {"measured", cost.measured ? Json(*cost.measured) : Json(nullptr)},
          {"split", cost.split}};
}

Json to_json(const Finding& finding) {
  return {{"topic", finding.topic},
          {"level", name_of(finding.level)},
          {"summary", finding.summary},
          {"remedy", finding.remedy},
          {"command", finding.command}};
}

Json to_json(const HostSurvey& host, const Forecast& forecast, std::span<const Finding> findings) {
  Json report{{"events", Json::array()},
              {"findings", Json::array()},
              {"engine", forecast.engine},
              {"counters",
               {{"asked", forecast.counters_asked},
                {"available", host.free_counters ? Json(*host.free_counters) : Json(nullptr)}}},
              {"expected",
               {{"cgroups", forecast.cgroups()},
                {"descriptors", forecast.descriptors},
                {"series", forecast.series}}}};
  for (const EventStatus& status : forecast.events) {
    report["events"].push_back(
        to_json(status, status.scope == Scope::kCore ? forecast.core : forecast.uncore));
  }
  for (std::size_t i = 0; i < forecast.metrics.size(); ++i) {
    report["metrics"].push_back(to_json(forecast.metrics[i], forecast.formulas.metrics[i]));
  }
  if (!forecast.metrics.empty()) report["metric_cost"] = to_json(cost_of_metrics(host, forecast));
  for (const Finding& finding : findings) report["findings"].push_back(to_json(finding));
  return report;
}

void print_json(const Json& report) {
  fmt::print("{}\n", report.dump(2, ' ', false, Json::error_handler_t::replace));
}

void print_text(std::span<const Finding> findings) {
  fmt::print("\n");
  for (const Finding& finding : findings) {
    fmt::print("{:7}  {:19}  {}\n", name_of(finding.level), finding.topic, finding.summary);
    if (!finding.remedy.empty()) fmt::print("         fix: {}\n", finding.remedy);
    if (!finding.command.empty()) fmt::print("         as root: {}\n", finding.command);
  }
  fmt::print("\n");
}

void print_text(std::span<const EventStatus> statuses, bool are_metrics = false) {
  std::size_t width = 0;
  for (const EventStatus& status : statuses) width = std::max(width, status.label.size());
  for (const EventStatus& status : statuses) {
    const auto& problem = status.problem;
    const std::string_view given =
        status.scope == Scope::kCore ? "for each cgroup" : "for each socket";
    const std::string_view fine = are_metrics ? given : "counted";
    fmt::print("{:6}  {:{}}  {}\n", are_metrics ? "metric" : name_of(status.scope), status.label,
               width, problem ? name_of(problem->reason) : fine);
    if (problem) fmt::print("        why: {}\n        fix: {}\n", problem->cause, problem->remedy);
  }
}

class CheckCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    counted_.declare(flags);
    flags.toggle("--offline", offline_, "Only validate the config");
    flags.choice("--format", json_, {"text", "json"}, "Output format");
  }

  [[nodiscard]] EventChoices chosen_events() const override { return counted_; }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    if (const auto web = requires_credentials(invocation.web.http); !web) {
      return fail(web.error(), ExitStatus::kUsage);
    }
    if (!json_) {
      fmt::print("{} is valid.\n",
                 invocation.config_file.empty() ? "The default config" : invocation.config_file);
    }
    if (offline_) {
      if (json_) print_json({{"events", Json::array()}});
      return ExitStatus::kSuccess;
    }

    // The report replaces the log.
    const Log quiet{LogLevel::kError, invocation.log_format};
    const ExporterSettings& settings = invocation.exporter;
    const HostSurvey host = survey_host(settings.host, settings.counting.excluded);
    const Forecast forecast = host.privileges.fatal()
                                  ? Forecast{}
                                  : make_forecast(settings.counting, settings.host, host, quiet);
    std::vector<Finding> findings = judge(host, forecast);
    if (!forecast.metrics.empty()) findings.push_back(judge_metrics(host, forecast));
    if (settings.collectors.is_on(kResctrlCollector))
      findings.push_back(judge_resctrl(settings.host));
    add_rdma_finding(findings, settings.host.paths, settings.collectors.is_on(kRdmaCollector));

    if (json_) {
      print_json(to_json(host, forecast, findings));
    } else {
      print_text(findings);
      print_text(forecast.events);
      print_text(forecast.metrics, true);
    }
    return counts_all(forecast, findings) ? ExitStatus::kSuccess : ExitStatus::kNotCountable;
  }

 private:
  EventChoices counted_;
  bool offline_ = false;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_check_command() {
  return std::make_unique<CheckCommand>();
}

}  // namespace pmu
