#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "infiniband/byte_meter.h"
#include "infiniband/netdev.h"
#include "infiniband/port_counters.h"
#include "infiniband/remembered.h"

namespace pmu {

/// Each gives more than the one before. `kBytes` is for frequent reads, each file of which may be a
/// firmware command: it gives only a port's name, rate and traffic. `kSysfs` lacks only the
/// counters of a port's network device.
enum class Depth { kBytes, kSysfs, kEverything };

inline constexpr std::array<std::string_view, 2> kDirections{"receive", "send"};

struct HwCounter {
  std::string file;
  std::uint64_t value = 0;
};

/// A value that could not be read is empty. Counters are as their files hold them.
struct Port {
  std::string number;
  std::string link_layer;
  std::string netdev;
  std::string guid;
  std::optional<std::uint64_t> state;
  std::optional<std::uint64_t> physical_state;
  std::optional<double> rate_bytes_per_second;
  /// How long the kernel caches `hw_counters`.
  std::optional<std::uint64_t> lifespan_milliseconds;
  std::array<std::optional<std::uint64_t>, kStandardCounters.size()> standard;
  std::array<std::optional<std::uint64_t>, kExtendedCounters.size()> extended;
  /// Sorted by file.
  std::vector<HwCounter> hw;
  /// One for each Ethernet link of a physical port.
  std::vector<NetdevReading> links;
  /// Both by `kDirections`. A `Fabric` makes the second from the first.
  std::array<std::optional<ByteReading>, 2> bytes;
  std::array<Traffic, 2> traffic;

  [[nodiscard]] std::optional<std::uint64_t> hw_counter(std::string_view file) const;
};

struct Adapter {
  std::string name;
  /// Changes when the driver registers the device anew, or another takes its name.
  std::uint64_t inode = 0;
  std::string board_id;
  std::string firmware_version;
  std::string hca_type;
  std::string node_guid;
  std::string pci;
  std::optional<std::uint64_t> numa_node;
  /// The counters of no one port.
  std::vector<HwCounter> hw;
  std::vector<Port> ports;
};

/// What one read of an adapter saves the next.
struct AdapterMemory {
  using FileNames = Remembered<std::vector<std::string>>;
  struct OfPort {
    Remembered<std::string> link_layer;
    FileNames hw_files;
    NetdevMemory links;
  };

  Remembered<std::string> board_id;
  Remembered<std::string> hca_type;
  Remembered<std::string> node_guid;
  Remembered<std::string> pci;
  FileNames hw_files;
  std::map<std::uint64_t, OfPort> ports;
};

/// Reads `root`/`name`, for as long as its firmware takes. Empty if that is no adapter, or gone.
/// `root` is a sysfs's `class/infiniband`.
std::optional<Adapter> read_adapter(const std::string& root, const std::string& name, Depth depth,
                                    AdapterMemory& memory);

}  // namespace pmu
