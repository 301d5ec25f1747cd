#include <nlohmann/json.hpp>

#include "base/text.h"
#include "captures/stat/stat_report.h"

namespace pmu {

std::string stat_json(const StatReport& report) {
  using Json = nlohmann::ordered_json;
  const TargetTotals& target = report.target;
  Json json{{"seconds", target.seconds},          {"events", Json::object()},
            {"ratios", Json::object()},           {"metrics", Json::object()},
            {"name", to_valid_utf8(target.name)}, {"source", name_of(target.subject.source)}};
  if (!target.subject.id.empty()) json["id"] = to_valid_utf8(target.subject.id);
  if (!target.subject.labels.empty()) json["labels"] = target.subject.labels;
  if (report.time) json["time"] = *report.time;
  if (report.exit_status) json["exit_status"] = *report.exit_status;
  if (report.cpu_seconds) {
    json["user_seconds"] = report.cpu_seconds->user;
    json["system_seconds"] = report.cpu_seconds->system;
  }
  const auto explain = [&](const std::string& name, const Error& problem) {
    json["not_counted"][name] = {{"reason", name_of(problem.reason)},
                                 {"message", problem.message()}};
  };
  for (const auto& [name, problem] : report.absent_metrics) explain(name, problem);
  for (const StatLine& line : report.lines) {
    const std::string& event = line.total.event;
    if (line.problem) explain(event, *line.problem);
    if (!line.total.count) continue;
    json["events"][event] =
        static_cast<std::uint64_t>(std::min<WideCount>(*line.total.count, UINT64_MAX));
    json["measured"][event] = line.total.share();
    if (!line.unit.name.empty())
      json["units"][event] = {{"name", line.unit.name}, {"scale", line.unit.scale}};
    if (line.user_space_only) json["user_space_only"].push_back(event);
  }
  for (const StatFigure& ratio : report.ratios) json["ratios"][ratio.name] = ratio.value;
  for (const StatFigure& metric : report.metrics) json["metrics"][metric.name] = metric.value;
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace pmu
