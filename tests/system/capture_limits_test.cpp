#include <sys/syscall.h>

#include <atomic>
#include <deque>
#include <thread>

#include "support/gate.h"
#include "support/loads.h"
#include "support/memory_cgroup.h"
#include "support/nested_cgroups.h"
#include "system/captures.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

using CaptureLimits = Privileged;

std::deque<TestCgroup> numbered_cgroups(const TestCgroup& parent, int count) {
  std::deque<TestCgroup> cgroups;
  for (int i = 0; i < count; ++i) cgroups.emplace_back(parent, fmt::format("{:x>200}", i));
  return cgroups;
}

TEST_F(CaptureLimits, KeepBuffersWithinHalfOfTheExportersMemoryLimit) {
  const MemoryCgroup memory{256 << 20};
  const auto cgroups = numbered_cgroups(top(), 100);
  Exporter::Options options{.config = config("page-faults"), .wrapper = memory.wrapper()};
  // A sanitizer needs more than that for itself.
  if (Exporter::is_sanitized()) options = {options.config, {"--captures.max-memory=128MiB"}};
  CaptureServer server{options};
  const std::string request = capturing(top(), R"("interval": "1ms", "buffer": {"size": "64MiB"})");
  const std::array captures{server.start_new(request), server.start_new(request)};
  for (int i = 2; i < 8; ++i) {
    EXPECT_THAT(server.call("POST", "", request),
                IsRefusal(429, "--captures.max-memory is 128MiB"));
  }
  for (const std::string& capture : captures) {
    while (server.get(capture).at("lost") == 0)
      std::this_thread::sleep_for(std::chrono::milliseconds{100});
  }
  EXPECT_TRUE(server.scrape().has(cgroups.back()));
  fmt::print("{:.1f} MB at the peak\n", server.memory("VmHWM") / 1e6);
}

TEST_F(CaptureLimits, GiveMemoryBackAndChargeItAtAStartWithChanges) {
  const CaptureServer server{{.flags = {"--captures.max-memory=10MiB"}}};
  const std::string first = server.create("{}");
  const std::string second = server.create("{}");
  EXPECT_THAT(server.call("POST", "", "{}"), IsRefusal(429, "2MiB is left"));
  const std::string larger = R"({"buffer": {"size": "7MiB"}})";
  EXPECT_THAT(server.call("POST", first + "/start", larger), IsRefusal(429, "6MiB is left"));
  EXPECT_EQ(server.call("POST", "", R"({"mode": "file"})").status, 201);
  EXPECT_EQ(server.call("DELETE", second).status, 204);
  EXPECT_EQ(server.post(first + "/start", larger).at("state"), "running");
  EXPECT_THAT(server.call("POST", "", "{}"), IsRefusal(429, "3MiB is left"));
}

TEST_F(CaptureLimits, LoseNoPlaceWhenAThreadCannotBeStarted) {
  std::atomic<int> refusal = 0;
  behind_gate(
      SYS_clone3, [&](const seccomp_data&) { return refusal.load(); },
      [&] {
        const CaptureServer server{{.flags = {"--captures.max-memory=8MiB"}}};
        const std::string waiting = server.create("{}");
        refusal = EAGAIN;
        for (int i = 0; i < 10; ++i) {
          EXPECT_THAT(server.call("POST", "", "{}").body, testing::HasSubstr("TasksMax"));
        }
        EXPECT_THAT(server.call("POST", waiting + "/start").body, testing::HasSubstr("TasksMax"));
        refusal = 0;
        EXPECT_EQ(server.post(waiting + "/start").at("state"), "running");
        wait_for_samples(server, server.start_new("{}"), 1);
      });
}

TEST_F(CaptureLimits, NeedNoMoreDescriptorsFor200CgroupsThanFor10) {
  CaptureServer server{{.config = config("page-faults"), .flags = {"--engine=shared"}}};
  std::set<std::size_t> descriptors;
  for (const int count : {10, 200}) {
    const auto cgroups = numbered_cgroups(top(), count);
    const std::string capture = server.start_new(capturing(top(), R"("interval": "10ms")"));
    // Its thread opens one more when it first waits.
    wait_for_samples(server, capture, 2 * (count + 1));
    descriptors.insert(server.descriptors());
    EXPECT_EQ(server.descriptors("inotify"), 0);
    EXPECT_EQ(server.call("DELETE", capture).status, 204);
  }
  EXPECT_EQ(descriptors.size(), 1);
}

TEST_F(CaptureLimits, CountAJobThatLivesBetweenTwoTicksOnTheSharedEngine) {
  const CaptureServer server{{.flags = {"--engine=shared"}}};
  const std::string capture =
      server.start_new(capturing(top(), R"("interval": "1h", "overhead": {"budget": "off"})"));
  TestCgroup{top(), "job"}.run(touch_pages(5000));
  server.post(capture + "/stop");
  EXPECT_NEAR(sum_of(server.lines(capture + "/data"), top().id() + "/job", "page-faults"), 5000,
              kStrayFaults);
}

TEST_P(EachEngine, CapturesBesideCgroupsThatAreTooDeepAndSaysSo) {
  const NestedCgroups nest{top(), 40, 1};
  CaptureServer server{with_engine(config("page-faults"))};
  const std::string capture =
      server.start_new(capturing(top(), R"("overhead": {"budget": "off"})"));
  EXPECT_LE(server.descriptors("inotify"), 1);
  nest.run_in_deepest(touch_pages(5000));
  server.post(capture + "/stop");
  EXPECT_NEAR(sum_of(server.lines(capture + "/data"), top().id(), "page-faults"), 5000,
              kStrayFaults);
  EXPECT_THAT(server.call("GET", capture + "/events").body, testing::HasSubstr("too_deep"));
}

}  // namespace
}  // namespace pmu::test
