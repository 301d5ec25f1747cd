#include "infiniband/rdma/objects.h"

#include "infiniband/rdma/netlink_query.h"

namespace pmu {
namespace {

struct ObjectTable {
  rdma_nldev_command command;
  rdma_nldev_attr attribute;
};

/// By `kRdmaObjectTypes`.
constexpr std::array kObjectTables{ObjectTable{RDMA_NLDEV_CMD_RES_QP_GET, RDMA_NLDEV_ATTR_RES_QP},
                                   ObjectTable{RDMA_NLDEV_CMD_RES_CQ_GET, RDMA_NLDEV_ATTR_RES_CQ},
                                   ObjectTable{RDMA_NLDEV_CMD_RES_MR_GET, RDMA_NLDEV_ATTR_RES_MR}};
constexpr ObjectTable kDomainTable{RDMA_NLDEV_CMD_RES_PD_GET, RDMA_NLDEV_ATTR_RES_PD};
constexpr ObjectTable kContextTable{RDMA_NLDEV_CMD_RES_CTX_GET, RDMA_NLDEV_ATTR_RES_CTX};

/// What an entry says of its owner. A queue pair or a memory region names its protection domain,
/// a completion queue its context, and a domain both. The kernel's own objects name no context.
struct Ownership {
  ThreadId thread = kNoThread;
  std::optional<std::uint64_t> domain;
  std::optional<std::uint64_t> context;

  auto operator<=>(const Ownership&) const = default;
};

using ObjectsByOwnership = std::map<Ownership, RdmaObjects>;

Ownership ownership_of(const NetlinkAttributes& entry) {
  return {entry.number(RDMA_NLDEV_ATTR_RES_PID).value_or(kNoThread),
          entry.number(RDMA_NLDEV_ATTR_RES_PDN), entry.number(RDMA_NLDEV_ATTR_RES_CTXN)};
}

Result<> dump_objects(NetlinkSocket& socket, const RdmaDevice& device, ObjectTable table,
                      const NetlinkVisitor& visit) {
  return netlink_dump_table(socket, table.command, {{RDMA_NLDEV_ATTR_DEV_INDEX, device.index}},
                            table.attribute, visit);
}

/// Knows a living thread of each context that has one.
class ContextThreads {
 public:
  void learn(const Ownership& owner) {
    if (owner.domain && owner.context) contexts_[*owner.domain] = *owner.context;
    const auto context = context_of(owner);
    if (context && owner.thread != kNoThread) threads_.try_emplace(*context, owner.thread);
  }

  [[nodiscard]] ThreadId thread_of(const Ownership& owner) const {
    if (owner.thread != kNoThread) return owner.thread;
    const auto context = context_of(owner);
    const auto found = context ? threads_.find(*context) : threads_.end();
    return found == threads_.end() ? kNoThread : found->second;
  }

 private:
  [[nodiscard]] std::optional<std::uint64_t> context_of(const Ownership& owner) const {
    const auto found = owner.domain ? contexts_.find(*owner.domain) : contexts_.end();
    return found == contexts_.end() ? owner.context : found->second;
  }

  std::map<std::uint64_t, std::uint64_t> contexts_;
  std::map<std::uint64_t, ThreadId> threads_;
};

ContextThreads read_context_threads(NetlinkSocket& socket, const RdmaDevice& device,
                                    const ObjectsByOwnership& objects) {
  ContextThreads threads;
  const auto learn = [&](const NetlinkAttributes& entry) { threads.learn(ownership_of(entry)); };
  // Linux before 5.13 lists no contexts. What a failure leaves unknown stays without a thread.
  if (dump_objects(socket, device, kDomainTable, learn)) {
    (void)dump_objects(socket, device, kContextTable, learn);
  }
  for (const auto& [owner, owned] : objects) threads.learn(owner);
  return threads;
}

}  // namespace

RdmaObjects& RdmaObjects::operator+=(const RdmaObjects& other) {
  for (std::size_t type = 0; type < counts.size(); ++type) counts[type] += other.counts[type];
  registered_bytes += other.registered_bytes;
  return *this;
}

Result<RdmaObjectsByThread> read_rdma_objects(NetlinkSocket& socket, const RdmaDevice& device) {
  ObjectsByOwnership objects;
  bool has_orphans = false;
  for (std::size_t type = 0; type < kObjectTables.size(); ++type) {
    PMU_TRY(dump_objects(socket, device, kObjectTables[type], [&](const NetlinkAttributes& entry) {
      const Ownership owner = ownership_of(entry);
      has_orphans |= owner.thread == kNoThread && (owner.domain || owner.context);
      RdmaObjects& owned = objects[owner];
      ++owned.counts[type];
      // Implicit on-demand paging registers the whole address space, and pins none of it.
      const std::uint64_t length = entry.number(RDMA_NLDEV_ATTR_RES_MRLEN).value_or(0);
      if (length != UINT64_MAX) owned.registered_bytes += length;
    }));
  }
  const ContextThreads threads =
      has_orphans ? read_context_threads(socket, device, objects) : ContextThreads{};
  RdmaObjectsByThread by_thread;
  for (const auto& [owner, owned] : objects) by_thread[threads.thread_of(owner)] += owned;
  return by_thread;
}

}  // namespace pmu
