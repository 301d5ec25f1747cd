#include "web/http/sockets.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>

#include "base/numbers.h"

namespace pmu {
namespace {

struct SocketAddress {
  sockaddr_storage storage{};
  socklen_t length = sizeof storage;

  static SocketAddress copy_of(const void* bytes, socklen_t length) {
    SocketAddress address{.length = length};
    std::memcpy(&address.storage, bytes, length);
    return address;
  }
  sockaddr* get() { return reinterpret_cast<sockaddr*>(&storage); }
  [[nodiscard]] int family() const { return storage.ss_family; }

  /// Empty for a unix socket.
  std::optional<ListenAddress> numeric() {
    std::array<char, NI_MAXHOST> host{};
    std::array<char, NI_MAXSERV> port{};
    if (family() == AF_UNIX || ::getnameinfo(get(), length, host.data(), host.size(), port.data(),
                                             port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0) {
      return std::nullopt;
    }
    const std::string name = host.data();
    return ListenAddress{
        .host = family() == AF_INET6 ? "[" + name + "]" : name,
        .port = static_cast<std::uint16_t>(parse_unsigned(port.data()).value_or(0))};
  }
};

Fd make_socket(int family) {
  return Fd{::socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)};
}

void set_option(const Fd& socket, int level, int option, int value) {
  ::setsockopt(socket.get(), level, option, &value, sizeof value);
}

SocketAddress unix_address(const std::string& path) {
  sockaddr_un address{.sun_family = AF_UNIX};
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return SocketAddress::copy_of(&address, sizeof address);
}

/// IPv4 comes first, as when Go listens on a name.
Result<std::vector<SocketAddress>> resolve_address(const ListenAddress& address) {
  if (address.socket_path.size() >= sizeof sockaddr_un::sun_path)
    return errno_error({}, ENAMETOOLONG);
  if (!address.socket_path.empty()) return std::vector{unix_address(address.socket_path)};
  std::string host = address.bare_host();
  if (host.empty()) host = make_socket(AF_INET6) ? "::" : "0.0.0.0";
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* first = nullptr;
  const int failure =
      ::getaddrinfo(host.c_str(), std::to_string(address.port).c_str(), &hints, &first);
  if (failure != 0) return Error{.cause = ::gai_strerror(failure)};
  std::vector<SocketAddress> found;
  for (const addrinfo* entry = first; entry != nullptr; entry = entry->ai_next) {
    found.insert(entry->ai_family == AF_INET
                     ? std::ranges::find(found, AF_INET6, &SocketAddress::family)
                     : found.end(),
                 SocketAddress::copy_of(entry->ai_addr, entry->ai_addrlen));
  }
  ::freeaddrinfo(first);
  return found;
}

/// A socket file outlives a killed process, and would keep its successor from starting.
void remove_if_stale(const std::string& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0 || !S_ISSOCK(status.st_mode)) return;
  SocketAddress address = unix_address(path);
  const Fd probe = make_socket(AF_UNIX);
  if (::connect(probe.get(), address.get(), address.length) != 0 && errno == ECONNREFUSED) {
    ::unlink(path.c_str());
  }
}

}  // namespace

Result<Listener> Listener::open(ListenAddress address) {
  const std::string what = "cannot listen on " + address.text();
  auto resolved = resolve_address(address);
  if (!resolved) {
    return Error{
        .what = what, .cause = resolved.error().cause, .remedy = "give an address of this machine"};
  }
  if (!address.socket_path.empty()) remove_if_stale(address.socket_path);
  SocketAddress& local = resolved->front();
  Fd socket = make_socket(local.family());
  if (socket && local.family() != AF_UNIX) {
    // Connections inherit these.
    set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
    set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    // Or the kernel would take megabytes of a reply that the client never reads.
    set_option(socket, IPPROTO_TCP, TCP_NOTSENT_LOWAT, 256 << 10);
    if (local.family() == AF_INET6)
      set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, address.host.empty() ? 0 : 1);
  }
  if (!socket || ::bind(socket.get(), local.get(), local.length) != 0 ||
      ::listen(socket.get(), SOMAXCONN) != 0) {
    const int error_number = errno;
    return errno_error(what, error_number,
                       error_number == EADDRINUSE
                           ? "free the address, or choose another with --web.listen-address"
                           : "choose another with --web.listen-address");
  }
  ::getsockname(socket.get(), local.get(), &local.length);
  if (const auto bound = local.numeric()) address.port = bound->port;
  return Listener{std::move(socket), std::move(address)};
}

Listener::~Listener() {
  if (!socket_ || address_.socket_path.empty()) return;
  socket_ = Fd{};
  remove_if_stale(address_.socket_path);
}

Result<std::vector<Listener>> open_listeners(const std::vector<ListenAddress>& addresses) {
  std::vector<Listener> listeners;
  for (const ListenAddress& address : addresses) {
    auto listener = Listener::open(address);
    PMU_TRY(listener);
    listeners.push_back(*std::move(listener));
  }
  return listeners;
}

Result<Fd> connect_socket(const ListenAddress& address, const std::function<bool(int)>& wait) {
  auto resolved = resolve_address(address);
  PMU_TRY(resolved);
  int error_number = 0;
  for (SocketAddress& remote : *resolved) {
    Fd socket = make_socket(remote.family());
    error_number = socket && ::connect(socket.get(), remote.get(), remote.length) == 0 ? 0 : errno;
    if (error_number == EINPROGRESS) {
      error_number = ETIMEDOUT;
      socklen_t size = sizeof error_number;
      if (wait(socket.get()))
        ::getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &error_number, &size);
    }
    if (error_number != 0) continue;
    if (remote.family() != AF_UNIX) set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
    return socket;
  }
  return errno_error({}, error_number);
}

std::string peer_of(int socket) {
  SocketAddress peer;
  if (::getpeername(socket, peer.get(), &peer.length) != 0) return {};
  const auto address = peer.numeric();
  return address ? address->text() : "unix";
}

}  // namespace pmu
