#include "infiniband/rdma/objects.h"

#include "infiniband/rdma/nldev_replies.h"
#include "support/results.h"

namespace pmu::test::nldev {
namespace {

std::string made_by(std::uint32_t thread) {
  return thread == 0 ? "" : u32(RDMA_NLDEV_ATTR_RES_PID, thread);
}

std::string region(std::uint32_t thread, std::uint32_t domain, std::uint64_t length) {
  return attribute(RDMA_NLDEV_ATTR_RES_MR_ENTRY, u64(RDMA_NLDEV_ATTR_RES_MRLEN, length) +
                                                     u32(RDMA_NLDEV_ATTR_RES_PDN, domain) +
                                                     made_by(thread));
}

std::string domain(std::uint32_t thread, std::uint32_t number, std::uint32_t context) {
  return attribute(RDMA_NLDEV_ATTR_RES_PD_ENTRY, u32(RDMA_NLDEV_ATTR_RES_PDN, number) +
                                                     u32(RDMA_NLDEV_ATTR_RES_CTXN, context) +
                                                     made_by(thread));
}

void answer_with_table(ScriptedSocket& socket, int command, int table, const std::string& entries) {
  socket.answer(command, {of_device(command, attribute(table, entries)), done()});
}

/// The kernel's own queue pair, no completion queue, and these regions.
ScriptedSocket with_regions(const std::string& regions) {
  ScriptedSocket socket;
  answer_with_table(
      socket, RDMA_NLDEV_CMD_RES_QP_GET, RDMA_NLDEV_ATTR_RES_QP,
      attribute(RDMA_NLDEV_ATTR_RES_QP_ENTRY,
                u32(RDMA_NLDEV_ATTR_RES_LQPN, 1) + text(RDMA_NLDEV_ATTR_RES_KERN_NAME, "ib_core")));
  socket.answer(RDMA_NLDEV_CMD_RES_CQ_GET, {done()});
  answer_with_table(socket, RDMA_NLDEV_CMD_RES_MR_GET, RDMA_NLDEV_ATTR_RES_MR, regions);
  return socket;
}

TEST(RdmaObjects, ARegionOfTheWholeAddressSpaceCountsWithoutItsBytes) {
  ScriptedSocket socket = with_regions(region(10, 1, UINT64_MAX) + region(10, 1, 8'000'000'000));
  EXPECT_EQ(value_of(read_rdma_objects(socket, {kDeviceIndex})),
            (RdmaObjectsByThread{{kNoThread, {{1, 0, 0}, 0}}, {10, {{0, 0, 2}, 8'000'000'000}}}));
}

TEST(RdmaObjects, ThoseOfAnEndedThreadGoToAnotherOfItsContextOnAKernelThatListsNoContexts) {
  ScriptedSocket socket = with_regions(region(0, 1, 100) + region(10, 2, 20) + region(0, 3, 3));
  answer_with_table(socket, RDMA_NLDEV_CMD_RES_PD_GET, RDMA_NLDEV_ATTR_RES_PD,
                    domain(0, 1, 5) + domain(0, 2, 5) + domain(0, 3, 6));
  socket.answer(RDMA_NLDEV_CMD_RES_CTX_GET, {acknowledgement(EINVAL)});
  EXPECT_EQ(value_of(read_rdma_objects(socket, {kDeviceIndex})),
            (RdmaObjectsByThread{{kNoThread, {{1, 0, 1}, 3}}, {10, {{0, 0, 2}, 120}}}));
}

}  // namespace
}  // namespace pmu::test::nldev
