#include "http/exchange.h"

#include <civetweb.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "http/gzip.h"

namespace pmu {
namespace {

constexpr std::size_t kChunkBytes = std::size_t{64} << 10;

std::string_view or_empty(const char* text) {
  return text == nullptr ? "" : text;
}

std::string url_decode(std::string_view text) {
  std::string decoded(text.size() + 1, '\0');
  const int length = mg_url_decode(text.data(), static_cast<int>(text.size()), decoded.data(),
                                   static_cast<int>(decoded.size()), 1);
  decoded.resize(std::max(length, 0));
  return decoded;
}

/// Sends a short body whole, with its length, and a long one in chunks.
class BodyWriter {
 public:
  BodyWriter(mg_connection* connection, std::string head, bool can_chunk)
      : connection_(connection), head_(std::move(head)), can_chunk_(can_chunk) {}

  void write(std::string_view bytes) {
    body_.append(bytes);
    if (can_chunk_ && body_.size() >= kChunkBytes) send_chunk("");
  }

  void finish() {
    if (head_.empty()) {
      send_chunk("0\r\n\r\n");
    } else {
      send(fmt::format("{}Content-Length: {}\r\n\r\n{}", head_, body_.size(), body_));
    }
  }

 private:
  void send_chunk(std::string_view trailer) {
    std::string bytes = std::exchange(head_, {});
    if (!bytes.empty()) bytes += "Transfer-Encoding: chunked\r\n\r\n";
    if (!body_.empty()) bytes.append(fmt::format("{:x}\r\n", body_.size())).append(body_) += "\r\n";
    send(bytes.append(trailer));
    body_.clear();
  }

  void send(std::string_view bytes) {
    // After a failure each further write could wait out the timeout again.
    if (broken_) return;
    broken_ = mg_write(connection_, bytes.data(), bytes.size()) != static_cast<int>(bytes.size());
    if (broken_) mg_disable_connection_keep_alive(connection_);
  }

  mg_connection* connection_;
  std::string head_;  // empty once sent
  std::string body_;
  bool can_chunk_;
  bool broken_ = false;
};

}  // namespace

HttpRequest read_request(mg_connection* connection) {
  const mg_request_info& info = *mg_get_request_info(connection);
  HttpRequest request{.method = std::string{or_empty(info.request_method)},
                      .path = std::string{or_empty(info.local_uri)}};
  for (const std::string_view pair : split(or_empty(info.query_string), '&')) {
    if (pair.empty()) continue;
    const std::string_view name = pair.substr(0, pair.find('='));
    request.query.emplace_back(url_decode(name),
                               url_decode(pair.substr(std::min(name.size() + 1, pair.size()))));
  }
  for (int i = 0; i < info.num_headers; ++i) {
    request.headers.emplace_back(info.http_headers[i].name, info.http_headers[i].value);
  }
  std::array<char, 4096> buffer;
  for (int length = 0; request.body.size() <= kMaxBodyBytes &&
                       (length = mg_read(connection, buffer.data(), buffer.size())) > 0;) {
    request.body.append(buffer.data(), length);
  }
  return request;
}

void send_response(mg_connection* connection, const HttpResponse& response,
                   const std::stop_token& stopping) {
  const mg_request_info& info = *mg_get_request_info(connection);
  const bool gzip =
      response.write_body && accepts_gzip(or_empty(mg_get_header(connection, "Accept-Encoding")));
  const bool http_1_1 = or_empty(info.http_version) == "1.1";

  std::string head = fmt::format(
      "HTTP/1.1 {} {}\r\nContent-Type: {}\r\nX-Content-Type-Options: nosniff\r\n"
      "Vary: Accept-Encoding\r\n",
      response.status, mg_get_response_code_text(connection, response.status),
      response.content_type);
  for (const auto& [name, value] : response.headers) head += fmt::format("{}: {}\r\n", name, value);
  if (gzip) head += "Content-Encoding: gzip\r\n";
  if (!http_1_1 || response.stream ||
      equal_ignoring_case(or_empty(mg_get_header(connection, "Connection")), "close")) {
    mg_disable_connection_keep_alive(connection);
    head += "Connection: close\r\n";
  }
  if (or_empty(info.request_method) == "HEAD" || response.status == 204) {
    head += "\r\n";
    mg_write(connection, head.data(), head.size());
    return;
  }

  if (response.stream) {
    const auto write = [connection](std::string_view bytes) {
      return mg_write(connection, bytes.data(), bytes.size()) == static_cast<int>(bytes.size());
    };
    write(head + "\r\n");
    response.stream({write, stopping});
    return;
  }

  BodyWriter body{connection, std::move(head), http_1_1};
  const Sink to_body = [&body](std::string_view bytes) { body.write(bytes); };
  if (gzip) {
    GzipStream compressed{to_body};
    response.write_body([&compressed](std::string_view bytes) { compressed.write(bytes); });
    compressed.finish();
  } else if (response.write_body) {
    response.write_body(to_body);
  }
  body.finish();
}

}  // namespace pmu
