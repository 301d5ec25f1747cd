#pragma once

#include <functional>
#include <memory>
#include <string>

#include "support/process.h"

namespace pmu::test {

/// Where the tree that holds perf_event is mounted, by the tests' own reading of the mount table.
std::string cgroup_mount();

/// A real cgroup that is removed with the test, and all below it too.
class TestCgroup {
 public:
  /// A new cgroup under the root, with a name that no other process uses.
  TestCgroup();
  TestCgroup(const TestCgroup& parent, const std::string& name);
  TestCgroup(const TestCgroup&) = delete;
  TestCgroup& operator=(const TestCgroup&) = delete;
  ~TestCgroup() { remove(); }

  /// The value of the `id` label.
  [[nodiscard]] const std::string& id() const { return id_; }
  [[nodiscard]] const std::string& directory() const { return directory_; }

  void create() const;
  void remove() const;
  /// 0 is the caller.
  void adopt(pid_t process) const;
  /// Starts a child that moves itself in and does the work.
  [[nodiscard]] std::unique_ptr<Child> start(const std::function<void()>& work) const;
  void run(const std::function<void()>& work) const;

 private:
  std::string id_;
  std::string directory_;
};

}  // namespace pmu::test
