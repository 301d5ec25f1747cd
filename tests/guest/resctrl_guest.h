#pragma once

#include <fmt/core.h>
#include <sys/mount.h>

#include <filesystem>
#include <set>

#include "guest/guest.h"
#include "support/resctrl_tree.h"

namespace pmu::test {

/// The kernel's own resctrl. tests/guest/resctrl-suite gives each suite the CPU that it needs.
class ResctrlGuest : public InGuest {
 protected:
  static constexpr const char* kOccupancy = "container_llc_occupancy_bytes";
  static constexpr const char* kBandwidth = "container_memory_bandwidth_bytes";
  static constexpr const char* kLocal = "container_memory_bandwidth_local_bytes";
  static constexpr const char* kUnmonitored = "pmu_exporter_resctrl_unmonitored";
  static inline const std::string kMount = "/sys/fs/resctrl";

  void SetUp() override {
    InGuest::SetUp();
    if (!IsSkipped()) {
      ASSERT_EQ(::mount("resctrl", kMount.c_str(), "resctrl", 0, nullptr), 0);
    }
  }
  void TearDown() override {
    if (!IsSkipped()) {
      EXPECT_EQ(::umount(kMount.c_str()), 0);
    }
  }

  static Exporter::Options monitoring(const std::string& interval = "300ms",
                                      const Arguments& flags = {}) {
    return {.config = "labels: {wait: 0s}",
            .flags = Arguments{"--collector.resctrl", "--collector.resctrl.interval=" + interval,
                               "--no-collector.core", "--no-collector.scheduler",
                               "--engine=per-cgroup"} +
                     flags};
  }

  /// As the kernel tells it: `res:/ mon:NAME`.
  static std::string place_of(pid_t thread) {
    std::string text = content_of(fmt::format("/proc/{}/cpu_resctrl_groups", thread));
    std::ranges::replace(text, '\n', ' ');
    return text.substr(0, text.size() - 1);
  }
  static bool is_at(const Child& process, const std::string& monitor,
                    const std::string& control = "/") {
    return std::ranges::all_of(threads_of(process), [&](pid_t thread) {
      return place_of(thread) == fmt::format("res:{} mon:{}", control, monitor);
    });
  }
  static void put(const Child& process, const std::string& group) {
    for (const pid_t thread : threads_of(process)) set(kMount + "/" + group + "/tasks", thread);
  }
  static void make_group(const std::string& group) {
    std::filesystem::create_directory(kMount + "/" + group);
  }
  static std::set<std::string> groups_in(const std::string& control = ".") {
    std::set<std::string> names;
    for (const auto& entry :
         std::filesystem::directory_iterator{kMount + "/" + control + "/mon_groups"}) {
      names.insert(entry.path().filename());
    }
    return names;
  }
  static double count(const Scrape& scrape, const std::string& state) {
    return scrape.value("pmu_exporter_resctrl_groups", {{"state", state}});
  }
  static bool has_values(const Scrape& scrape, const TestCgroup& cgroup) {
    return !scrape.select(kBandwidth, {{"id", cgroup.id()}}).empty();
  }
  static std::vector<std::unique_ptr<Child>> fill(const std::deque<TestCgroup>& cgroups,
                                                  std::size_t threads) {
    std::vector<std::unique_ptr<Child>> processes;
    processes.reserve(cgroups.size());
    for (const TestCgroup& cgroup : cgroups) processes.push_back(start_sleepers(cgroup, threads));
    return processes;
  }
  static std::unique_ptr<Child> keep_busy(const TestCgroup& cgroup) {
    return cgroup.start([] {
      for (;;) let_other_cpus_run();
    });
  }

  /// Scrapes, and fails the test if a total is lower than in any earlier scrape.
  Scrape scrape_rising(const Exporter& exporter) {
    Scrape scrape = exporter.scrape();
    for (const char* name : {kBandwidth, kLocal}) {
      for (const Series& series : scrape.select(name)) {
        double& last = last_[{name, series.labels}];
        EXPECT_GE(series.value, last) << testing::PrintToString(series.labels);
        last = series.value;
      }
    }
    return scrape;
  }

 private:
  std::map<std::pair<std::string, LabelMap>, double> last_;
};

}  // namespace pmu::test
