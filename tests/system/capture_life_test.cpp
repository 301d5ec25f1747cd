#include <csignal>
#include <deque>

#include "system/captures.h"

namespace pmu::test {
namespace {

using CaptureLife = Privileged;

/// Listing starts no keep-alive anew.
std::set<std::string> listed_captures(const CaptureServer& server) {
  std::set<std::string> paths;
  const nlohmann::json list = server.get("");
  for (const auto& one : list.at("captures")) paths.insert("/" + one.at("id").get<std::string>());
  return paths;
}

std::vector<nlohmann::json> events_of_type(const CaptureServer& server, const std::string& capture,
                                           const std::string& type) {
  auto events = server.lines(capture + "/events");
  std::erase_if(events, [&](const nlohmann::json& event) { return event.at("type") != type; });
  return events;
}

TEST_F(CaptureLife, EndsAfterItsDurationAndCanBeReadFromAnyPoint) {
  const CaptureServer server;
  const std::string capture = server.create(capturing(top(), R"("interval": "1h")"));
  OpenRequest early_reader = server.open(capture + "/data");
  server.post(capture + "/start", R"({"interval": "10ms", "duration": "200ms"})");
  const std::string streamed = early_reader.finish().body;

  const nlohmann::json status = server.get(capture);
  EXPECT_EQ(status.at("reason"), "duration");
  const auto samples = server.lines(capture + "/data");
  ASSERT_EQ(samples.size(), status.at("samples"));
  EXPECT_LE(samples.size(), 20);
  EXPECT_EQ(count_of(R"("seq")", streamed), samples.size());
  EXPECT_GE(
      samples.back().at("time_ns").get<std::int64_t>() - status.at("start_ns").get<std::int64_t>(),
      200'000'000);
  EXPECT_EQ(server.lines(fmt::format("{}/data?after={}", capture, samples.size() - 1)),
            std::vector{samples.back()});
  std::vector<std::string> states;
  for (const auto& event : events_of_type(server, capture, "state"))
    states.push_back(event.at("state"));
  EXPECT_THAT(states, testing::ElementsAre("created", "running", "stopped"));
}

TEST_F(CaptureLife, LapsesUnlessAStreamADurationOrALongerTimeoutHoldsIt) {
  const CaptureServer server;
  const std::string body = capturing(top(), R"("interval": "1h", "keepalive": "1h")");
  const std::string brief = R"({"keepalive": "1s"})";
  const std::string streamed = server.start_new(body);
  std::optional<OpenRequest> stream = server.open(streamed + "/data");
  server.post(streamed + "/keepalive", brief);
  const std::string timed = server.create(body);
  server.post(timed + "/start", R"({"duration": "1h", "keepalive": "1s"})");
  const std::string patient = server.create(body);
  server.post(server.start_new(body) + "/keepalive", brief);
  server.post(server.create(body) + "/keepalive", brief);

  EXPECT_EQ(stream->next().at("type"), "heartbeat");
  ASSERT_TRUE(eventually([&] { return listed_captures(server).size() <= 3; }));
  EXPECT_THAT(listed_captures(server), testing::UnorderedElementsAre(streamed, timed, patient));

  // The client vanishes.
  stream.reset();
  server.post(timed + "/stop");
  EXPECT_TRUE(eventually([&] { return listed_captures(server) == std::set{patient}; }));
  EXPECT_EQ(server.call("GET", timed).status, 404);
}

TEST_F(CaptureLife, CountsAndAnnouncesWhatAFullBufferLoses) {
  const CaptureServer server;
  const std::string capture =
      server.start_new(capturing(top(), R"("interval": "1ms", "buffer": {"size": "2KiB"})"));
  wait_for_samples(server, capture, 50);
  const nlohmann::json status = server.post(capture + "/stop");
  const auto samples = server.lines(capture + "/data");
  EXPECT_EQ(samples.back().at("seq"), status.at("samples"));
  EXPECT_GT(status.at("lost"), 30);
  EXPECT_EQ(samples.front().at("seq"), status.at("lost").get<int>() + 1);
  int announced = 0;
  for (const auto& loss : events_of_type(server, capture, "loss")) {
    announced += loss.at("samples").get<int>();
  }
  EXPECT_EQ(announced, status.at("lost"));
}

TEST_F(CaptureLife, StopsAtAFullBufferWhenAsked) {
  const CaptureServer server;
  const std::string capture = server.start_new(
      capturing(top(), R"("interval": "1ms", "buffer": {"size": "2KiB", "when_full": "stop"})"));
  EXPECT_EQ(server.wait_for_end(capture).at("reason"), "buffer_full");
  EXPECT_EQ(server.lines(capture + "/data").front().at("seq"), 1);
}

TEST_F(CaptureLife, SetsNoBreakpointForAClient) {
  CaptureServer server;
  const auto alone = server.call("POST", "", R"({"core": {"events": ["mem:0x1000:w"]}})");
  EXPECT_GE(alone.status, 400);
  EXPECT_THAT(alone.body, testing::HasSubstr("may set no breakpoint"));

  // The default events are counted beside a metric, so only that is down.
  const auto in_formula = server.call(
      "POST", "", R"({"custom_metrics": [{"name": "writes", "expr": "mem:0x1000:w"}]})");
  EXPECT_EQ(in_formula.status, 201);
  EXPECT_THAT(in_formula.body, testing::HasSubstr("may set no breakpoint"));
}

TEST_F(CaptureLife, RefusesWhatWouldTakeTooManyDescriptorsAndLeavesNothing) {
  const long cpus = ::sysconf(_SC_NPROCESSORS_ONLN);
  // A sixteenth of that is 16 cgroups of two events.
  CaptureServer server{{.flags = {"--engine=per-cgroup"},
                        .wrapper = {"prlimit", fmt::format("--nofile={}", 512 * cpus)}}};
  std::deque<TestCgroup> jobs;
  while (jobs.size() < 16) jobs.emplace_back(top(), std::to_string(jobs.size()));
  const std::string body = capturing(top(), R"("mode": "file")");
  EXPECT_THAT(server.call("POST", "", body), IsRefusal(429, "descriptor_limit"));
  EXPECT_THAT(listed_captures(server), testing::IsEmpty());
  EXPECT_EQ(server.descriptors("perf_event"), 0);

  jobs.pop_back();
  const std::string capture = server.start_new(body);
  OpenRequest events = server.open(capture + "/events");
  const TestCgroup late{top(), "late"};
  std::vector<std::string> reasons;
  for (int i = 0; i < 30 && reasons.size() < 2; ++i) {
    const nlohmann::json event = events.next();
    if (event.at("type") == "notice") reasons.push_back(event.at("reason"));
  }
  // The other says that this engine measures no waits.
  EXPECT_THAT(reasons, testing::UnorderedElementsAre("descriptor_limit", "not_supported"));
}

TEST_F(CaptureLife, StalledReadersHoldUpNeitherSamplingNorScrapesNorMemoryNorTheEnd) {
  std::deque<TestCgroup> jobs;
  // Long names fill the sockets quickly.
  while (jobs.size() < 8) {
    jobs.emplace_back(jobs.empty() ? top() : jobs.back(), std::string(250, 'x'));
  }
  std::deque<OpenRequest> readers;
  CaptureServer server{{.config = config("page-faults", "max_path_bytes: 4000")}};
  nlohmann::json request =
      nlohmann::json::parse(capturing(top(), R"("interval": "1ms", "buffer": {"size": "1MiB"})"));
  request["cgroups"]["max_path_bytes"] = 4000;
  std::vector<std::string> captures;
  while (captures.size() < 8) {
    captures.push_back(server.create(request.dump()));
    for (int i = 0; i < 2; ++i) readers.push_back(server.open(captures.back() + "/data"));
    EXPECT_EQ(readers.back().status(), 200);
  }
  EXPECT_THAT(server.call("POST", ""), IsRefusal(429, "8 captures"));
  EXPECT_THAT(server.call("GET", captures[0] + "/events"), IsRefusal(429, "16"));
  const double before = server.memory("RssAnon");

  for (const std::string& capture : captures) server.post(capture + "/start");
  // That is three buffers' worth.
  for (const std::string& capture : captures) {
    ASSERT_TRUE(
        eventually([&] { return server.get(capture).at("lost") > 2500; }, std::chrono::minutes{2}));
  }
  EXPECT_TRUE(server.scrape().has(jobs.back()));
  const double growth = (server.memory("RssAnon") - before) / (1 << 20);
  RecordProperty("growth_mib", fmt::format("{:.1f}", growth));
  // The buffers, and what threads and connections take. A sanitizer holds on to freed memory.
  EXPECT_TRUE(Exporter::is_sanitized() || growth < 8 + 6) << growth;
  EXPECT_EQ(server.call("DELETE", captures[0]).status, 204);
}

TEST(CaptureAccess, IsOffUnlessAsked) {
  const Exporter exporter{{.config = "profiles: []"}};
  for (const auto& [method, path] :
       std::vector<std::pair<std::string, std::string>>{{"GET", "capabilities"},
                                                        {"POST", "captures"},
                                                        {"DELETE", "captures/1"},
                                                        {"GET", "captures/1/data"}}) {
    EXPECT_THAT(OpenRequest(exporter.port(), method, "/api/v1/" + path).finish(),
                IsRefusal(403, "--web.enable-captures"));
  }
}

TEST_F(CaptureLife, IsNotServedToTheNetworkWithoutCredentialsUnlessTheOperatorSaysSo) {
  // In a network namespace of its own, nobody can reach it.
  const Arguments command{"unshare",
                          "--net",
                          PMU_EXPORTER,
                          "--no-collector.core",
                          "--web.enable-captures",
                          "--web.listen-address=0.0.0.0:9792"};
  const Outcome refused = run(command);
  EXPECT_EQ(refused.status, 2);
  EXPECT_THAT(refused.err, testing::HasSubstr("--web.allow-unauthenticated-captures"));

  Program allowed{command + Arguments{"--web.allow-unauthenticated-captures"}};
  EXPECT_TRUE(eventually([&] { return count_of("msg=listening", allowed.err()) == 1; }));
  allowed.child().signal(SIGTERM);
  EXPECT_EQ(allowed.child().wait(), 0) << allowed.err();
}

}  // namespace
}  // namespace pmu::test
