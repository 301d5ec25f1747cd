#include "web/client/client.h"

#include <fmt/core.h>
#include <openssl/ssl.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <climits>
#include <nlohmann/json.hpp>

#include "base/text.h"
#include "base/version.h"
#include "web/http/sockets.h"
#include "web/http/transfer.h"

namespace pmu {
namespace {

bool is_success(int status) {
  return status / 100 == 2;
}

/// The waits of one request, and why they ended.
class Timeout {
 public:
  Timeout(Duration silence, const ClientRequest& request) : silence_(silence), request_(request) {}

  bool wait(int socket, short event) {
    if (ended_) return false;
    const Instant deadline = std::min(Clock::now() + silence_, request_.deadline);
    const Readiness outcome = await_socket(socket, event, deadline, request_.cancel);
    if (outcome == Readiness::kCancelled) {
      ended_ = Error{.cause = "the request was interrupted"};
    } else if (outcome == Readiness::kTimedOut && deadline == request_.deadline) {
      ended_ = errno_error({}, ETIMEDOUT);
    } else if (outcome == Readiness::kTimedOut) {
      ended_ = Error{.cause = fmt::format("it was silent for {:g} s", to_seconds(silence_)),
                     .remedy = "check the address, or raise --url.timeout"};
    }
    return !ended_;
  }

  [[nodiscard]] const std::optional<Error>& ended() const { return ended_; }

