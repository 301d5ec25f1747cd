#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "infiniband/adapter_history.h"
#include "infiniband/rdma/bounded_reads.h"
#include "infiniband/rdma/counter_sets.h"
#include "infiniband/rdma/network_namespace.h"

namespace pmu {

/// `hung` or `deadline` for an error of an `RdmaReader` that is one of those, and else empty.
std::string_view unread_reason(const Error& error);
Error rdma_deadline_error(std::string what);

/// Reads devices in any network namespace, under a deadline. It holds no namespace between calls,
/// except by a read that hangs. An error is `kNotFound` if the namespace or the device has gone.
/// For one thread at a time.
class RdmaReader {
 public:
  struct Target {
    NetworkNamespace place;
    RdmaDevice device;
    /// Tells the tenants of a device apart. Empty where its ports are not to be read.
    std::optional<std::uint64_t> tenant;
  };
  /// Each part fails alone.
  struct Reading {
    /// Null if it was not asked for.
    Result<std::shared_ptr<const Adapter>> adapter = std::shared_ptr<const Adapter>{};
    Result<RdmaObjectsByThread> objects = RdmaObjectsByThread{};
    Result<CounterSets> counter_sets = CounterSets{};
  };

  RdmaReader();

  std::vector<Result<std::vector<RdmaDevice>>> list(std::span<const NetworkNamespace> places,
                                                    Instant deadline);
  std::vector<Reading> read(std::span<const Target> targets, Instant deadline);

 private:
  struct Tenancy {
    std::uint64_t tenant = 0;
    std::string name;
    std::shared_ptr<AdapterHistory> history;
    Instant seen;
  };

  std::shared_ptr<AdapterHistory> history_of(const Target& target, Instant now);

  BoundedReads reads_;
  /// By the device's index.
  std::map<std::uint32_t, Tenancy> tenancies_;
};

}  // namespace pmu
