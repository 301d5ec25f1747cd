#include "app/routes/capture_routes.h"

#include <fmt/ranges.h>

#include <array>

#include "app/routes/capabilities.h"
#include "app/routes/capture_json.h"
#include "app/routes/capture_streams.h"
#include "base/text.h"

namespace pmu {
namespace {

/// One request, with the capture that its path names, if it names one.
struct Call {
  CaptureRegistry& registry;
  const CollectorList& collectors;
  const HttpRequest& request;
  std::string id;
  /// At most one of these is set.
  CaptureRegistry::Lease capture;
  std::optional<CaptureStatus> archived;

  [[nodiscard]] CaptureStatus status() const { return capture ? capture->status() : *archived; }
  [[nodiscard]] HttpResponse answer(const Result<>& outcome = {}) const {
    return outcome ? HttpResponse::json(200, capture_as_json(status()))
                   : refusal_for(outcome.error());
  }
};

HttpResponse no_such_capture() {
  return HttpResponse::error(404, "not_found",
                             "there is no such capture; it may have been destroyed, or its "
                             "keep-alive may have lapsed");
}

HttpResponse only_files_left(std::string_view action) {
  return refusal_for(wrong_state(action, "only its files are left", "fetch its result"));
}

HttpResponse get_capabilities(const Call& call) {
  auto json = capabilities_as_json(call.collectors, call.registry.environment(),
                                   call.registry.store_settings());
  return json ? HttpResponse::json(200, *std::move(json)) : refusal_for(json.error());
}

HttpResponse list_captures(const Call& call) {
  return HttpResponse::json(200, captures_as_json(call.registry.list()));
}

HttpResponse create_capture(const Call& call) {
  const auto capture = call.registry.create(call.request.body);
  if (!capture) return refusal_for(capture.error());
  const CaptureStatus status = (*capture)->status();
  HttpResponse response = HttpResponse::json(201, capture_as_json(status));
  response.headers.emplace_back("Location", fmt::format("{}captures/{}", kApiPrefix, status.id));
  return response;
}

HttpResponse get_capture(const Call& call) {
  return call.answer();
}

HttpResponse destroy_capture(const Call& call) {
  const auto destroyed = call.registry.destroy(call.id);
  if (!destroyed) return refusal_for(destroyed.error());
  return *destroyed ? HttpResponse{.status = 204} : no_such_capture();
}

HttpResponse start_capture(const Call& call) {
  if (!call.capture) return only_files_left("start");
  return call.answer(call.capture->start(call.request.body));
}

HttpResponse stop_capture(const Call& call) {
  return call.answer(call.capture ? call.capture->stop() : Result<>{});
}

HttpResponse keep_capture_alive(const Call& call) {
  if (!call.capture) return only_files_left("keep alive");
  const auto keepalive = parse_keepalive(call.request.body);
  if (!keepalive) return refusal_for(keepalive.error());
  if (*keepalive) call.capture->set_keepalive(**keepalive);
  return call.answer();
}

HttpResponse get_data(const Call& call) {
  if (call.status().mode == CaptureMode::kFile) {
    return refusal_for(wrong_state("stream the data of", "its mode is file", "fetch its result"));
  }
  return follow_feed(call.capture, call.capture->data(), call.request.query);
}

HttpResponse get_events(const Call& call) {
  if (!call.capture) return only_files_left("stream the events of");
  return follow_feed(call.capture, call.capture->events(), call.request.query);
}

HttpResponse get_result(const Call& call) {
  return send_result(call.capture, call.status(), call.request.query);
}

struct CaptureRoute {
  std::string_view method;
  std::string_view path;
  HttpResponse (*respond)(const Call&);
};

constexpr auto kCaptureRoutes = std::to_array<CaptureRoute>({
    {"GET", "capabilities", get_capabilities},
    {"GET", "captures", list_captures},
    {"POST", "captures", create_capture},
    {"GET", "captures/{id}", get_capture},
    {"DELETE", "captures/{id}", destroy_capture},
    {"POST", "captures/{id}/start", start_capture},
    {"POST", "captures/{id}/stop", stop_capture},
    {"POST", "captures/{id}/keepalive", keep_capture_alive},
    {"GET", "captures/{id}/data", get_data},
    {"GET", "captures/{id}/events", get_events},
    {"GET", "captures/{id}/result", get_result},
});

HttpResponse dispatch(const CaptureRoute& route, Call call) {
  if (route.path.find("{id}") != std::string_view::npos) {
    call.capture = call.registry.use(call.id);
    if (!call.capture) call.archived = call.registry.stored(call.id);
    if (!call.capture && !call.archived) return no_such_capture();
  }
  return route.respond(call);
}

}  // namespace

HttpResponse route_captures(CaptureRegistry* registry, const CollectorList& collectors,
                            const HttpRequest& request) {
  if (registry == nullptr) {
    return HttpResponse::error(403, "disabled",
                               "captures are off; start the exporter with --web.enable-captures");
  }
  auto pieces = split(std::string_view{request.path}.substr(kApiPrefix.size()), '/');
  const std::string id{pieces.size() > 1 ? std::exchange(pieces[1], "{id}") : ""};
  const std::string path = fmt::to_string(fmt::join(pieces, "/"));
  const std::string_view method =
      request.method == "HEAD" ? "GET" : std::string_view{request.method};

  std::vector<std::string_view> allowed;
  for (const CaptureRoute& route : kCaptureRoutes) {
    if (route.path != path) continue;
    if (route.method == method) return dispatch(route, {*registry, collectors, request, id});
    allowed.push_back(route.method == "GET" ? "GET, HEAD" : route.method);
  }
  if (allowed.empty()) return HttpResponse::error(404, "not_found", "there is no such route");
  const std::string methods = fmt::to_string(fmt::join(allowed, ", "));
  HttpResponse response = HttpResponse::error(405, "wrong_method", "this route takes " + methods);
  response.headers.emplace_back("Allow", methods);
  return response;
}

}  // namespace pmu
