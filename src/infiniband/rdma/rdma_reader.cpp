#include "infiniband/rdma/rdma_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace pmu {
namespace {

/// A dump asks the firmware once for each queue pair, so it gets longer than a port's counters do.
constexpr std::chrono::seconds kDumpHungAfter{5};
constexpr Reason kHungReason = Reason::kWrongState;
constexpr Reason kDeadlineReason = Reason::kLimit;

Error hung_error(std::string what) {
  return {.reason = kHungReason,
          .what = std::move(what),
          .cause = "a device does not answer",
          .remedy =
              "see the kernel's log, or leave devices out with "
              "--collector.infiniband.device-exclude"};
}

/// Reads of any type, each of which puts its result in place only if it ends in time.
class ReadPlan {
 public:
  template <typename Value, typename Read>
  void add(std::string subject, const NetworkNamespace& place, Result<Value>& result, Read read) {
    const auto slot = std::make_shared<std::optional<Result<Value>>>();
    deliveries_.emplace_back([slot, &result, subject](BoundedReads::Outcome outcome) {
      if (outcome == BoundedReads::Outcome::kDone) {
        result = std::move(**slot);
      } else {
        const auto error =
            outcome == BoundedReads::Outcome::kHung ? hung_error : rdma_deadline_error;
        result = error("cannot read " + subject);
      }
    });
    reads_.push_back({std::move(subject), [slot, place, read = std::move(read)] {
                        const auto entered = place.enter();
                        *slot = entered ? read() : Result<Value>{entered.error()};
                      }});
  }

  void run(BoundedReads& threads, Instant deadline) {
    const auto outcomes = threads.run(std::move(reads_), deadline);
    for (std::size_t read = 0; read < outcomes.size(); ++read) deliveries_[read](outcomes[read]);
  }

 private:
  std::vector<BoundedReads::Read> reads_;
  std::vector<std::function<void(BoundedReads::Outcome)>> deliveries_;
};

Result<std::vector<RdmaDevice>> list_devices_here() {
  const auto socket = open_rdma_socket();
  PMU_TRY(socket);
  return list_rdma_devices(**socket);
}

/// The kernel says only EINVAL of a device that has left, so a failure is followed by a new list.
template <typename Value>
Result<Value> ask_device(const RdmaDevice& device,
                         Result<Value> (*query)(NetlinkSocket&, const RdmaDevice&)) {
  const auto socket = open_rdma_socket();
  PMU_TRY(socket);
  auto answer = query(**socket, device);
  if (answer) return answer;
  Error error = answer.error();
  error.what += " for " + device.name;
  const auto devices = list_devices_here();
  if (devices && std::ranges::find(*devices, device.index, &RdmaDevice::index) == devices->end()) {
    error.reason = Reason::kNotFound;
  } else if (error.reason == Reason::kNotFound) {
    error.reason = Reason::kSystem;
  }
  return error;
}

/// Through sysfs, because netlink lacks the standard counters, which hold mlx5's bytes.
Result<std::shared_ptr<const Adapter>> read_adapter_here(AdapterHistory& history,
                                                         const std::string& name) {
  const auto sysfs = mount_private_sysfs();
  PMU_TRY(sysfs);
  const std::string root = fmt::format("/proc/self/fd/{}/class/infiniband", sysfs->get());
  if (auto adapter = history.read(root, name, Depth::kSysfs)) return adapter;
  return Error{.reason = Reason::kNotFound, .what = name + " has gone"};
}

std::string subject_of(std::string_view part, const RdmaDevice& device) {
  return fmt::format("the {} of {} (index {})", part, device.name, device.index);
}

}  // namespace

std::string_view unread_reason(const Error& error) {
  if (error.reason == kHungReason) return "hung";
  return error.reason == kDeadlineReason ? "deadline" : "";
}

Error rdma_deadline_error(std::string what) {
  return {.reason = kDeadlineReason,
          .what = std::move(what),
          .cause = "the time ran out",
          .remedy =
              "raise the scrape timeout, or leave devices out with "
              "--collector.infiniband.device-exclude"};
}

RdmaReader::RdmaReader() : reads_(kDumpHungAfter) {}

std::vector<Result<std::vector<RdmaDevice>>> RdmaReader::list(
    std::span<const NetworkNamespace> places, Instant deadline) {
  std::vector<Result<std::vector<RdmaDevice>>> lists(places.size(), std::vector<RdmaDevice>{});
  ReadPlan plan;
  for (std::size_t i = 0; i < places.size(); ++i) {
    plan.add(fmt::format("the RDMA devices of network namespace {}", places[i].inode), places[i],
             lists[i], list_devices_here);
  }
  plan.run(reads_, deadline);
  return lists;
}

std::vector<RdmaReader::Reading> RdmaReader::read(std::span<const Target> targets,
                                                  Instant deadline) {
  const Instant now = Clock::now();
  std::vector<Reading> readings(targets.size());
  ReadPlan plan;
  // The ports come first, so that slow dumps do not cost the bytes.
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const Target& target = targets[i];
    if (!target.tenant) continue;
    plan.add(subject_of("ports", target.device), target.place, readings[i].adapter,
             [history = history_of(target, now), name = target.device.name] {
               return read_adapter_here(*history, name);
             });
  }
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const RdmaDevice& device = targets[i].device;
    plan.add(subject_of("objects", device), targets[i].place, readings[i].objects,
             [device] { return ask_device(device, read_rdma_objects); });
    plan.add(subject_of("counter sets", device), targets[i].place, readings[i].counter_sets,
             [device] { return ask_device(device, read_counter_sets); });
  }
  plan.run(reads_, deadline);
  std::erase_if(tenancies_, [now](const auto& tenancy) {
    return now - tenancy.second.seen > std::chrono::hours{1};
  });
  return readings;
}

std::shared_ptr<AdapterHistory> RdmaReader::history_of(const Target& target, Instant now) {
  Tenancy& tenancy = tenancies_[target.device.index];
  // After a rename, a read that hangs under the old name must keep its history to itself.
  if (!tenancy.history || tenancy.tenant != target.tenant || tenancy.name != target.device.name) {
    tenancy = {*target.tenant, target.device.name, std::make_shared<AdapterHistory>()};
  }
  tenancy.seen = now;
  return tenancy.history;
}

}  // namespace pmu
