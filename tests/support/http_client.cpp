#include "support/http_client.h"

#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <array>

namespace pmu::test {

Fd connect_to(int port) {
  Fd socket{::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  const sockaddr_in address{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(port)),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
  if (::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return {};
  return socket;
}

Reply http_get(int port, const std::string& target, const std::string& headers) {
  const Fd socket = connect_to(port);
  const std::string request = fmt::format("GET {} HTTP/1.0\r\n{}\r\n", target, headers);
  if (::send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL) < 0) return {};
  std::string text;
  std::array<char, 65536> buffer;
  for (ssize_t length = 0; (length = ::read(socket.get(), buffer.data(), buffer.size())) > 0;) {
    text.append(buffer.data(), length);
  }
  const std::size_t end_of_head = text.find("\r\n\r\n");
  if (end_of_head == std::string::npos) return {};
  return {.status = std::stoi(text.substr(text.find(' '), 4)),
          .head = text.substr(0, end_of_head + 2),
          .body = text.substr(end_of_head + 4)};
}

}  // namespace pmu::test
