#pragma once

#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/sink.h"

namespace pmu {

using NamedValues = std::vector<std::pair<std::string, std::string>>;

struct HttpRequest {
  std::string method;
  std::string path;
  /// Decoded, in order; a name may repeat.
  NamedValues query;
};

struct HttpResponse {
  int status = 200;
  std::string content_type = "text/plain; charset=utf-8";
  NamedValues headers;
  /// Not called for a HEAD request.
  std::function<void(const Sink&)> write_body;

  static HttpResponse text(int status, std::string body) {
    return {.status = status,
            .write_body = [body = std::move(body)](const Sink& sink) { sink(body); }};
  }
};

using HttpHandler = std::function<HttpResponse(const HttpRequest&)>;

}  // namespace pmu
