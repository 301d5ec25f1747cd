#pragma once

#include <array>
#include <map>
#include <string_view>

#include "base/wide_count.h"
#include "infiniband/rdma/devices.h"

namespace pmu {

inline constexpr std::array<std::string_view, 3> kRdmaObjectTypes{"qp", "cq", "mr"};

/// A thread's id in the reader's pid namespace. The kernel names an object's owner by the thread
/// that made it.
using ThreadId = std::uint64_t;
/// The kernel itself, or a thread that has ended or cannot be seen from here.
inline constexpr ThreadId kNoThread = 0;

struct RdmaObjects {
  /// By `kRdmaObjectTypes`.
  std::array<std::uint64_t, kRdmaObjectTypes.size()> counts{};
  WideCount registered_bytes = 0;

  RdmaObjects& operator+=(const RdmaObjects& other);
  bool operator==(const RdmaObjects&) const = default;
};

using RdmaObjectsByThread = std::map<ThreadId, RdmaObjects>;

/// An object whose thread has ended goes to another thread that uses the same device context.
Result<RdmaObjectsByThread> read_rdma_objects(NetlinkSocket& socket, const RdmaDevice& device);

}  // namespace pmu
