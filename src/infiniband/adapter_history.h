#pragma once

#include <array>
#include <map>
#include <memory>
#include <string>

#include "infiniband/adapter.h"

namespace pmu {

/// What the earlier reads of one device name have left. A series is known by that name.
class AdapterHistory {
 public:
  /// As `read_adapter`, with each port's traffic. Null if the adapter is gone.
  std::shared_ptr<const Adapter> read(const std::string& root, const std::string& name,
                                      Depth depth);

 private:
  struct Meter {
    ByteMeter bytes;
    std::uint64_t inode = 0;
  };

  AdapterMemory memory_;
  std::map<std::string, std::array<Meter, kDirections.size()>> meters_;
};

}  // namespace pmu
