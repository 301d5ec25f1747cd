#include "http/server.h"

#include <civetweb.h>
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "http/exchange.h"

namespace pmu {
namespace {

bool has_ipv6() {
  const int probe = ::socket(AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0);
  return probe >= 0 && ::close(probe) == 0;
}

/// A socket file outlives a killed process, and would keep its successor from starting.
void remove_if_stale(const std::string& path) {
  struct stat status {};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  const int probe = ::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (::connect(probe, reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 &&
      errno == ECONNREFUSED) {
    ::unlink(path.c_str());
  }
  ::close(probe);
}

std::string in_civetweb_syntax(const ListenAddress& address) {
  if (!address.socket_path.empty()) return "x" + address.socket_path;
  if (!address.host.empty()) return address.text();
  return fmt::format("{}{}", has_ipv6() ? "+" : "", address.port);
}

HttpServer& server_of(const mg_connection* connection) {
  return *static_cast<HttpServer*>(mg_get_user_data(mg_get_context(connection)));
}

}  // namespace

Result<std::unique_ptr<HttpServer>> HttpServer::start(const HttpSettings& settings,
                                                      HttpHandler handler, const Log& log) {
  std::unique_ptr<HttpServer> server{new HttpServer{settings.addresses, std::move(handler), log}};
  PMU_TRY(server->listen());
  return server;
}

HttpServer::HttpServer(std::vector<ListenAddress> addresses, HttpHandler handler, const Log& log)
    : addresses_(std::move(addresses)), handler_(std::move(handler)), log_(log) {
  mg_init_library(0);
}

HttpServer::~HttpServer() {
  stopping_.request_stop();
  mg_stop(context_);
  mg_exit_library();
  for (const ListenAddress& address : addresses_) {
    if (!address.socket_path.empty()) remove_if_stale(address.socket_path);
  }
}

Result<> HttpServer::listen() {
  std::string ports;
  std::string shown;
  for (const ListenAddress& address : addresses_) {
    if (!address.socket_path.empty()) remove_if_stale(address.socket_path);
    ports.append(ports.empty() ? "" : ",").append(in_civetweb_syntax(address));
    shown.append(shown.empty() ? "" : ", ").append(address.text());
  }
  // clang-format off
  auto options = std::to_array<const char*>({
      "listening_ports", ports.c_str(),
      "num_threads", "32",
      "connection_queue", "8",
      "tcp_nodelay", "1",
      "request_timeout_ms", "10000",
      // An idle connection holds a worker, so it is not kept for long.
      "enable_keep_alive", "yes",
      "keep_alive_timeout_ms", "2000",
      // These are open by default.
      "access_control_allow_origin", "",
      "access_control_allow_methods", "",
      "access_control_allow_headers", "",
      nullptr});
  // clang-format on
  const mg_callbacks callbacks{.begin_request = on_request, .log_message = on_message};
  context_ = mg_start(&callbacks, this, options.data());
  if (context_ == nullptr) {
    return Error{.what = "cannot listen on " + shown,
                 .cause = first_message_,
                 .remedy = "free the address, or choose another with --web.listen-address"};
  }

  std::vector<mg_server_port> bound(addresses_.size());
  mg_get_server_ports(context_, static_cast<int>(bound.size()), bound.data());
  for (std::size_t i = 0; i < bound.size(); ++i) {
    addresses_[i].port = static_cast<std::uint16_t>(bound[i].port);
  }
  return {};
}

int HttpServer::on_request(mg_connection* connection) {
  const HttpServer& server = server_of(connection);
  // An exception must not unwind through civetweb's C frames.
  try {
    const HttpRequest request = read_request(connection);
    const HttpResponse response =
        request.body.size() > kMaxBodyBytes
            ? HttpResponse::error(413, "too_large", "the request body is over the limit of 64 KiB")
            : server.handler_(request);
    send_response(connection, response, server.stopping_.get_token());
    return response.status;
  } catch (const std::exception& error) {
    server.log_.write(LogLevel::kError, "a request failed", {{"cause", error.what()}});
    mg_disable_connection_keep_alive(connection);
    return 500;
  }
}

int HttpServer::on_message(const mg_connection* connection, const char* message) {
  HttpServer& server = server_of(connection);
  if (std::this_thread::get_id() == server.starter_ && server.first_message_.empty()) {
    server.first_message_ = message;
  }
  server.log_.write(LogLevel::kDebug, message);
  return 1;
}

}  // namespace pmu
