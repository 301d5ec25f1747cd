#include <filesystem>

#include "system/captures.h"
#include "system/engines.h"

namespace pmu::test {
namespace {

class CaptureFiles : public Privileged {
 protected:
  [[nodiscard]] std::string to_file(const std::string& members = R"("interval": "1ms")") const {
    return capturing(top(), R"("mode": "file", )" + members);
  }

  /// The samples of a downloaded file, without any of the exporter's code.
  static std::vector<nlohmann::json> samples_in(const std::string& file) {
    std::vector<nlohmann::json> samples;
    for (const nlohmann::json& record : parse_lines(file.substr(0, file.rfind('\n') + 1))) {
      if (record.contains("sample")) samples.push_back(record.at("sample"));
    }
    return samples;
  }

  static Outcome report_on(const std::string& file) {
    const TempTree download;
    return run({PMU_EXPORTER, "report", download.write("a.pmu", file)});
  }
};

TEST_F(CaptureFiles, OutliveTheirCaptureAndARestartUntilTheyAreDeleted) {
  const TempTree directory;
  std::string lapsed;
  std::string interrupted;
  {
    const CaptureServer server{{}, directory.path("new")};
    lapsed = server.start_new(to_file(R"("interval": "10ms")"));
    interrupted = server.start_new(to_file(R"("interval": "1h")"));
    top().run(touch_pages(5000));
    server.post(lapsed + "/keepalive", R"({"keepalive": "1s"})");
    ASSERT_TRUE(
        eventually([&] { return server.get("").at("captures")[0].at("archived") == true; }));
  }
  const CaptureServer server{{}, directory.path("new")};
  EXPECT_EQ(server.get("").at("captures").size(), 2);
  for (const auto& [capture, reason] :
       {std::pair{lapsed, "keepalive"}, {interrupted, "shutdown"}}) {
    const nlohmann::json status = server.get(capture);
    EXPECT_EQ(status.at("state"), "stopped");
    EXPECT_EQ(status.at("reason"), reason);
    const std::string file = server.call("GET", capture + "/result").body;
    EXPECT_EQ(parse_lines(file).back().at("sha256"), status.at("parts")[0].at("sha256"));
    EXPECT_NEAR(sum_of(samples_in(file), top().id(), "page-faults"), 5000, kStrayFaults);
    EXPECT_EQ(report_on(file).status, 0);
    EXPECT_EQ(server.call("POST", capture + "/start").status, 409);
    EXPECT_EQ(server.call("DELETE", capture).status, 204);
  }
  EXPECT_TRUE(std::filesystem::is_empty(server.directory()));
}

TEST_F(CaptureFiles, KeepEveryReportedSampleThroughSigkill) {
  const TempTree directory;
  CaptureServer killed{{}, directory.root()};
  const std::string capture = killed.start_new(to_file());
  wait_for_samples(killed, capture, 100);
  const int reported = killed.get(capture).at("samples");
  killed.kill();

  const CaptureServer server{{}, directory.root()};
  EXPECT_EQ(server.get(capture).at("state"), "failed");
  const std::string file = server.call("GET", capture + "/result").body;
  EXPECT_GE(samples_in(file).size(), reported);
  EXPECT_THAT(report_on(file).err, testing::HasSubstr("cut"));
}

TEST_F(CaptureFiles, AreSplitAndOnlyTheLastPartsKept) {
  const CaptureServer server;
  const std::string capture =
      server.start_new(to_file(R"("interval": "1ms", "split": {"size": "8KiB", "keep": 3})"));
  wait_for_samples(server, capture, 200);
  const nlohmann::json status = server.post(capture + "/stop");
  ASSERT_EQ(status.at("parts").size(), 3);
  EXPECT_THAT(server.call("GET", capture + "/result"), IsRefusal(400, "?part=N"));
  EXPECT_EQ(server.call("GET", capture + "/result?part=1").status, 404);
  std::vector<int> numbers;
  for (const nlohmann::json& part : status.at("parts")) {
    const std::string file =
        server.call("GET", capture + "/result?part=" + part.at("part").dump()).body;
    EXPECT_EQ(file.size(), part.at("size"));
    EXPECT_EQ(parse_lines(file).back().at("sha256"), part.at("sha256"));
    for (const nlohmann::json& sample : samples_in(file)) numbers.push_back(sample.at("seq"));
  }
  EXPECT_EQ(numbers.back(), status.at("samples"));
  EXPECT_EQ(numbers.back() - numbers.front() + 1, numbers.size());
}

TEST_F(CaptureFiles, StopAtTheQuotaAndGoAfterTheRetention) {
  const TempTree directory;
  {
    const CaptureServer server{{.flags = {"--captures.max-size=32KiB"}}, directory.root()};
    const std::string capture = server.start_new(to_file());
    const nlohmann::json status = server.wait_for_end(capture);
    EXPECT_EQ(status.at("reason"), "quota");
    EXPECT_THAT(status.at("size").get<int>(),
                testing::AllOf(testing::Gt(28 << 10), testing::Le(32 << 10)));
    EXPECT_EQ(report_on(server.call("GET", capture + "/result").body).status, 0);
    EXPECT_THAT(server.call("POST", "", to_file()), IsRefusal(429, "--captures.max-size"));
    EXPECT_EQ(server.call("POST", "", capturing(top(), R"("mode": "stream")")).status, 201);
  }
  const CaptureServer server{{.flags = {"--captures.retention=1s"}}, directory.root()};
  server.post(server.start_new(to_file()) + "/stop");
  EXPECT_TRUE(eventually([&] { return std::filesystem::is_empty(directory.root()); }));
}

TEST_F(CaptureFiles, SurviveAFullDiskWhichTheExporterRecoversFrom) {
  // The small disk is mounted where only the exporter sees it.
  const TempTree directory;
  const std::string mount =
      fmt::format(R"(mount -t tmpfs -o size=64k disk {} && exec "$@")", directory.root());
  const CaptureServer server{
      {.config = config("page-faults"), .wrapper = {"unshare", "--mount", "sh", "-c", mount, "sh"}},
      directory.root()};
  const std::string waiting = server.create(to_file(R"("duration": "10ms")"));
  const std::string capture = server.start_new(to_file());
  const nlohmann::json status = server.wait_for_end(capture);
  EXPECT_EQ(status.at("state"), "failed");
  EXPECT_THAT(status.at("message").get<std::string>(), testing::HasSubstr("No space left"));
  const std::string file = server.call("GET", capture + "/result").body;
  EXPECT_EQ(file.size(), 64 << 10);
  EXPECT_EQ(samples_in(file).back().at("seq"), samples_in(file).size());
  EXPECT_THAT(report_on(file).err, testing::HasSubstr("cut"));
  EXPECT_THAT(server.call("POST", waiting + "/start"), IsRefusal(429, "is full"));
  EXPECT_TRUE(server.scrape().has(top()));

  EXPECT_EQ(server.call("DELETE", capture).status, 204);
  server.post(waiting + "/start");
  EXPECT_EQ(server.wait_for_end(waiting).at("state"), "stopped");
}

}  // namespace
}  // namespace pmu::test
