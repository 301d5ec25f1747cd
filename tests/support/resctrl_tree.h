#pragma once

#include <deque>
#include <memory>

#include "support/temp_tree.h"
#include "support/test_cgroup.h"

namespace pmu::test {

/// Plain files in the shape of a resctrl with two L3 caches. Unlike the kernel's, a directory that
/// is made there stays empty, so the groups that an exporter will want are made beforehand.
class ResctrlTree : public TempTree {
 public:
  explicit ResctrlTree(std::vector<std::string> events = {"llc_occupancy", "mbm_total_bytes",
                                                          "mbm_local_bytes"});

  /// `group` is a directory such as `mon_groups/a`. Its events have `bytes`, `2 * bytes` and so
  /// on in the first cache, and one more in the second.
  void set(const std::string& group, std::uint64_t bytes) const;
  void add_group(const std::string& group, std::uint64_t bytes,
                 const std::string& tasks = "") const;
  [[nodiscard]] std::string flag() const { return "--path.resctrl=" + root(); }

 private:
  std::vector<std::string> events_;
};

/// The name of the monitoring group that an exporter gives this cgroup.
std::string monitoring_group_of(const TestCgroup& cgroup);

/// The ids of a process's threads.
std::vector<pid_t> threads_of(const Child& process);

/// Returns once the process has so many threads, all asleep.
std::unique_ptr<Child> start_sleepers(const TestCgroup& cgroup, std::size_t threads);

/// Empty cgroups, named as a kubelet names them.
struct TestPods {
  TestPods(const TestCgroup& top, int pod_count, int containers_in_each);

  std::deque<TestCgroup> pods;
  /// Those of the first pod come first.
  std::deque<TestCgroup> containers;
};

}  // namespace pmu::test
