#include "support/resctrl_tree.h"

#include <fmt/ranges.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <stdexcept>
#include <thread>

namespace pmu::test {

ResctrlTree::ResctrlTree(std::vector<std::string> events) : events_(std::move(events)) {
  write("info/L3_MON/mon_features", fmt::format("{}\n", fmt::join(events_, "\n")));
  write("info/L3_MON/num_rmids", "512\n");
  std::filesystem::create_directory(path("mon_groups"));
  add_group(".", 0);
}

void ResctrlTree::set(const std::string& group, std::uint64_t bytes) const {
  for (const int domain : {0, 1}) {
    for (std::size_t event = 0; event < events_.size(); ++event) {
      write(fmt::format("{}/mon_data/mon_L3_0{}/{}", group, domain, events_[event]),
            fmt::format("{}\n", (event + 1) * bytes + domain));
    }
  }
}

void ResctrlTree::add_group(const std::string& group, std::uint64_t bytes,
                            const std::string& tasks) const {
  write(group + "/tasks", tasks);
  set(group, bytes);
}

std::string monitoring_group_of(const TestCgroup& cgroup) {
  struct stat status{};
  if (::stat(cgroup.directory().c_str(), &status) != 0)
    throw std::runtime_error{"no " + cgroup.id()};
  return fmt::format("pmu-exporter-{}", status.st_ino);
}

std::vector<pid_t> threads_of(const Child& process) {
  std::vector<pid_t> threads;
  for (const auto& entry :
       std::filesystem::directory_iterator{fmt::format("/proc/{}/task", process.pid())}) {
    threads.push_back(std::stoi(entry.path().filename()));
  }
  return threads;
}

std::unique_ptr<Child> start_sleepers(const TestCgroup& cgroup, std::size_t threads) {
  auto process = cgroup.start([threads] {
    for (std::size_t more = 1; more < threads; ++more) std::thread{::pause}.detach();
    ::pause();
  });
  const std::string line = fmt::format("\n{}\n", process->pid());
  if (!eventually([&] {
        return threads_of(*process).size() == threads &&
               ("\n" + content_of(cgroup.directory() + "/cgroup.procs")).find(line) !=
                   std::string::npos;
      })) {
    throw std::runtime_error{"the threads did not start in " + cgroup.id()};
  }
  return process;
}

TestPods::TestPods(const TestCgroup& top, int pod_count, int containers_in_each) {
  for (int pod = 0; pod < pod_count; ++pod) {
    pods.emplace_back(
        top, fmt::format("kubepods-burstable-pod{:08x}_0000_4000_8000_000000000000.slice", pod));
    for (int container = 0; container < containers_in_each; ++container) {
      containers.emplace_back(pods.back(),
                              fmt::format("cri-containerd-{:064x}.scope", containers.size() + 1));
    }
  }
}

}  // namespace pmu::test
