#pragma once

#include <gmock/gmock.h>
#include <linux/netlink.h>
#include <rdma/rdma_netlink.h>

#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "infiniband/rdma/netlink_socket.h"

// Replies as drivers/infiniband/core/nldev.c lays them out in Linux 7.3, made without libmnl.
namespace pmu::test::nldev {

template <typename Value>
std::string bytes_of(const Value& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline std::string attribute(int type, const std::string& payload) {
  const nlattr header{static_cast<std::uint16_t>(sizeof(nlattr) + payload.size()),
                      static_cast<std::uint16_t>(type)};
  return bytes_of(header) + payload + std::string((4 - payload.size() % 4) % 4, '\0');
}
inline std::string u8(int type, std::uint8_t value) {
  return attribute(type, bytes_of(value));
}
inline std::string u32(int type, std::uint32_t value) {
  return attribute(type, bytes_of(value));
}
/// With the padding that the kernel adds on some architectures.
inline std::string u64(int type, std::uint64_t value) {
  return attribute(RDMA_NLDEV_ATTR_PAD, "") + attribute(type, bytes_of(value));
}
inline std::string text(int type, const std::string& value) {
  return attribute(type, value + '\0');
}
inline std::string nest(int type, const std::string& inner) {
  return attribute(type | NLA_F_NESTED, inner);
}

inline std::string message(int type, const std::string& payload) {
  const nlmsghdr header{.nlmsg_len = static_cast<std::uint32_t>(sizeof(nlmsghdr) + payload.size()),
                        .nlmsg_type = static_cast<std::uint16_t>(type)};
  return bytes_of(header) + payload;
}
inline std::string done(int error_number = 0) {
  return message(NLMSG_DONE, bytes_of(-error_number));
}
inline std::string acknowledgement(int error_number = 0) {
  return message(NLMSG_ERROR, bytes_of(nlmsgerr{.error = -error_number}));
}

inline constexpr std::uint32_t kDeviceIndex = 7;

inline std::string of_device(int command, const std::string& payload) {
  return message(RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command),
                 u32(RDMA_NLDEV_ATTR_DEV_INDEX, kDeviceIndex) +
                     text(RDMA_NLDEV_ATTR_DEV_NAME, "mlx5_0") + payload);
}

using Values = std::vector<std::pair<std::string, std::uint64_t>>;

/// `fill_res_counter_entry`, for `auto type,pid`. A thread of 0 is left out, as one that has ended.
inline std::string counter_set(std::uint32_t id, std::uint32_t thread,
                               const std::vector<std::uint32_t>& queue_pairs,
                               const Values& values) {
  constexpr std::uint8_t kReliablyConnected = 2;
  std::string numbers;
  for (const std::uint32_t number : queue_pairs) {
    numbers += nest(RDMA_NLDEV_ATTR_RES_QP_ENTRY, u32(RDMA_NLDEV_ATTR_RES_LQPN, number));
  }
  std::string counters;
  for (const auto& [name, value] : values) {
    counters += nest(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY,
                     text(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME, name) +
                         u64(RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE, value));
  }
  return attribute(RDMA_NLDEV_ATTR_STAT_COUNTER_ENTRY,
                   u32(RDMA_NLDEV_ATTR_PORT_INDEX, 1) + u32(RDMA_NLDEV_ATTR_STAT_COUNTER_ID, id) +
                       u32(RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_AUTO) +
                       u8(RDMA_NLDEV_ATTR_RES_TYPE, kReliablyConnected) +
                       (thread == 0 ? "" : u32(RDMA_NLDEV_ATTR_RES_PID, thread)) +
                       nest(RDMA_NLDEV_ATTR_RES_QP, numbers) +
                       nest(RDMA_NLDEV_ATTR_STAT_HWCOUNTERS, counters));
}

inline std::string counter_sets(const std::string& entries) {
  return of_device(RDMA_NLDEV_CMD_STAT_GET, attribute(RDMA_NLDEV_ATTR_STAT_COUNTER, entries));
}

/// Answers each request with the datagrams that are next for its command.
class ScriptedSocket final : public NetlinkSocket {
 public:
  using Datagrams = std::deque<std::string>;

  void answer(int command, Datagrams datagrams) {
    answers_[command].push_back(std::move(datagrams));
  }

  /// `stat_get_doit_qp`, and then the dump.
  void answer_for_counter_sets(Datagrams dump, std::uint32_t mask = RDMA_COUNTER_MASK_PID) {
    answer(RDMA_NLDEV_CMD_STAT_GET,
           {of_device(RDMA_NLDEV_CMD_STAT_GET,
                      u32(RDMA_NLDEV_ATTR_PORT_INDEX, 1) +
                          u32(RDMA_NLDEV_ATTR_STAT_MODE, RDMA_COUNTER_MODE_AUTO) +
                          u32(RDMA_NLDEV_ATTR_STAT_AUTO_MODE_MASK, mask)),
            acknowledgement()});
    answer(RDMA_NLDEV_CMD_STAT_GET, std::move(dump));
  }

  Result<> send(std::span<const char> request) override {
    nlmsghdr header{};
    std::memcpy(&header, request.data(), sizeof header);
    EXPECT_THAT(pending_, testing::IsEmpty()) << "the last reply was not read to its end";
    std::deque<Datagrams>& answers = answers_[RDMA_NL_GET_OP(header.nlmsg_type)];
    if (answers.empty()) throw std::runtime_error{"a request was not expected"};
    pending_ = std::move(answers.front());
    answers.pop_front();
    return {};
  }

  Result<std::size_t> receive(std::span<char> buffer) override {
    if (pending_.empty()) throw std::runtime_error{"this would wait for ever"};
    const std::size_t length = pending_.front().copy(buffer.data(), buffer.size());
    pending_.pop_front();
    return length;
  }

 private:
  std::map<int, std::deque<Datagrams>> answers_;
  Datagrams pending_;
};

}  // namespace pmu::test::nldev
