#include <fmt/core.h>
#include <poll.h>

#include <deque>
#include <future>
#include <thread>

#include "base/clock.h"
#include "os/process.h"
#include "system/engines.h"
#include "system/long_form.h"

namespace pmu::test {
namespace {

constexpr double kMebibyte = 1 << 20;
/// The server's cap on threads that answer plain requests.
constexpr double kRequestWorkers = 8;

std::string repeated_text(const std::string& piece, std::size_t times) {
  std::string text;
  for (std::size_t i = 0; i < times; ++i) text += fmt::format(fmt::runtime(piece), i, i + 1);
  return text;
}

bool is_quiet(const Fd& socket) {
  pollfd watched{.fd = socket.get(), .events = POLLIN};
  return ::poll(&watched, 1, 0) == 0;
}

/// A third each: silent, part of the way through a head, and part of the way through a body.
std::vector<Fd> slow_clients(int port) {
  raise_descriptor_limit();
  const std::array starts{"", "GET /metrics HTTP/1.1\r\nA: ",
                          "POST /-/reload HTTP/1.1\r\nContent-Length: 9999\r\n\r\n"};
  std::vector<Fd> clients;
  for (std::size_t i = 0; i < 500; ++i)
    send_text(clients.emplace_back(connect_to(port)), starts.at(i % 3));
  return clients;
}

Scrape timed_scrape(const Exporter& exporter) {
  const Instant start = Clock::now();
  Scrape scrape = exporter.scrape();
  const double seconds = to_seconds(Clock::now() - start);
  fmt::print("the scrape took {:.3f} s\n", seconds);
  EXPECT_TRUE(!long_form() || seconds < 2);
  return scrape;
}

TEST(Limits, LetAScrapeThroughBeside500SlowClients) {
  const Exporter exporter{{}};
  const double threads = exporter.scrape().value("process_threads");
  const std::vector<Fd> clients = slow_clients(exporter.port());
  const std::jthread trickle{[&](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds{200})) {
      for (std::size_t i = 0; i < clients.size(); ++i) {
        if (i % 3 != 0) send_text(clients[i], "x");
      }
    }
  }};
  EXPECT_LE(timed_scrape(exporter).value("process_threads"), threads + kRequestWorkers);
  EXPECT_TRUE(is_quiet(clients.back())) << "the scrape waited for their timeout";
  if (long_form()) {
    EXPECT_TRUE(eventually([&] { return std::ranges::none_of(clients, is_quiet); },
                           std::chrono::seconds{12}));
  }
}

TEST(Limits, KeepDescriptorsForAScrapeFromSlowClients) {
  const Exporter exporter{
      {.flags = {"--no-collector.core"}, .wrapper = {"prlimit", "--nofile=128"}}};
  const std::vector<Fd> clients = slow_clients(exporter.port());
  // These are read from files at each scrape.
  const Scrape scrape = timed_scrape(exporter);
  EXPECT_LT(scrape.value("process_open_fds"), 128 - 16);
  EXPECT_GT(scrape.value("process_resident_memory_bytes"), 0);
}

TEST_F(Privileged, Serves50ScrapersAtOnceInBoundedMemory) {
  std::deque<TestCgroup> cgroups;
  for (int i = 0; i < 200; ++i) cgroups.emplace_back(top(), fmt::format("{:x>100}", i));
  Exporter exporter{{.config = config("[task-clock, page-faults, context-switches]")}};
  const Scrape first = exporter.scrape();
  const double before = exporter.memory("VmRSS");

  const Instant end = Clock::now() + trial_time();
  const auto scrape_until_the_end = [&](bool gzip) {
    int count = 0;
    do {
      const Reply reply =
          http_get(exporter.port(), "/metrics", gzip ? "Accept-Encoding: gzip\r\n" : "");
      EXPECT_EQ(reply.status, 200);
      EXPECT_TRUE(gzip || reply.body.find("process_threads") != std::string::npos);
      ++count;
    } while (Clock::now() < end);
    return count;
  };
  std::vector<std::future<int>> scrapers(50);
  for (std::size_t i = 0; i < scrapers.size(); ++i)
    scrapers[i] = std::async(std::launch::async, scrape_until_the_end, i % 2 == 0);
  int scrapes = 0;
  for (auto& scraper : scrapers) scrapes += scraper.get();

  const double peak = exporter.memory("VmHWM");
  fmt::print("{} scrapes; {:.1f} MiB before, {:.1f} at the peak\n", scrapes, before / kMebibyte,
             peak / kMebibyte);
  EXPECT_TRUE(Exporter::is_sanitized() || peak < before + 16 * kMebibyte);
  EXPECT_LE(exporter.scrape().value("process_threads"),
            first.value("process_threads") + kRequestWorkers);
}

TEST(Limits, RefuseEachFileThatIsPastOneUnderAMemoryCap) {
  const std::size_t most = 1'000'000;
  const std::string bomb =
      "a0: &a0 [x, x]\n" + repeated_text("a{1}: &a{1} [*a{0}, *a{0}, *a{0}, *a{0}, *a{0}]\n", 20);
  const std::string anchors =
      "a: " + repeated_text("&a{0} [", 28) + repeated_text("x,", 30'000) + std::string(28, ']');
  struct Case {
    const char* flag;
    std::string text;
    const char* limit;
  };
  const std::vector<Case> cases{
      {"--config.file", std::string(2 * most, '#'), "1 MiB"},
      {"--config.file", std::string(most, '['), "limit of 32"},
      {"--config.file", "a: " + std::string(most, '{'), "limit of"},
      {"--config.file", repeated_text("- ", most / 2), "limit of 32"},
      {"--config.file", "[" + repeated_text("x,", most / 2), "65,536"},
      {"--config.file", bomb, "16 MiB"},
      {"--config.file", anchors, "16 MiB"},
      {"--config.file", "core: {events: [" + repeated_text("e{0},", 1025) + "]}", "1024"},
      {"--config.file", "cgroups: {include: [" + repeated_text("a,", 257) + "]}", "limit of 256"},
      {"--config.file", R"(cgroups: {include: '\pL{200}'})", "5,000"},
      {"--web.config.file", bomb, "16 MiB"},
      {"--web.config.file", std::string(2 * most, '#'), "1 MiB"},
      {"--web.config.file", "tls_server_config: {cert_file: /dev/zero}", "regular file"}};
  // A sanitizer reserves far more address space than that.
  const Arguments capped = PMU_SANITIZED ? Arguments{} : Arguments{"prlimit", "--as=256000000"};
  const TempTree files;
  double slowest = 0;
  for (const Case& each : cases) {
    const Arguments command = capped + Arguments{PMU_EXPORTER, "check", "--offline", each.flag,
                                                 files.write("f", each.text)};
    const Instant start = Clock::now();
    const Outcome outcome = run(command);
    slowest = std::max(slowest, to_seconds(Clock::now() - start));
    EXPECT_EQ(outcome.status, 2) << each.text.substr(0, 40);
    EXPECT_THAT(outcome.err, testing::HasSubstr(each.limit)) << each.text.substr(0, 40);
  }
  EXPECT_THAT(run(capped + Arguments{PMU_EXPORTER, "check", "--config.file=/dev/zero"}).err,
              testing::HasSubstr("1 MiB"));
  fmt::print("the slowest refusal took {:.3f} s\n", slowest);
  EXPECT_TRUE(!long_form() || slowest < 1);
}

}  // namespace
}  // namespace pmu::test
