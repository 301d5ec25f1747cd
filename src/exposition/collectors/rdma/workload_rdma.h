#pragma once

#include <unordered_map>

#include "exposition/collectors/owned_adapters.h"
#include "exposition/collectors/rdma/rdma_series.h"
#include "exposition/collectors/rdma/thread_cgroups.h"
#include "exposition/collectors/rdma/workload_namespaces.h"

namespace pmu {

struct WorkloadRdmaReading {
  std::vector<OwnedAdapters> adapters;
  std::vector<LabelledUsage> usage;
  /// Each is the first reason why something of that kind is missing.
  std::optional<Error> namespaces_problem;
  std::optional<Error> objects_problem;
  std::optional<Error> counter_sets_problem;
  /// Whether the site has turned them on for any device.
  bool has_counter_sets = false;

  /// Of a read that gave nothing.
  static WorkloadRdmaReading failed(const Error& problem);
};

/// Finds the RDMA devices of the host and of its workloads, reads them, and names their users. For
/// one thread at a time.
class WorkloadRdma {
 public:
  WorkloadRdma(HostPaths paths, std::unique_ptr<SelectedCgroups> cgroups);

  Result<> reconfigure(SelectedCgroups::Settings settings);
  WorkloadRdmaReading read(const Filter& devices, Instant deadline);

 private:
  using Entry = SelectedCgroups::Entry;

  void follow_cgroups();
  /// The host's namespace is among them, without an owner.
  std::vector<WorkloadNamespaces::Visit> plan_visits(RdmaNamespaceMode mode,
                                                     WorkloadRdmaReading& reading);
  std::vector<RdmaReader::Target> find_devices(RdmaNamespaceMode mode, const Filter& devices,
                                               Instant deadline, WorkloadRdmaReading& reading);
  void add_adapters(std::span<const RdmaReader::Target> targets,
                    std::span<const RdmaReader::Reading> results, WorkloadRdmaReading& reading);
  void add_usage(std::span<const RdmaReader::Target> targets,
                 std::span<const RdmaReader::Reading> results, WorkloadRdmaReading& reading);
  /// The cgroup under whose names the devices of `owner` show. Null if there is none.
  [[nodiscard]] const Entry* shown_as(CgroupId owner) const;
  /// Empty while its names are awaited.
  std::optional<Labels> labels_of(const Entry& entry);

  HostPaths paths_;
  std::unique_ptr<SelectedCgroups> cgroups_;
  /// Empty when the entries have changed since it was last needed.
  std::unordered_map<std::string_view, const Entry*> by_path_;
  WorkloadNamespaces namespaces_;
  ThreadCgroups threads_;
  RdmaReader reader_;
  RdmaUsage usage_;
};

}  // namespace pmu
