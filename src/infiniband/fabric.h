#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/pattern.h"
#include "base/result.h"
#include "infiniband/adapter_readers.h"

namespace pmu {

struct FabricReading {
  struct Unread {
    std::string device;
    /// `hung` or `deadline`
    std::string_view reason;
  };

  /// Sorted by name.
  std::vector<std::shared_ptr<const Adapter>> adapters;
  std::vector<Unread> unread;

  /// Says what is unread, if anything is.
  [[nodiscard]] std::optional<Error> problem() const;
};

/// The machine's InfiniBand, RoCE and EFA adapters, as they come and go. It keeps each port's
/// totals of bytes from one read to the next. A process needs only one, and more would each lose
/// threads to an adapter that hangs. Safe from any thread.
class Fabric {
 public:
  /// No file of a device that the filter leaves out is ever opened.
  Fabric(const std::string& sysfs, Filter devices);

  /// Reads the devices that `only` names, or all if it is empty. Having no adapter is no error.
  Result<FabricReading> read(Depth depth, Instant deadline, std::span<const std::string> only = {});

  [[nodiscard]] const Filter& devices() const { return devices_; }

 private:
  std::string root_;
  Filter devices_;
  AdapterReaders readers_;
};

}  // namespace pmu
