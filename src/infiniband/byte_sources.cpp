#include "infiniband/byte_sources.h"

#include "infiniband/port_counters.h"

namespace pmu {
namespace {

struct ByteSource {
  Folder folder;
  /// Received, then sent.
  std::array<const char*, 2> files;
  /// Added to the first, where a driver counts in two parts.
  std::array<const char*, 2> more_files{};
};

/// Best first.
constexpr auto kByteSources = std::to_array<ByteSource>({
    {Folder::kExtended, {"port_rcv_data_64", "port_xmit_data_64"}},
    {Folder::kStandard, {"port_rcv_data", "port_xmit_data"}},
    {Folder::kHw, {"rx_bytes", "tx_bytes"}},  // efa, bnxt_re, mana
    {Folder::kHw, {"ip4InOctets", "ip4OutOctets"}, {"ip6InOctets", "ip6OutOctets"}},  // irdma
    {Folder::kHw, {"rx_bytes_cnt", "tx_bytes_cnt"}},                                  // erdma
    {Folder::kHw, {"rcvd_bytes", "sent_bytes"}},                                      // rxe
    // ionic, whose firmware decides which counters there are
    {Folder::kHw,
     {"rx_rdma_ucast_bytes", "tx_rdma_ucast_bytes"},
     {"rx_rdma_mcast_bytes", "tx_rdma_mcast_bytes"}},
    {Folder::kHw, {"rx_rdma_ucast_bytes", "tx_rdma_ucast_bytes"}},
});

std::optional<ByteReading> read_direction(const ReadCounter& read, std::size_t direction) {
  std::optional<ByteReading> saturated;
  for (std::size_t index = 0; index < kByteSources.size(); ++index) {
    const ByteSource& source = kByteSources[index];
    const auto value = read(source.folder, source.files[direction]);
    if (!value) continue;
    const char* more_file = source.more_files[direction];
    const auto more = more_file == nullptr ? 0 : read(source.folder, more_file);
    // ionic gives all ones for a value that it cannot read.
    if (!more || *more > UINT64_MAX - *value) continue;
    const ByteReading reading{.source = index,
                              .count = *value + *more,
                              .unit = source.folder == Folder::kHw ? 1 : kFourByteWords,
                              .may_be_narrow = source.folder == Folder::kStandard,
                              .time = Clock::now()};
    if (!reading.saturated()) return reading;
    saturated = reading;
  }
  return saturated;
}

}  // namespace

std::array<std::optional<ByteReading>, 2> read_bytes(const ReadCounter& read) {
  return {read_direction(read, 0), read_direction(read, 1)};
}

}  // namespace pmu
