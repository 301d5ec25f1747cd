#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <filesystem>

#include "support/exporter.h"

namespace pmu::test {
namespace {

TEST(ScrapeTimeout, LeavesOutAnAdapterThatHasNotAnsweredInTime) {
  const TempTree sysfs{{"class/infiniband/slow/ports/1/counters/port_rcv_data", "1"}};
  ASSERT_EQ(::mkfifo(sysfs.path("class/infiniband/slow/ports/1/state").c_str(), 0600), 0);
  // Without a deadline the scrape waits until the adapter counts as hung.
  for (const auto& [timeout, reason] : {std::pair{"0.01", "deadline"}, {"soon", "hung"}}) {
    const Exporter exporter{{.config = "profiles: []", .flags = {"--path.sysfs", sysfs.root()}}};
    const Reply reply =
        http_get(exporter.port(), "/metrics",
                 std::string{"X-Prometheus-Scrape-Timeout-Seconds: "} + timeout + "\r\n");
    EXPECT_EQ(
        Scrape{reply.body}.value("pmu_exporter_infiniband_device_unread", {{"reason", reason}}), 1);
  }
}

TEST(ScrapeTimeout, LeavesOutCountersThatAreNotReadInTime) {
  const TempTree sysfs{{"class/infiniband/a/ports/1/counters/port_rcv_data", "1"},
                       {"devices/system/cpu/online", "0"}};
  const Exporter exporter{{.flags = {"--path.sysfs", sysfs.root()}}};
  // The counters' thread looks at this file before each read.
  const std::string online = sysfs.path("devices/system/cpu/online");
  ASSERT_EQ(::mkfifo(sysfs.path("fifo").c_str(), 0600), 0);
  const Fd silent_writer{::open(sysfs.path("fifo").c_str(), O_RDWR | O_CLOEXEC)};
  std::filesystem::rename(sysfs.path("fifo"), online);

  const Scrape late{
      http_get(exporter.port(), "/metrics", "X-Prometheus-Scrape-Timeout-Seconds: 1\r\n").body};
  std::filesystem::rename(sysfs.write("file", "0"), online);

  EXPECT_EQ(late.value("pmu_exporter_collector_success", {{"collector", "core"}}), 0);
  EXPECT_EQ(late.value("node_infiniband_port_data_received_bytes_total"), 4);
}

}  // namespace
}  // namespace pmu::test
