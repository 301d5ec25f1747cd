#include "infiniband/fabric.h"

#include <fmt/core.h>

#include <map>
#include <mutex>

#include "os/directory.h"
#include "os/files.h"

namespace pmu {
namespace {

/// Every port's meters, by device name, which is what a series is known by.
class Meters {
 public:
  void measure(Adapter& adapter) {
    // Long enough for a total to outlast a driver's reload.
    constexpr std::chrono::hours kMemory{1};
    const std::lock_guard lock{mutex_};
    const Instant now = Clock::now();
    for (Port& port : adapter.ports) {
      for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
        Entry& entry = entries_[{adapter.name, port.number, direction}];
        port.traffic[direction] = entry.meter.add(port.bytes[direction], port.rate_bytes_per_second,
                                                  entry.inode == adapter.inode);
        if (port.bytes[direction]) entry.inode = adapter.inode;
        entry.seen = now;
      }
    }
    if (now - tidied_ < kMemory) return;
    // Not by age alone: after a long gap between scrapes, the other devices' turn is yet to come.
    std::erase_if(entries_, [this](const auto& entry) { return entry.second.seen < tidied_; });
    tidied_ = now;
  }

 private:
  struct Entry {
    ByteMeter meter;
    std::uint64_t inode = 0;
    Instant seen;
  };

  std::mutex mutex_;
  std::map<std::tuple<std::string, std::string, std::size_t>, Entry> entries_;
  Instant tidied_ = Clock::now();
};

AdapterReaders::Read metered_read(const std::string& root) {
  return [root, meters = std::make_shared<Meters>()](const std::string& name, Depth depth) {
    auto adapter = read_adapter(root, name, depth);
    if (!adapter) return std::shared_ptr<const Adapter>{};
    meters->measure(*adapter);
    return std::make_shared<const Adapter>(*std::move(adapter));
  };
}

AdapterReaders::CardOf physical_function(const std::string& root) {
  return [root](const std::string& name) {
    const Directory device{root + "/" + name};
    std::string function = device.link_name("device/physfn");
    if (function.empty()) function = device.link_name("device");
    return function.empty() ? name : function;
  };
}

}  // namespace

std::optional<Error> FabricReading::problem() const {
  if (unread.empty()) return std::nullopt;
  const bool hung = unread.front().reason == "hung";
  return Error{
      .what = fmt::format("cannot read {}{}", unread.front().device,
                          unread.size() > 1 ? fmt::format(" and {} more", unread.size() - 1) : ""),
      .cause = hung ? "its firmware does not answer" : "the time ran out",
      .remedy = fmt::format("{}, or leave devices out with --collector.infiniband.device-exclude",
                            hung ? "see the kernel's log" : "raise the scrape timeout")};
}

Fabric::Fabric(const std::string& sysfs, Filter devices)
    : root_(sysfs + "/class/infiniband"),
      devices_(std::move(devices)),
      readers_(metered_read(root_), physical_function(root_)) {}

Result<FabricReading> Fabric::read(Depth depth, Instant deadline) {
  FabricReading reading;
  auto names = list_directory(root_);
  if (!names && names.error().reason == Reason::kNotFound) return reading;
  PMU_TRY(names);
  std::erase_if(*names, [this](const std::string& name) { return !devices_.admits(name); });
  std::vector<AdapterOutcome> outcomes = readers_.read(*names, depth, deadline);
  for (std::size_t i = 0; i < outcomes.size(); ++i) {
    auto& [kind, adapter] = outcomes[i];
    if (adapter) reading.adapters.push_back(std::move(adapter));
    if (kind == AdapterOutcome::Kind::kRead) continue;
    reading.unread.push_back(
        {(*names)[i], kind == AdapterOutcome::Kind::kHung ? "hung" : "deadline"});
  }
  return reading;
}

}  // namespace pmu
