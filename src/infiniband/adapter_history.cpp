#include "infiniband/adapter_history.h"

namespace pmu {

std::shared_ptr<const Adapter> AdapterHistory::read(const std::string& root,
                                                    const std::string& name, Depth depth) {
  auto adapter = read_adapter(root, name, depth, memory_);
  if (!adapter) return nullptr;
  for (Port& port : adapter->ports) {
    for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
      auto& [meter, inode] = meters_[port.number][direction];
      port.traffic[direction] =
          meter.add(port.bytes[direction], port.rate_bytes_per_second, inode == adapter->inode);
      if (port.bytes[direction]) inode = adapter->inode;
    }
  }
  return std::make_shared<const Adapter>(*std::move(adapter));
}

}  // namespace pmu
