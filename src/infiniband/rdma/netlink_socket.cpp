#include "infiniband/rdma/netlink_socket.h"

#include <libmnl/libmnl.h>

#include <cerrno>

namespace pmu {
namespace {

class KernelSocket final : public NetlinkSocket {
 public:
  explicit KernelSocket(mnl_socket* socket) : socket_(socket, mnl_socket_close) {}

  Result<> send(std::span<const char> request) override {
    if (mnl_socket_sendto(socket_.get(), request.data(), request.size()) >= 0) return {};
    const int error_number = errno;
    return errno_error("cannot write to RDMA netlink", error_number);
  }

  Result<std::size_t> receive(std::span<char> buffer) override {
    for (;;) {
      const ssize_t length = mnl_socket_recvfrom(socket_.get(), buffer.data(), buffer.size());
      if (length >= 0) return static_cast<std::size_t>(length);
      const int error_number = errno;
      if (error_number != EINTR) return errno_error("cannot read RDMA netlink", error_number);
    }
  }

 private:
  std::unique_ptr<mnl_socket, int (*)(mnl_socket*)> socket_;
};

}  // namespace

Result<std::unique_ptr<NetlinkSocket>> open_rdma_socket() {
  mnl_socket* socket = mnl_socket_open2(NETLINK_RDMA, SOCK_CLOEXEC);
  if (socket == nullptr) {
    const int error_number = errno;
    return errno_error("cannot open RDMA netlink", error_number,
                       "let the seccomp profile or RestrictAddressFamilies= allow AF_NETLINK");
  }
  return std::unique_ptr<NetlinkSocket>{std::make_unique<KernelSocket>(socket)};
}

}  // namespace pmu
