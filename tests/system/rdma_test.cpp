// What needs no RDMA driver. tests/guest has real devices.
#include <gmock/gmock.h>

#include <filesystem>

#include "support/check_report.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using RdmaWithoutDevices = Privileged;

Arguments only_rdma(const TempTree& sysfs) {
  return {"--collector.rdma", "--no-collector.core", "--no-collector.scheduler",
          "--no-collector.uncore", "--path.sysfs=" + sysfs.root()};
}

TEST_F(RdmaWithoutDevices, SucceedsWithNoSeriesWhereNoDriverIsLoaded) {
  const TempTree sysfs;
  const Scrape scrape = Exporter{{.flags = only_rdma(sysfs)}}.scrape();
  EXPECT_EQ(scrape.value("pmu_exporter_collector_success", {{"collector", "rdma"}}), 1);
  EXPECT_THAT(scrape.select("pmu_rdma_objects"), testing::IsEmpty());
  EXPECT_EQ(scrape.reason("counter-sets"), "not_supported");
  EXPECT_EQ(CheckReport{{.flags = only_rdma(sysfs)}}.finding("RDMA workloads").summary,
            "no RDMA driver is loaded");
}

TEST_F(RdmaWithoutDevices, AsksForTheHostsPidNamespace) {
  const TempTree sysfs{{"module/ib_core/parameters/netns_mode", "Y\n"}};
  const Outcome outcome = run(
      Arguments{"unshare", "--pid", "--fork", "--mount-proc", PMU_EXPORTER, "scrape", "--wait=0"} +
      only_rdma(sysfs));
  EXPECT_EQ(Scrape{outcome.out}.reason("objects"), "permission");
  EXPECT_THAT(outcome.err, testing::HasSubstr("hostPID"));
}

TEST_F(RdmaWithoutDevices, CheckNamesTheFunctionsWhoseDeviceIsHidden) {
  const TempTree sysfs{{"bus/pci/devices/0000:00:1f.0/vendor", ""},
                       {"bus/pci/devices/0000:3b:00.0/infiniband/mlx5_0/node_guid", ""}};
  const Exporter::Options options{.flags = {"--path.sysfs=" + sysfs.root()}};
  EXPECT_EQ(count_of("RDMA workloads", CheckReport{options}.text()), 0);
  std::filesystem::create_directories(sysfs.path("bus/pci/devices/0000:3b:00.2/infiniband"));
  const Finding finding = CheckReport{options}.finding("RDMA workloads");
  EXPECT_EQ(finding.level, "warning");
  EXPECT_EQ(finding.summary, "no series for 0000:3b:00.2: hidden in another network namespace");
}

}  // namespace
}  // namespace pmu::test
