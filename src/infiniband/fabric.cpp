#include "infiniband/fabric.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "base/os/directory.h"
#include "base/os/files.h"
#include "infiniband/adapter_history.h"

namespace pmu {
namespace {

class Histories {
 public:
  std::shared_ptr<AdapterHistory> of(const std::string& name) {
    // Long enough for a total to outlast a driver's reload.
    constexpr std::chrono::hours kMemory{1};
    const std::lock_guard lock{mutex_};
    const Instant now = Clock::now();
    Entry& entry = entries_[name];
    entry.seen = now;
    if (now - tidied_ >= kMemory) {
      // Not by age alone: after a long gap between scrapes, the other devices' turn is yet to come.
      // A history that is in use belongs to a read that hangs.
      std::erase_if(entries_, [this](const auto& other) {
        return other.second.seen < tidied_ && other.second.history.use_count() == 1;
      });
      tidied_ = now;
    }
    return entry.history;
  }

 private:
  struct Entry {
    std::shared_ptr<AdapterHistory> history = std::make_shared<AdapterHistory>();
    Instant seen;
  };

  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  Instant tidied_ = Clock::now();
};

AdapterReaders::Read metered_read(const std::string& root) {
  return [root, histories = std::make_shared<Histories>()](const std::string& name, Depth depth) {
    return histories->of(name)->read(root, name, depth);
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

Result<FabricReading> Fabric::read(Depth depth, Instant deadline,
                                   std::span<const std::string> only) {
  FabricReading reading;
  auto names = list_directory(root_);
  if (!names && names.error().reason == Reason::kNotFound) return reading;
  PMU_TRY(names);
  std::erase_if(*names, [&](const std::string& name) {
    return !devices_.admits(name) || (!only.empty() && std::ranges::find(only, name) == only.end());
  });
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
