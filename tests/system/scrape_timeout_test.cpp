#include <gmock/gmock.h>
#include <sys/stat.h>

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

}  // namespace
}  // namespace pmu::test
