#include <fcntl.h>
#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <thread>

#include "system/engines.h"
#include "system/long_form.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

TEST_P(EachEngine, LosesNoCountWhileItIsStopped) {
  Exporter exporter{with_engine(config("page-faults"))};
  const TestCgroup old{top(), "old"};
  exporter.wait_for(old);

  exporter.process().signal(SIGSTOP);
  old.run(touch_pages(5000));
  old.remove();
  const TestCgroup late{top(), "late"};
  const Fd waiting = connect_to(exporter.port());
  send_text(waiting, "GET /metrics HTTP/1.0\r\n\r\n");
  std::this_thread::sleep_for(trial_time());
  exporter.process().signal(SIGCONT);

  EXPECT_THAT(receive_text(waiting), testing::StartsWith("HTTP/1.1 200"));
  exporter.wait_for(late);
  late.run(touch_pages(3000));
  const Scrape scrape = exporter.scrape();
  EXPECT_NEAR(scrape.total("page-faults", old), 5000, kStrayFaults);
  EXPECT_NEAR(scrape.total("page-faults", late), 3000, kStrayFaults);
  EXPECT_NEAR(scrape.total("page-faults", top()), 8000, 2 * kStrayFaults);
  EXPECT_EQ(scrape.reason("page-faults"), "");
}

// The sanitizers need descriptors of their own, and report errors without them.
#if !PMU_SANITIZED
TEST_P(EachEngine, ComesBackFromHavingNoDescriptorAtAll) {
  Exporter exporter{with_engine(config("page-faults"))};
  const TestCgroup old{top(), "old"};
  exporter.wait_for(old);
  const double cpu_before = exporter.scrape().value("process_cpu_seconds_total");

  const pid_t pid = exporter.process().pid();
  rlimit usual{};
  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, nullptr, &usual), 0);
  const rlimit none{.rlim_cur = 4, .rlim_max = usual.rlim_max};
  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, &none, nullptr), 0);
  const Fd waiting = connect_to(exporter.port());
  send_text(waiting, "GET /metrics HTTP/1.0\r\n\r\n");
  const TestCgroup late{top(), "late"};
  old.run(touch_pages(5000));
  exporter.process().signal(SIGHUP);
  EXPECT_TRUE(eventually([&] { return count_of("Too many open files", exporter.log()) > 0; }));
  std::this_thread::sleep_for(std::chrono::seconds{1});
  ASSERT_EQ(::prlimit(pid, RLIMIT_NOFILE, &usual, nullptr), 0);

  EXPECT_THAT(receive_text(waiting), testing::StartsWith("HTTP/1.1 200"));
  const Scrape after = exporter.scrape();
  EXPECT_LT(after.value("process_cpu_seconds_total") - cpu_before, 0.4) << "it spun";
  EXPECT_NEAR(after.total("page-faults", old), 5000, kStrayFaults);
  exporter.wait_for(late);
  late.run(touch_pages(3000));
  EXPECT_NEAR(exporter.scrape().total("page-faults", late), 3000, kStrayFaults);
}
#endif

TEST(LogPipe, MayFillUpOrCloseAndOpenAgain) {
  const TempTree files;
  const std::string fifo = files.path("log");
  ASSERT_EQ(::mkfifo(fifo.c_str(), 0600), 0);
  const auto open_reader = [&] {
    return Fd{::open(fifo.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
  };
  Program exporter{{"sh", "-c", R"(exec "$@" 2>"$0")", fifo, PMU_EXPORTER,
                    "--web.listen-address=127.0.0.1:0", "--web.enable-lifecycle",
                    "--log.level=debug"}};
  Fd reader = open_reader();
  std::string log;
  ASSERT_TRUE(eventually([&] { return port_in_log(log += receive_text(reader)) != 0; })) << log;
  const int port = port_in_log(log);
  const auto log_a_line = [&] {
    return http_raw(port, fmt::format("POST /{:x>2000} HTTP/1.0\r\nOrigin: null\r\n\r\n", ""))
        .status;
  };
  const auto expect_service = [&] {
    EXPECT_EQ(http_raw(port, "POST /-/reload HTTP/1.0\r\n\r\n").status, 200);
    EXPECT_THAT(http_get(port, "/metrics").body, HasSubstr("pmu_exporter_build_info"));
  };

  for (int i = 0; i < ::fcntl(reader.get(), F_GETPIPE_SZ) / 1000; ++i) ASSERT_EQ(log_a_line(), 403);
  expect_service();
  receive_text(reader);
  log_a_line();
  EXPECT_THAT(receive_text(reader), HasSubstr("lines_dropped="));

  reader = Fd{};
  expect_service();
  reader = open_reader();
  expect_service();
  EXPECT_THAT(receive_text(reader), HasSubstr("reloaded the config"));
  exporter.child().signal(SIGTERM);
  EXPECT_EQ(exporter.child().wait(), 0);
}

}  // namespace
}  // namespace pmu::test
