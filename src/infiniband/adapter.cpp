#include "infiniband/adapter.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/os/directory.h"
#include "base/text.h"
#include "infiniband/byte_sources.h"
#include "infiniband/values.h"

namespace pmu {
namespace {

template <std::size_t Size>
auto read_counters(const Directory& directory, const std::array<PortCounter, Size>& counters) {
  std::array<std::optional<std::uint64_t>, Size> values;
  for (std::size_t i = 0; i < Size; ++i) values[i] = directory.number(counters[i].file);
  return values;
}

std::vector<HwCounter> read_hw_counters(const Directory& directory,
                                        AdapterMemory::FileNames& names) {
  const std::vector<std::string>& files = names.get(directory.stamp(), Clock::now(), [&] {
    std::vector<std::string> found = directory.names();
    std::erase_if(found, [](const std::string& file) { return !is_hw_counter(file); });
    return found;
  });
  std::vector<HwCounter> counters;
  counters.reserve(files.size());
  for (const std::string& file : files) {
    if (const auto value = directory.number(file.c_str())) counters.push_back({file, *value});
  }
  return counters;
}

template <std::size_t Size>
auto value_in(const std::array<std::optional<std::uint64_t>, Size>& values,
              const std::array<PortCounter, Size>& counters, std::string_view file) {
  return values[std::ranges::find(counters, file, &PortCounter::file) - counters.begin()];
}

/// A RoCE port names its interface. An InfiniBand port's is among the device's, by `dev_port`.
std::string read_netdev(const Directory& adapter, const Directory& port, std::uint64_t number) {
  if (std::string name = port.text("gid_attrs/ndevs/0"); !name.empty()) return name;
  const Directory interfaces{adapter, "device/net"};
  std::vector<std::string> names = interfaces.names();
  // Partitions and representors have their parent's name with something added.
  std::ranges::stable_sort(names, {}, &std::string::size);
  const auto found = std::ranges::find_if(names, [&](const std::string& name) {
    return interfaces.number((name + "/dev_port").c_str()).value_or(0) + 1 == number;
  });
  return found == names.end() ? "" : *found;
}

Port read_port(const Directory& adapter, const Directory& directory, std::uint64_t number,
               Depth depth, AdapterMemory::OfPort& memory) {
  Port port{.number = std::to_string(number),
            .rate_bytes_per_second = parse_port_rate(directory.text("rate"))};
  const Directory standard{directory, "counters"};
  const Directory extended{directory, "counters_ext"};
  const Directory hw{directory, "hw_counters"};
  if (depth == Depth::kBytes) {
    port.bytes = read_bytes([&](Folder folder, const char* file) {
      if (folder == Folder::kHw) return hw.number(file);
      return (folder == Folder::kStandard ? standard : extended).number(file);
    });
    return port;
  }
  port.standard = read_counters(standard, kStandardCounters);
  port.extended = read_counters(extended, kExtendedCounters);
  port.hw = read_hw_counters(hw, memory.hw_files);
  port.bytes = read_bytes([&](Folder folder, const char* file) {
    if (folder == Folder::kHw) return port.hw_counter(file);
    return folder == Folder::kStandard ? value_in(port.standard, kStandardCounters, file)
                                       : value_in(port.extended, kExtendedCounters, file);
  });
  port.lifespan_milliseconds = hw.number("lifespan");
  port.state = parse_port_state(directory.text("state"));
  port.physical_state = parse_port_state(directory.text("phys_state"));
  port.link_layer = memory.link_layer.get(directory.stamp(), Clock::now(),
                                          [&] { return directory.text("link_layer"); });
  port.guid = guid_in_gid(directory.text("gids/0"));
  port.netdev = read_netdev(adapter, directory, number);
  return port;
}

std::string read_pci_address(const Directory& adapter) {
  std::string name = adapter.link_name("device");
  // 0000:3b:00.0. A subfunction or a software device has another kind of parent.
  return split(name, ':').size() == 3 && name.find('.') != std::string::npos ? name : "";
}

void read_links(const std::string& root, const Directory& directory, Adapter& adapter,
                AdapterMemory& memory) {
  for (Port& port : adapter.ports) {
    if (port.link_layer != "Ethernet" || port.netdev.empty()) continue;
    // The wire belongs to the physical function. A virtual one would give zeros or repeat it.
    if (!directory.link_name("device/physfn").empty()) return;
    port.links = read_netdev_counters(root + "/../net", port.netdev,
                                      memory.ports[parse_unsigned(port.number).value_or(0)].links);
  }
}

}  // namespace

std::optional<std::uint64_t> Port::hw_counter(std::string_view file) const {
  const auto found = std::ranges::lower_bound(hw, file, {}, &HwCounter::file);
  if (found == hw.end() || found->file != file) return std::nullopt;
  return found->value;
}

std::optional<Adapter> read_adapter(const std::string& root, const std::string& name, Depth depth,
                                    AdapterMemory& memory) {
  const Directory directory{root + "/" + name};
  const Directory ports{directory, "ports"};
  if (!ports) return std::nullopt;
  const DirectoryStamp stamp = directory.stamp();
  Adapter adapter{.name = name, .inode = stamp.inode};
  for (const std::string& entry : ports.names()) {
    const auto number = parse_unsigned(entry);
    const Directory port{ports, entry.c_str()};
    if (port && number && std::to_string(*number) == entry) {
      adapter.ports.push_back(read_port(directory, port, *number, depth, memory.ports[*number]));
    }
  }
  if (depth == Depth::kBytes) return adapter;
  const Instant now = Clock::now();
  adapter.board_id = memory.board_id.get(stamp, now, [&] { return directory.text("board_id"); });
  adapter.firmware_version = directory.text("fw_ver");
  adapter.hca_type = memory.hca_type.get(stamp, now, [&] { return directory.text("hca_type"); });
  adapter.node_guid =
      memory.node_guid.get(stamp, now, [&] { return parse_guid(directory.text("node_guid")); });
  adapter.pci = memory.pci.get(stamp, now, [&] { return read_pci_address(directory); });
  adapter.numa_node = directory.number("device/numa_node");
  adapter.hw = read_hw_counters(Directory{directory, "hw_counters"}, memory.hw_files);
  if (depth == Depth::kEverything) read_links(root, directory, adapter, memory);
  return adapter;
}

}  // namespace pmu
