#include "infiniband/ethtool.h"

#include <linux/ethtool.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace pmu {
namespace {

/// Most kernels write as many statistics as the driver has by now, whatever the caller has room
/// for. An inaccessible page after the reply turns that overflow into EFAULT.
class GuardedReply {
 public:
  explicit GuardedReply(std::size_t bytes) {
    const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
    const std::size_t writable = (bytes + page - 1) / page * page;
    size_ = writable + page;
    start_ = ::mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    usable_ = start_ != MAP_FAILED && ::mprotect(start_, writable, PROT_READ | PROT_WRITE) == 0;
  }
  GuardedReply(const GuardedReply&) = delete;
  GuardedReply& operator=(const GuardedReply&) = delete;
  ~GuardedReply() {
    if (start_ != MAP_FAILED) ::munmap(start_, size_);
  }

  /// Zeroed. Null without memory.
  template <typename Command>
  [[nodiscard]] Command* as() const {
    return usable_ ? static_cast<Command*>(start_) : nullptr;
  }

 private:
  void* start_;
  std::size_t size_;
  bool usable_;
};

}  // namespace

std::optional<std::uint32_t> count_statistics(const Ethtool& ethtool) {
  alignas(ethtool_sset_info) std::array<char, sizeof(ethtool_sset_info) + sizeof(std::uint32_t)>
      reply{};
  auto* command = reinterpret_cast<ethtool_sset_info*>(reply.data());
  command->cmd = ETHTOOL_GSSET_INFO;
  command->sset_mask = 1U << ETH_SS_STATS;
  const int error = ethtool(command);
  if (error != 0 && error != EOPNOTSUPP) return std::nullopt;
  return error == 0 && command->sset_mask != 0 ? command->data[0] : 0;
}

std::optional<std::vector<std::string>> statistic_names(const Ethtool& ethtool,
                                                        std::uint32_t count) {
  const GuardedReply reply{sizeof(ethtool_gstrings) + std::size_t{count} * ETH_GSTRING_LEN};
  auto* command = reply.as<ethtool_gstrings>();
  if (command == nullptr) return std::nullopt;
  command->cmd = ETHTOOL_GSTRINGS;
  command->string_set = ETH_SS_STATS;
  command->len = count;
  if (ethtool(command) != 0 || command->len != count) return std::nullopt;
  std::vector<std::string> names;
  names.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    // A name that fills its slot has no terminator.
    const auto* name = reinterpret_cast<const char*>(&command->data[i * ETH_GSTRING_LEN]);
    names.emplace_back(name, ::strnlen(name, ETH_GSTRING_LEN));
  }
  return names;
}

std::optional<std::vector<std::uint64_t>> statistic_values(const Ethtool& ethtool,
                                                           std::uint32_t count) {
  const GuardedReply reply{sizeof(ethtool_stats) + std::size_t{count} * sizeof(std::uint64_t)};
  auto* command = reply.as<ethtool_stats>();
  if (command == nullptr) return std::nullopt;
  command->cmd = ETHTOOL_GSTATS;
  command->n_stats = count;
  if (ethtool(command) != 0 || command->n_stats != count) return std::nullopt;
  return std::vector<std::uint64_t>(&command->data[0], &command->data[count]);
}

}  // namespace pmu
