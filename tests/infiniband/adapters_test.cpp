#include "infiniband/adapters.h"

#include <algorithm>

#include "support/results.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

Port read_port(TempTree::Files files) {
  const TempTree sysfs;
  sysfs.write("class/infiniband/mlx5_0/ports/1", files);
  return value_of(read_adapters(sysfs.root(), {})).at(0).ports.at(0);
}

TEST(Port, HasItsStateAndAFractionalRate) {
  const Port port = read_port(
      {{"state", "4: ACTIVE\n"}, {"phys_state", "5: LinkUp\n"}, {"rate", "2.5 Gb/sec (1X SDR)\n"}});
  EXPECT_EQ(port.state, 4);
  EXPECT_EQ(port.physical_state, 5);
  EXPECT_EQ(port.rate_bytes_per_second, 312.5e6);
}

TEST(Port, LosesOnlyTheValueOfABadFile) {
  const Port port = read_port({{"counters/port_rcv_data", "7\n"},
                               {"counters/link_downed", "N/A (no PMA)\n"},
                               {"counters/symbol_error", ""},
                               {"counters/port_xmit_wait/is_a_directory", ""},
                               {"state", "ACTIVE"},
                               {"rate", "fast"}});
  EXPECT_EQ(port.counters[0], 7);
  EXPECT_EQ(std::ranges::count_if(port.counters, [](auto value) { return value.has_value(); }), 1);
  EXPECT_FALSE(port.state || port.physical_state || port.rate_bytes_per_second);
}

}  // namespace
}  // namespace pmu::test
