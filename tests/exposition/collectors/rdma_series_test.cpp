#include "exposition/collectors/rdma/rdma_series.h"

#include <set>

#include "exposition/series/text_writer.h"
#include "infiniband/rdma/nldev_replies.h"
#include "support/results.h"
#include "support/scrape.h"

namespace pmu::test::nldev {
namespace {

class RdmaCounterSeries : public testing::Test {
 protected:
  using Totals = std::map<std::string, double>;

  static std::string writes(std::uint32_t id, std::uint32_t thread, std::uint64_t count) {
    return counter_set(id, thread, {id + 100}, {{"rx_write_requests", count}});
  }

  /// `pmu_rdma_counter_total` by `id`, after the kernel has given this dump.
  Totals scrape(const std::string& dump) {
    const std::array targets{RdmaReader::Target{.device = {kDeviceIndex, "mlx5_0", 1}}};
    ScriptedSocket socket;
    socket.answer_for_counter_sets({dump});
    const std::array readings{
        RdmaReader::Reading{.counter_sets = read_counter_sets(socket, targets[0].device)}};
    const RdmaUsage::Tree tree{[this](ThreadId thread) { return threads_[thread]; },
                               [this](const std::string& path) { return paths_.contains(path); }};
    std::vector<LabelledUsage> cgroups;
    for (auto& [path, devices] : usage_.update(targets, readings, tree)) {
      cgroups.push_back({render_rdma_owner(path, {}), std::move(devices)});
    }
    std::string written;
    TextWriter writer{[&](std::string_view piece) { written += piece; }};
    write_rdma_series(writer, cgroups);
    writer.flush();
    Totals totals;
    for (const Series& series : Scrape{written}.select(
             "pmu_rdma_counter_total",
             {{"device", "mlx5_0"}, {"port", "1"}, {"counter", "rx_write_requests"}})) {
      totals[series.labels.at("id")] = series.value;
    }
    return totals;
  }

  void remove(const std::string& path) { paths_.erase(path); }

 private:
  std::set<std::string> paths_{"/", "/job", "/job/step", "/other"};
  std::map<ThreadId, std::string> threads_{
      {10, "/job/step/too/deep"}, {11, "/job"}, {12, "/other"}};
  RdmaUsage usage_;
};

TEST_F(RdmaCounterSeries, AParentIncludesItsChildrenAndKeepsWhatTheyCounted) {
  EXPECT_EQ(scrape(counter_sets(writes(1, 10, 1000) + writes(2, 11, 200) + writes(3, 12, 30) +
                                writes(4, 99, 4)) +
                   done()),
            (Totals{{"/", 1234}, {"/job", 1200}, {"/job/step", 1000}, {"/other", 30}}));
  remove("/job/step");
  EXPECT_EQ(scrape(counter_sets(writes(2, 11, 250)) + done()),
            (Totals{{"/", 1284}, {"/job", 1250}, {"/other", 30}}));
}

TEST_F(RdmaCounterSeries, AreAbsentWhileTheDumpFailsAndGoOnAfterwards) {
  EXPECT_EQ(scrape(counter_sets(writes(1, 12, 30)) + done()), (Totals{{"/", 30}, {"/other", 30}}));
  for (int scrapes = 0; scrapes < 10; ++scrapes) EXPECT_EQ(scrape(done(EIO)), Totals{});
  EXPECT_EQ(scrape(counter_sets(writes(1, 12, 45)) + done()), (Totals{{"/", 45}, {"/other", 45}}));
}

}  // namespace
}  // namespace pmu::test::nldev
