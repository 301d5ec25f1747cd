#include "exposition/collectors/infiniband/netdev_series.h"

#include <gtest/gtest.h>

#include "exposition/series/text_writer.h"
#include "support/scrape.h"

namespace pmu::test {
namespace {

NetdevCounter statistic(std::string_view name, std::uint64_t value) {
  return {netdev_key(name).value(), value};
}

TEST(NetdevSeries, GivePausesInSecondsAndSayWhichLinkIsUnread) {
  const NetdevReading read{.counters = {statistic("rx_prio3_pause", 40),
                                        statistic("tx_prio3_pause_duration", 2'500'000),
                                        statistic("rx_prio3_marked", 7)}};
  const NetdevReading member{.bond_member = "eth1", .counters = {statistic("rx_global_pause", 9)}};
  const NetdevReading unread{.bond_member = "eth2", .unread_reason = "failed"};
  const std::vector adapters{std::make_shared<const Adapter>(Adapter{
      .name = "a",
      .ports = {{.number = "1", .links = {read}}, {.number = "2", .links = {member, unread}}}})};
  std::string text;
  TextWriter writer{[&](std::string_view piece) { text += piece; }};
  write_netdev_series(writer, adapters);
  writer.flush();

  const Scrape scrape{text};
  const std::string frames = "pmu_infiniband_pause_frames_total";
  EXPECT_EQ(
      scrape.select(frames, {{"port", "1"}}).at(0).labels,
      (LabelMap{{"device", "a"}, {"port", "1"}, {"direction", "receive"}, {"priority", "3"}}));
  EXPECT_EQ(scrape.value(frames, {{"port", "1"}}), 40);
  EXPECT_EQ(scrape.value(frames, {{"bond_member", "eth1"}, {"priority", "global"}}), 9);
  EXPECT_EQ(scrape.value("pmu_infiniband_pause_seconds_total", {{"direction", "send"}}), 2.5);
  EXPECT_EQ(scrape.value("pmu_infiniband_netdev_counter_total", {{"counter", "rx_prio3_marked"}}),
            7);
  EXPECT_EQ(scrape.value("pmu_exporter_infiniband_netdev_unread",
                         {{"bond_member", "eth2"}, {"reason", "failed"}}),
            1);
  EXPECT_EQ(scrape.all().size(), 5);
}

}  // namespace
}  // namespace pmu::test
