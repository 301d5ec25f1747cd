#include "infiniband/rdma/netlink_query.h"

#include <libmnl/libmnl.h>

#include <array>
#include <cstring>

namespace pmu {
namespace {

/// The most that the kernel puts into one datagram of a dump.
constexpr std::size_t kLongestDatagram = 32768;

using MessageHandler = std::function<Result<>(const NetlinkAttributes&)>;

std::span<const char> payload_of(const nlattr* attribute) {
  return {static_cast<const char*>(mnl_attr_get_payload(attribute)),
          mnl_attr_get_payload_len(attribute)};
}

std::span<const char> payload_of(const nlmsghdr* message) {
  return {static_cast<const char*>(mnl_nlmsg_get_payload(message)),
          mnl_nlmsg_get_payload_len(message)};
}

/// Stops when `visit` returns false.
void walk_attributes(std::span<const char> bytes, const auto& visit) {
  for (std::size_t at = 0; at < bytes.size();) {
    const auto* attribute = reinterpret_cast<const nlattr*>(&bytes[at]);
    if (!mnl_attr_ok(attribute, static_cast<int>(bytes.size() - at)) || !visit(attribute)) return;
    at += MNL_ALIGN(mnl_attr_get_len(attribute));
  }
}

template <typename Number>
Number load(std::span<const char> bytes) {
  Number number{};
  if (bytes.size() >= sizeof number) std::memcpy(&number, bytes.data(), sizeof number);
  return number;
}

Result<> send_request(NetlinkSocket& socket, rdma_nldev_command command, std::uint16_t flags,
                      NetlinkArguments arguments) {
  alignas(nlmsghdr) std::array<char, 128> buffer{};
  nlmsghdr* request = mnl_nlmsg_put_header(buffer.data());
  request->nlmsg_type = static_cast<std::uint16_t>(RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command));
  request->nlmsg_flags = NLM_F_REQUEST | flags;
  for (const auto& [type, value] : arguments) mnl_attr_put_u32(request, type, value);
  return socket.send({buffer.data(), request->nlmsg_len});
}

/// Not `mnl_cb_run`, which takes a dump that failed midway for a whole one.
Result<> receive_reply(NetlinkSocket& socket, const MessageHandler& handle) {
  alignas(nlmsghdr) std::array<char, kLongestDatagram> buffer;
  for (;;) {
    const auto length = socket.receive(buffer);
    PMU_TRY(length);
    int left = static_cast<int>(*length);
    for (const auto* message = reinterpret_cast<const nlmsghdr*>(buffer.data());
         mnl_nlmsg_ok(message, left); message = mnl_nlmsg_next(message, &left)) {
      if (message->nlmsg_type == NLMSG_DONE || message->nlmsg_type == NLMSG_ERROR) {
        const int status = load<int>(payload_of(message));
        if (status >= 0) return {};
        return errno_error("RDMA netlink failed", -status, "see the kernel's log");
      }
      PMU_TRY(handle(NetlinkAttributes{payload_of(message)}));
    }
  }
}

MessageHandler never_failing(const NetlinkVisitor& visit) {
  return [&visit](const NetlinkAttributes& message) -> Result<> {
    visit(message);
    return {};
  };
}

}  // namespace

std::span<const char> NetlinkAttributes::payload(rdma_nldev_attr type) const {
  std::span<const char> found;
  walk_attributes(bytes_, [&](const nlattr* attribute) {
    if (mnl_attr_get_type(attribute) != type) return true;
    found = payload_of(attribute);
    return false;
  });
  return found;
}

std::optional<std::uint64_t> NetlinkAttributes::number(rdma_nldev_attr type) const {
  const std::span<const char> bytes = payload(type);
  if (bytes.size() == sizeof(std::uint8_t)) return load<std::uint8_t>(bytes);
  if (bytes.size() == sizeof(std::uint32_t)) return load<std::uint32_t>(bytes);
  if (bytes.size() == sizeof(std::uint64_t)) return load<std::uint64_t>(bytes);
  return std::nullopt;
}

std::string_view NetlinkAttributes::text(rdma_nldev_attr type) const {
  const std::span<const char> bytes = payload(type);
  const std::string_view terminated{bytes.data(), bytes.size()};
  return terminated.substr(0, terminated.find('\0'));
}

std::size_t NetlinkAttributes::each_entry(rdma_nldev_attr table,
                                          const NetlinkVisitor& visit) const {
  std::size_t entries = 0;
  walk_attributes(payload(table), [&](const nlattr* entry) {
    visit(NetlinkAttributes{payload_of(entry)});
    ++entries;
    return true;
  });
  return entries;
}

Result<> netlink_get(NetlinkSocket& socket, rdma_nldev_command command, NetlinkArguments arguments,
                     const NetlinkVisitor& visit) {
  PMU_TRY(send_request(socket, command, NLM_F_ACK, arguments));
  return receive_reply(socket, never_failing(visit));
}

Result<> netlink_dump(NetlinkSocket& socket, rdma_nldev_command command,
                      const NetlinkVisitor& visit) {
  PMU_TRY(send_request(socket, command, NLM_F_DUMP, {}));
  return receive_reply(socket, never_failing(visit));
}

Result<> netlink_dump_table(NetlinkSocket& socket, rdma_nldev_command command,
                            NetlinkArguments arguments, rdma_nldev_attr table,
                            const NetlinkVisitor& visit) {
  PMU_TRY(send_request(socket, command, NLM_F_DUMP, arguments));
  // The kernel tries an entry that does not fit for ever. Only its first datagram may be short.
  int empty_messages = 0;
  return receive_reply(socket, [&](const NetlinkAttributes& message) -> Result<> {
    empty_messages = message.each_entry(table, visit) == 0 ? empty_messages + 1 : 0;
    if (empty_messages < 2) return {};
    return Error{.reason = Reason::kNotSupported,
                 .what = "RDMA netlink failed",
                 .cause =
                     "an entry, such as a counter set of thousands of queue pairs, "
                     "does not fit into a message"};
  });
}

}  // namespace pmu