 private:
  Duration silence_;
  const ClientRequest& request_;
  std::optional<Error> ended_;
};

Error failed_handshake(const SSL* tls, const std::string& cause) {
  if (tls == nullptr || SSL_get_verify_result(tls) == X509_V_OK ||
      SSL_get_verify_mode(tls) == SSL_VERIFY_NONE) {
    return {.cause = "the TLS handshake failed: " + cause,
            .remedy = "use http:// if the exporter has no TLS"};
  }
  const long verdict = SSL_get_verify_result(tls);
  const bool misnamed =
      verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH;
  return {.cause = fmt::format("its certificate is not trusted: {}",
                               X509_verify_cert_error_string(verdict)),
          .remedy = misnamed ? "give the name in it with --tls.server-name"
                             : "give its CA with --tls.ca-file"};
}

Error cut_short() {
  return {.cause = "it closed the connection before the end of its reply"};
}

/// Appends to `body`, and returns as `mg_read` does. That waits until it has all that it was asked
/// for, so this never asks past the end of a chunk: a stream's next chunk may be long in coming.
int read_piece(mg_connection& connection, std::string& body) {
  constexpr std::int64_t kPieceBytes = 16 << 10;
  const auto read = [&](std::int64_t wanted) {
    const std::size_t size = body.size();
    body.resize(size + std::min(wanted, kPieceBytes));
    const int got = mg_read(&connection, body.data() + size, body.size() - size);
    body.resize(size + std::max(got, 0));
    return got;
  };
  if (civetweb_left_in_chunk(&connection) < 0) return read(kPieceBytes);
  // A chunk's size is known once its first byte has been read.
  const int first = read(1);
  const std::int64_t left = civetweb_left_in_chunk(&connection);
  return first > 0 && left > 0 ? read(left) : first;
}

Result<ClientReply> receive(mg_connection& connection, const ClientRequest& request,
                            const Timeout& timeout) {
  std::string unused(128, '\0');
  if (mg_get_response(&connection, unused.data(), unused.size(), INT_MAX / 2) < 0) {
    if (!civetweb_received_bytes(&connection)) return cut_short();
    return Error{.cause = "its reply is not HTTP", .remedy = "check the scheme and the port"};
  }
  const mg_response_info& head = *mg_get_response_info(&connection);
  ClientReply reply{head.status_code, copy_headers(head.http_headers, head.num_headers)};
  if (request.method == "HEAD") return reply;

  const bool passes_on = request.on_body && is_success(reply.status);
  int got = 0;
  while ((got = read_piece(connection, reply.body)) > 0) {
    if (passes_on && !request.on_body(std::exchange(reply.body, {}))) return reply;
    if (reply.body.size() > request.max_reply_bytes) {
      return Error{.cause = fmt::format("its reply is over the limit of {} MiB",
                                        request.max_reply_bytes >> 20)};
    }
  }
  const bool ends_with_connection =
      head.content_length < 0 && civetweb_left_in_chunk(&connection) < 0;
  if (got < 0 && (!ends_with_connection || timeout.ended())) return cut_short();
  return reply;
}

/// Safe to print on a terminal.
std::string message_in(const ClientReply& reply) {
  const auto body = reply.body.size() <= kMaxBodyBytes
                        ? nlohmann::json::parse(reply.body, nullptr, false)
                        : nlohmann::json{};
  const nlohmann::json::json_pointer place{"/error/message"};
  const std::string text = body.contains(place) && body[place].is_string()
                               ? body[place].get<std::string>()
                               : reply.body.substr(0, 200);
  std::string message = to_valid_utf8(trim(text));
  std::ranges::replace_if(message, [](unsigned char letter) { return letter < ' '; }, ' ');
  return message;
}

}  // namespace

Result<ClientReply> HttpClient::send(const ClientRequest& request) const {
  const auto failed = [this](Error error) {
    error.what = "cannot talk to " + url_.origin();
    return error;
  };
  std::optional<Error> gave_up;
  auto socket = connect_socket(url_.address, [&](int pending) {
    Timeout connecting{std::min(request.timeout.value_or(timeout_), timeout_), request};
    const bool ready = connecting.wait(pending, POLLOUT);
    gave_up = connecting.ended();
    return ready;
  });
  if (!socket) {
    Error refused = socket.error();
    refused.remedy = "check --url, and that the exporter runs there";
    return failed(gave_up.value_or(refused));
  }
  auto reply = send_on(*std::move(socket), request);
  if (!reply) return failed(reply.error());
  return reply;
}

Result<ClientReply> HttpClient::send_on(Fd socket, const ClientRequest& request) const {
  const std::unique_ptr<mg_connection, decltype(&mg_close_connection)> connection{
      civetweb_client_on(socket.get()), mg_close_connection};
  if (!connection) return errno_error({}, ENOMEM);
  const int descriptor = socket.release();
  Timeout timeout{request.timeout.value_or(timeout_), request};
  const ScopedWait wait{[&](short event) { return timeout.wait(descriptor, event); }};
  if (tls_) {
    if (const auto secured = shake_hands(*connection, session_on(descriptor), wait); !secured) {
      return timeout.ended().value_or(
          failed_handshake(civetweb_tls(connection.get()), secured.error().cause));
    }
  }
  auto reply = write_all(*connection, head_of(request) + request.body)
                   ? receive(*connection, request, timeout)
                   : cut_short();
  if (!reply && timeout.ended()) return *timeout.ended();
  return reply;
}

Result<ClientReply> HttpClient::fetch(const ClientRequest& request) const {
  auto reply = send(request);
  if (!reply || is_success(reply->status)) return reply;
  Error error{.reason = reply->status == 404 ? Reason::kNotFound : Reason::kSystem,
              .what = fmt::format("{} answered {} {} with {}", url_.origin(), request.method,
                                  request.target, reply->status),
              .cause = message_in(*reply)};
  if (reply->status == 401) error.remedy = "check --auth.user and --auth.password-file";
  if (reply->status == 403 && error.cause.find("client certificate") != std::string::npos) {
    error.remedy = "check --tls.cert-file and --tls.key-file";
  }
  return error;
}

std::string HttpClient::head_of(const ClientRequest& request) const {
  std::string head = fmt::format(
      "{} {} HTTP/1.1\r\nHost: {}\r\nUser-Agent: pmu-exporter/{}\r\nConnection: close\r\n",
      request.method, request.target.empty() ? "/" : request.target,
      url_.address.socket_path.empty() ? url_.address.text() : "localhost", version());
  if (!authorization_.empty()) head += fmt::format("Authorization: {}\r\n", authorization_);
  if (!request.body.empty()) head += "Content-Type: application/json\r\n";
  if (!request.body.empty() || request.method == "POST")
    head += fmt::format("Content-Length: {}\r\n", request.body.size());
  return head + "\r\n";
}

}  // namespace pmu
