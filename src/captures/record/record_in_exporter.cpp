#include <fmt/core.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "captures/file/decoding.h"
#include "captures/file/reader.h"
#include "captures/file/writer.h"
#include "captures/record/record_backend.h"

namespace pmu {
namespace {

struct RemoteState {
  std::string id;
  RecordProgress progress;
  std::vector<CapturePart> parts;
};

Scope remote_scope(const nlohmann::json& json) {
  return json.value("source", "") == name_of(Scope::kUncore) ? Scope::kUncore : Scope::kCore;
}

std::optional<Error> remote_problem(const nlohmann::json& json) {
  if (!json.contains("message")) return std::nullopt;
  Error problem{.what = json["message"]};
  for (int number = 0; number < static_cast<int>(Reason::kSystem); ++number) {
    const auto reason = static_cast<Reason>(number);
    if (json.value("reason", "") == name_of(reason)) problem.reason = reason;
  }
  return problem;
}

HostMetric remote_metric(const nlohmann::json& json) {
  HostMetric metric{{.name = json.value("name", ""), .unit = json.value("unit", "")},
                    remote_scope(json)};
  metric.problem = remote_problem(json);
  if (metric.problem) return metric;
  if (auto formula = parse_formula(json.value("expr", ""))) {
    metric.formula = *std::move(formula);
  } else {
    metric.problem = as_metric_problem(metric.name, formula.error());
  }
  return metric;
}

RemoteState read_remote_state(const nlohmann::json& json) {
  const auto name = json.at("state").get<std::string>();
  RemoteState state{.id = json.at("id").get<std::string>(),
                    .progress = {.ended = name == "stopped" || name == "failed",
                                 .reason = json.value("reason", ""),
                                 .size = json.value("size", std::uint64_t{0}),
                                 .skipped_ticks = json.value("skipped_ticks", std::uint64_t{0}),
                                 .warnings = json.value("warnings", std::vector<std::string>{})}};
  if (json.contains("samples")) state.progress.samples = json["samples"].get<std::uint64_t>();
  if (name == "failed") {
    state.progress.failure = {.what = "the exporter's capture failed",
                              .cause = json.value("message", state.progress.reason)};
  }
  for (const auto& event : json.value("events", nlohmann::json::array())) {
    if (event.contains("message")) state.progress.warnings.push_back(event["message"]);
    state.progress.events.push_back({.scope = remote_scope(event),
                                     .label = event.value("name", ""),
                                     .problem = remote_problem(event)});
  }
  for (const auto& described : json.value("metrics", nlohmann::json::array())) {
    const HostMetric& metric = state.progress.metrics.emplace_back(remote_metric(described));
    if (metric.problem) state.progress.warnings.push_back(metric.problem->message());
  }
  for (const auto& described : json.value("subjects", nlohmann::json::array())) {
    if (Subject subject; decode(described.dump(), subject))
      state.progress.subjects.push_back(std::move(subject));
  }
  if (const auto waits = json.value("waits", nlohmann::json::object()); waits.contains("message")) {
    state.progress.warnings.push_back(waits["message"]);
  }
  for (const auto& part : json.value("parts", nlohmann::json::array())) {
    state.parts.push_back(
        {.number = part.at("part").get<std::uint64_t>(), .sha256 = part.value("sha256", "")});
  }
  return state;
}

Result<RemoteState> ask_exporter(const HttpClient& client, const ClientRequest& request) {
  const auto reply = client.fetch(request);
  PMU_TRY(reply);
  Error strange{.what = client.url().origin() + " did not answer as pmu-exporter does",
                .remedy = "check --url"};
  try {
    RemoteState state = read_remote_state(nlohmann::json::parse(reply->body));
    // It goes into request lines.
    if (state.id.find_first_not_of("0123456789abcdef") == std::string::npos) return state;
  } catch (const nlohmann::json::exception& error) {
    strange.cause = error.what();
  }
  return strange;
}

class RemoteCapture final : public RecordBackend {
 public:
  RemoteCapture(HttpClient client, std::string target, std::string path)
      : client_(std::move(client)), target_(std::move(target)), path_(std::move(path)) {}
  RemoteCapture(const RemoteCapture&) = delete;
  RemoteCapture& operator=(const RemoteCapture&) = delete;
  ~RemoteCapture() override {
    if (!holds_only_copy_) (void)client_.send({.method = "DELETE", .target = target_});
  }

