#pragma once

#include "http/message.h"

struct mg_connection;

namespace pmu {

HttpRequest read_request(mg_connection* connection);

/// Sends the response, compressed if the client allows it, while its body is being made.
void send_response(mg_connection* connection, const HttpResponse& response,
                   const std::stop_token& stopping);

}  // namespace pmu
