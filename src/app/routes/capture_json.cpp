#include "app/routes/capture_json.h"

#include <nlohmann/json.hpp>

#include "base/text.h"
#include "captures/file/encoding.h"

namespace pmu {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::pair<int, std::string_view> classify(Reason reason) {
  switch (reason) {
    case Reason::kInvalidInput:
      return {400, "invalid_request"};
    case Reason::kWrongState:
      return {409, "wrong_state"};
    case Reason::kLimit:
      return {429, "limit"};
    case Reason::kDescriptorLimit:
      return {429, name_of(reason)};
    case Reason::kNotFound:
    case Reason::kSystem:
      return {500, "system"};
    default:
      return {400, name_of(reason)};
  }
}

OrderedJson summary_of(const CaptureStatus& status) {
  OrderedJson json{{"id", status.id},
                   {"state", name_of(status.state)},
                   {"mode", name_of(status.mode)},
                   {"archived", !status.keepalive}};
  if (status.ended()) json["reason"] = to_valid_utf8(status.reason);
  if (status.error) json["message"] = to_valid_utf8(status.error->message());
  if (status.start_ns) json["start_ns"] = *status.start_ns;
  if (status.stop_ns) json["stop_ns"] = *status.stop_ns;
  if (status.keepalive) {
    json["keepalive_seconds"] = to_seconds(*status.keepalive);
    json["samples"] = status.samples;
    json["lost"] = status.lost;
    json["skipped_ticks"] = status.skipped_ticks;
  }
  if (status.mode == CaptureMode::kFile) {
    std::uint64_t size = 0;
    for (const CapturePart& part : status.parts) size += part.size;
    json["size"] = size;
  }
  return json;
}

OrderedJson with_verdict(OrderedJson json, const std::optional<Error>& problem) {
  json["counted"] = !problem;
  if (problem) {
    json["reason"] = name_of(problem->reason);
    json["message"] = to_valid_utf8(problem->message());
  }
  return json;
}

OrderedJson describe_event(const EventStatus& event) {
  return with_verdict({{"name", to_valid_utf8(event.label)}, {"source", name_of(event.scope)}},
                      event.problem);
}

OrderedJson describe_metric(const HostMetric& metric) {
  OrderedJson json =
      describe_event({.scope = metric.scope, .label = metric.name, .problem = metric.problem});
  if (metric.problem) return json;
  json["unit"] = to_valid_utf8(metric.unit);
  json["expr"] = to_valid_utf8(to_text(metric.formula));
  return json;
}

}  // namespace

std::string capture_as_json(const CaptureStatus& status) {
  OrderedJson json = summary_of(status);
  json["settings"] = OrderedJson::parse(status.settings);
  if (status.keepalive) {
    for (const char* list : {"events", "warnings", "subjects"}) json[list] = OrderedJson::array();
  }
  for (const EventStatus& event : status.events) json["events"].push_back(describe_event(event));
  for (const HostMetric& metric : status.metrics)
    json["metrics"].push_back(describe_metric(metric));
  for (const Error& warning : status.warnings) {
    json["warnings"].push_back(to_valid_utf8(warning.message()));
  }
  for (const auto& [key, subject] : status.subjects) {
    json["subjects"].push_back(OrderedJson::parse(to_json(subject)));
  }
  if (status.mode == CaptureMode::kFile) json["parts"] = OrderedJson::array();
  for (const CapturePart& part : status.parts) {
    json["parts"].push_back({{"part", part.number}, {"size", part.size}});
    if (!part.sha256.empty()) json["parts"].back()["sha256"] = part.sha256;
  }
  if (status.waits) json["waits"] = with_verdict(OrderedJson::object(), status.waits->problem);
  return json.dump() + "\n";
}

std::string captures_as_json(std::span<const CaptureStatus> captures) {
  OrderedJson json{{"captures", OrderedJson::array()}};
  for (const CaptureStatus& status : captures) json["captures"].push_back(summary_of(status));
  return json.dump() + "\n";
}

HttpResponse refusal_for(const Error& error) {
  const auto [status, reason] = classify(error.reason);
  return HttpResponse::error(status, reason, error.message());
}

}  // namespace pmu