  Result<> start() override {
    PMU_TRY(ask_exporter(client_, {.method = "POST", .target = target_ + "/start"}));
    holds_only_copy_ = !path_.empty();
    return {};
  }

  Result<RecordProgress> poll() override {
    const auto state = ask_exporter(client_, {.target = target_});
    PMU_TRY(state);
    return state->progress;
  }

  Result<RecordProgress> finish(int cancel) override {
    auto progress = stop_and_fetch(cancel);
    if (progress || path_.empty()) {
      holds_only_copy_ = false;
      return progress;
    }
    Error error = progress.error();
    error.remedy =
        fmt::format("what was recorded stays at {}{}/result", client_.url().origin(), target_);
    return error;
  }

  Result<std::vector<Sample>> take_samples() override {
    const auto reply =
        client_.fetch({.target = fmt::format("{}/data?follow=false&after={}", target_, last_seq_)});
    PMU_TRY(reply);
    return decode_samples(reply->body, last_seq_);
  }

 private:
  [[nodiscard]] Result<RecordProgress> stop_and_fetch(int cancel) const {
    auto state = ask_exporter(client_, {.method = "POST", .target = target_ + "/stop"});
    PMU_TRY(state);
    for (const CapturePart& part : state->parts) {
      const std::string path = capture_part_path(path_, part.number);
      auto file = NewFile::create(path);
      PMU_TRY(file);
      if (const auto fetched = fetch_part(part, *file, cancel); !fetched) {
        ::unlink(path.c_str());
        return fetched.error();
      }
      state->progress.paths.push_back(path);
    }
    return state->progress;
  }

  Result<> fetch_part(const CapturePart& part, NewFile& file, int cancel) const {
    Result<> written;
    const auto reply =
        client_.fetch({.target = fmt::format("{}/result?part={}", target_, part.number),
                       .on_body =
                           [&](std::string_view bytes) {
                             written = file.write(bytes);
                             return static_cast<bool>(written);
                           },
                       .cancel = cancel});
    PMU_TRY(written);
    PMU_TRY(reply);
    PMU_TRY(file.sync());
    const auto copy = read_capture(file.path());
    PMU_TRY(copy);
    // A part that was cut in the exporter has no digest, and is still worth having.
    if (copy->state != FileState::kDamaged && copy->sha256 == part.sha256) return {};
    return Error{.what = file.path() + " did not arrive as the exporter wrote it",
                 .cause = copy->fault};
  }

  HttpClient client_;
  std::string target_;
  std::string path_;
  bool holds_only_copy_ = false;
  std::uint64_t last_seq_ = 0;
};

}  // namespace

Result<std::unique_ptr<RecordBackend>> record_in_exporter(const std::string& body,
                                                          const ClientSettings& settings,
                                                          const std::string& path) {
  auto client = HttpClient::create(settings);
  PMU_TRY(client);
  // The URL may be the one that `top` takes, or have a proxy's prefix.
  std::string_view prefix = client->url().path;
  for (const std::string_view suffix : {"/", "/metrics"}) {
    if (prefix.ends_with(suffix)) prefix.remove_suffix(suffix.size());
  }
  const std::string captures = fmt::format("{}/api/v1/captures", prefix);
  const auto created = ask_exporter(*client, {.method = "POST", .target = captures, .body = body});
  PMU_TRY(created);
  return std::unique_ptr<RecordBackend>{
      std::make_unique<RemoteCapture>(*std::move(client), captures + '/' + created->id, path)};
}

}  // namespace pmu
