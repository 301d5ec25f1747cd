#pragma once

#include <map>
#include <optional>
#include <vector>

#include "exposition/collectors/rdma/cgroup_lineage.h"
#include "infiniband/rdma/network_namespace.h"

namespace pmu {

/// Remembers which network namespace each cgroup is in, and which of those have no RDMA device, so
/// that a scrape need look at only a few of either.
class WorkloadNamespaces {
 public:
  /// Of the cgroups and of the namespaces that are known, so many are looked at again in a scrape.
  static constexpr std::size_t kRechecked = 24;

  struct Visit {
    NetworkNamespace place;
    /// The pod, or else the oldest workload in it.
    CgroupId owner = 0;
  };
  struct Plan {
    std::vector<Visit> visits;
    /// Why some cgroup's namespace is not known.
    std::optional<Error> problem;
  };

  explicit WorkloadNamespaces(std::string procfs) : procfs_(std::move(procfs)) {}

  /// The namespaces other than the host's that may have a device. `uevents` is the kernel's count
  /// of them, which rises when a device is made or moved. Empty if that is unknown.
  Plan plan(const Hierarchy& hierarchy, const CgroupEntries& entries, std::uint64_t host_inode,
            std::optional<std::uint64_t> uevents);

  /// A visit of the last plan has found no device. Any other is planned again.
  void report_vacant(const Visit& visit);

 private:
  struct Member {
    /// That of its first process. Empty if it has none.
    std::optional<NetworkNamespace> place;
    std::optional<Error> problem;
    /// A runtime puts a process into its cgroup before it moves it to its namespace, so one look is
    /// not enough.
    bool is_settled = false;
    std::uint64_t looked_in_round = 0;
  };
  struct Vacancy {
    CgroupId owner = 0;
    std::optional<std::uint64_t> uevents;
    std::uint64_t visited_in_round = 0;
  };

  void update_members(const Hierarchy& hierarchy, const CgroupEntries& entries,
                      std::uint64_t host_inode);
  void look_at(Member& member, const std::string& directory) const;
  [[nodiscard]] std::map<std::uint64_t, Visit> group_members(const CgroupEntries& entries,
                                                             std::uint64_t host_inode) const;

  std::string procfs_;
  std::uint64_t round_ = 0;
  std::optional<std::uint64_t> uevents_;
  std::map<CgroupId, Member> members_;
  /// The namespaces without a device, by inode.
  std::map<std::uint64_t, Vacancy> vacant_;
};

}  // namespace pmu
