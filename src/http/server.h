#pragma once

#include <memory>
#include <thread>
#include <vector>

#include "base/log.h"
#include "http/message.h"
#include "http/settings.h"

struct mg_connection;
struct mg_context;

namespace pmu {

/// Calls the handler on a fixed pool of threads until it is destroyed.
class HttpServer {
 public:
  static Result<std::unique_ptr<HttpServer>> start(const HttpSettings& settings,
                                                   HttpHandler handler, const Log& log);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  /// With the ports that the kernel chose.
  [[nodiscard]] const std::vector<ListenAddress>& addresses() const { return addresses_; }

 private:
  HttpServer(std::vector<ListenAddress> addresses, HttpHandler handler, const Log& log);

  Result<> listen();
  static int on_request(mg_connection* connection);
  static int on_message(const mg_connection* connection, const char* message);

  std::vector<ListenAddress> addresses_;
  HttpHandler handler_;
  const Log& log_;
  mg_context* context_ = nullptr;
  std::stop_source stopping_;
  /// civetweb says why it cannot listen only through its log, on the thread that starts it.
  std::thread::id starter_ = std::this_thread::get_id();
  std::string first_message_;
};

}  // namespace pmu
