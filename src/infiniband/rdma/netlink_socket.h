#pragma once

#include <memory>
#include <span>

#include "base/result.h"

namespace pmu {

/// Carries datagrams to the kernel's RDMA subsystem and back.
class NetlinkSocket {
 public:
  virtual ~NetlinkSocket() = default;

  virtual Result<> send(std::span<const char> request) = 0;
  /// Gives the datagram's length. The kernel asks the firmware within this call.
  virtual Result<std::size_t> receive(std::span<char> buffer) = 0;
};

/// It sees the devices of the calling thread's network namespace, and keeps that namespace alive.
/// Opening it loads `ib_core`.
Result<std::unique_ptr<NetlinkSocket>> open_rdma_socket();

}  // namespace pmu
