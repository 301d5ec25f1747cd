#include <gmock/gmock.h>

#include "views/activity/scrapes.h"

namespace pmu::test {
namespace {

using testing::DoubleEq;
using testing::ElementsAre;
using testing::Optional;

std::optional<double> figure_of(const Activity& activity, const std::string& key) {
  return activity.rows.at(0).values.at(activity.find_figure(key).value());
}

std::vector<std::string> ids_of(const Activity& activity, const RowChoice& choice) {
  std::vector<std::string> ids;
  for (const ActivityRow* row : choose_rows(activity, choice)) ids.push_back(row->id);
  return ids;
}

TEST(Activity, GivesCpusIpcAndMissRates) {
  const auto at = [](std::uint64_t n) {
    return totals_text(R"(id="/a")", {{"task-clock", n * 3'000'000'000},
                                      {"cycles", n * 6'000'000'000},
                                      {"instructions", n * 9'000'000'000},
                                      {"llc-misses", n * 18'000'000},
                                      {"llc-references", n * 72'000'000},
                                      {"branches", n * 1000},
                                      {"branch-misses", n * 20},
                                      {"my_event", (std::uint64_t{1} << 63) + n * 7}});
  };
  const Activity activity = activity_of(at(5), at(6));
  EXPECT_THAT(figure_of(activity, "cpus"), Optional(DoubleEq(1.5)));
  EXPECT_EQ(figure_of(activity, "ipc"), 1.5);
  EXPECT_EQ(figure_of(activity, "ghz"), 2);
  EXPECT_EQ(figure_of(activity, "llc_miss_ratio"), 0.25);
  EXPECT_EQ(figure_of(activity, "llc_mpki"), 2);
  EXPECT_EQ(figure_of(activity, "branch_miss_ratio"), 0.02);
  EXPECT_EQ(figure_of(activity, "my_event"), 3.5);
}

TEST(Activity, SumsAWorkloadsCachesUnlessOneIsMissing) {
  const auto of = [](const std::string& cache, int bytes) {
    const std::string rest =
        R"({id="/a",node_id=")" + cache + "\"} " + std::to_string(bytes) + "\n";
    return "container_llc_occupancy_bytes" + rest + "container_memory_bandwidth_bytes" + rest;
  };
  const Activity whole = activity_of(of("0", 100) + of("1", 500), of("0", 140) + of("1", 520));
  EXPECT_EQ(figure_of(whole, "llc-bytes"), 660);
  EXPECT_EQ(figure_of(whole, "memory-bytes"), 30);
  const std::string other = "container_llc_occupancy_bytes{id=\"/b\",node_id=\"1\"} 1\n";
  EXPECT_EQ(
      figure_of(activity_of(of("0", 100) + other, of("0", 140) + of("1", 520)), "memory-bytes"),
      std::nullopt);
}

TEST(Activity, ShowsAWorkloadsRdmaAndNotTheHostsPorts) {
  const auto at = [](int n) {
    return "pmu_infiniband_bytes_total{device=\"mlx5_0\",direction=\"send\"} 999\n"
           "pmu_infiniband_bytes_total{direction=\"send\",id=\"/a\"} " +
           std::to_string(n) +
           "\n"
           "pmu_rdma_objects{id=\"/a\",type=\"qp\"} 3\npmu_rdma_objects{id=\"/a\",type=\"cq\"} 9\n";
  };
  const Activity activity = activity_of(at(100), at(300));
  EXPECT_EQ(activity.rows.size(), 1);
  EXPECT_EQ(figure_of(activity, "rdma-sent-bytes"), 100);
  EXPECT_EQ(figure_of(activity, "rdma-queue-pairs"), 3);
}

TEST(Activity, GoesOnBeyond64Bits) {
  const std::string series = R"(container_perf_events_total{event="x",id="/a"} )";
  const Activity activity =
      activity_of(series + "18446744073709000000\n", series + "18446744075709000000\n");
  EXPECT_NEAR(figure_of(activity, "x").value(), 1e9, 4096);
}

TEST(Activity, SumsTheCpus) {
  const auto at = [](std::uint64_t n) {
    return totals_text(R"(cpu="0",id="/a")", {{"x", n}}) +
           totals_text(R"(cpu="1",id="/a")", {{"x", 3 * n}});
  };
  EXPECT_EQ(figure_of(activity_of(at(0), at(10)), "x"), 20);
}

TEST(Activity, LeavesOutWhatItCannotKnow) {
  const std::string a = R"(id="/a")";
  const std::string idle = totals_text(a, {{"cycles", 9}, {"instructions", 9}});
  EXPECT_EQ(figure_of(activity_of(idle, idle), "ipc"), std::nullopt);
  EXPECT_EQ(figure_of(activity_of(idle, idle), "cycles"), 0);
  const std::string later = totals_text(a, {{"new", 50}, {"cycles", 5}, {"instructions", 19}});
  EXPECT_THAT(activity_of(idle, later).rows[0].values,
              ElementsAre(std::nullopt, std::nullopt, std::nullopt, 5));
  EXPECT_EQ(figure_of(activity_of("", later), "instructions"), std::nullopt);
  EXPECT_EQ(figure_of(activity_of(idle + "process_start_time_seconds 1\n",
                                  later + "process_start_time_seconds 2\n"),
                      "instructions"),
            std::nullopt);
}

TEST(Activity, ShowsEachWorkloadOnce) {
  std::string text;
  for (const auto& [id, kind] : std::map<std::string, std::string>{{"/", "root"},
                                                                   {"/k", "other"},
                                                                   {"/k-2", "other"},
                                                                   {"/k/pod", "pod"},
                                                                   {"/k/pod/c", "container"},
                                                                   {"/k/pod/c/init", "inside"},
                                                                   {"/k/pod/pause", "helper"},
                                                                   {"/job", "job"},
                                                                   {"/job/step", "step"}}) {
    text += totals_text(fmt::format(R"(cgroup_kind="{}",id="{}")", kind, id), {{"x", 1}});
  }
  const Activity activity = activity_of(text, text);
  EXPECT_THAT(ids_of(activity, {}), ElementsAre("/", "/job", "/k-2", "/k/pod/c"));
  EXPECT_EQ(ids_of(activity, {.all = true}).size(), 9);
  EXPECT_THAT(ids_of(activity, {.filter = "POD/C", .all = true}),
              ElementsAre("/k/pod/c", "/k/pod/c/init"));
}

TEST(Activity, SortsUnknownValuesLast) {
  const auto row = [](const std::string& id, std::uint64_t x) {
    return totals_text("id=\"" + id + "\"", {{"x", x}});
  };
  const Activity activity =
      activity_of(row("/b", 0) + row("/c", 0), row("/a", 9) + row("/b", 1) + row("/c", 5));
  EXPECT_THAT(ids_of(activity, {}), ElementsAre("/c", "/b", "/a"));
  EXPECT_THAT(ids_of(activity, {.reversed = true}), ElementsAre("/b", "/c", "/a"));
  EXPECT_THAT(ids_of(activity, {.sort = "name"}), ElementsAre("/a", "/b", "/c"));
}

TEST(Tally, ReadsAScrapeInPiecesOfAnySize) {
  const std::string text =
      "# HELP a b\n" + totals_text(R"(id="/a\"b\\c,d=\"} 1")", {{"x", 12}}) +
      R"(container_perf_events_scaling_ratio{event="x",id="/a\"b\\c,d=\"} 1"} 0.25)"
      "\n"
      R"(pmu_exporter_event_up{event="cycles",reason="no_pmu",scope="core"} 0)"
      "\n"
      R"(pmu_exporter_event_up{event="reads",reason="no_pmu",scope="uncore"} 0)"
      "\n";
  for (std::size_t piece = 1; piece < text.size(); ++piece) {
    const Tally tally = tally_of(text, piece);
    const CgroupTally& cgroup = tally.cgroups.at(R"(/a"b\c,d="} 1)");
    EXPECT_THAT(cgroup.totals, ElementsAre(12));
    EXPECT_EQ(cgroup.measured, 0.25);
    EXPECT_EQ(describe_uncounted(tally), "cycles (no_pmu)");
  }
}

}  // namespace
}  // namespace pmu::test
