#include <gmock/gmock.h>

#include <atomic>
#include <nlohmann/json.hpp>
#include <thread>

#include "base/clock.h"
#include "base/text.h"
#include "support/adapter_trees.h"
#include "support/process.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

class Ib : public testing::Test {
 protected:
  [[nodiscard]] Arguments command(const Arguments& arguments) const {
    return Arguments{PMU_EXPORTER, "ib", "--path.sysfs", sysfs().root()} + arguments;
  }

  static std::vector<nlohmann::json> lines_of(const std::string& output) {
    std::vector<nlohmann::json> lines;
    for (const auto line : split(trim(output), '\n')) lines.push_back(nlohmann::json::parse(line));
    return lines;
  }

  [[nodiscard]] std::vector<std::string> ports_shown(const Arguments& flags) const {
    std::vector<std::string> ports;
    for (const auto& line :
         lines_of(run(command(flags + Arguments{"--format=json", "0.01", "1"})).out)) {
      ports.push_back(line.at("port"));
    }
    return ports;
  }

  [[nodiscard]] const TempTree& sysfs() const { return sysfs_; }

 private:
  TempTree sysfs_;
};

TEST_F(Ib, GivesTheRateThroughAWrapAndAReset) {
  constexpr double kWordsASecond = 250e6;
  const std::string port = write_adapter(sysfs(), "a");
  write_adapter(sysfs(), "idle");
  const std::string received = port + "/counters/port_rcv_data";
  const std::string sent = port + "/counters/port_xmit_data";
  std::atomic<bool> clear = false;
  std::atomic<int> wraps = 0;
  // The top is 3 s away, in the second report.
  constexpr auto kFirst = static_cast<std::uint64_t>(0x1p32 - 3 * kWordsASecond);
  set_counter(sysfs(), received, kFirst);
  const std::jthread traffic{[&, start = Clock::now()](const std::stop_token& stop) {
    for (std::uint64_t cleared = 0; !stop.stop_requested(); std::this_thread::sleep_for(1ms)) {
      const auto words =
          static_cast<std::uint64_t>(to_seconds(Clock::now() - start) * kWordsASecond);
      if (clear.exchange(false)) cleared = words;
      wraps = static_cast<int>((kFirst + words) >> 32);
      set_counter(sysfs(), received, (kFirst + words) & UINT32_MAX);
      set_counter(sysfs(), sent, (words - cleared) / 2);
    }
  }};

  Program ib{command({"-N", "a:1,total", "--format=json", "2", "2"})};
  ASSERT_TRUE(eventually([&] { return !ib.out().empty(); }));
  EXPECT_EQ(wraps, 0);
  std::this_thread::sleep_for(700ms);
  clear = true;
  ASSERT_EQ(ib.child().wait(), 0) << ib.err();
  EXPECT_EQ(wraps, 1);

  const auto lines = lines_of(ib.out());
  ASSERT_EQ(lines.size(), 4);
  for (const auto& line : lines) {
    std::printf("%s\n", line.dump().c_str());
    EXPECT_NEAR(line.at("receive_bytes_per_second").get<double>(), 1e9, 0.05e9);
    EXPECT_NEAR(line.at("send_bytes_per_second").get<double>(), 0.5e9, 0.025e9);
  }
  EXPECT_EQ(lines[2].at("note"), "reset");
  EXPECT_NEAR(lines[0].at("receive_link_share").get<double>(), 0.08, 0.004);
  EXPECT_NEAR(lines[1].at("receive_link_share").get<double>(), 0.04, 0.002);
}

TEST_F(Ib, ShowsTheTotalOrTheNamedPortsOrAll) {
  write_adapter(sysfs(), "a");
  write_adapter(sysfs(), "b");
  using testing::ElementsAre;
  EXPECT_THAT(ports_shown({}), ElementsAre("total"));
  EXPECT_THAT(ports_shown({"-N", "total,b:1", "-N", "a"}), ElementsAre("total", "b:1", "a:1"));
  EXPECT_THAT(ports_shown({"--full"}), ElementsAre("a:1", "b:1", "total"));
}

TEST_F(Ib, MarksRisingErrorsAndGivesNoRateForAStuckCounter) {
  const std::string port = write_adapter(sysfs(), "=a");
  set_counter(sysfs(), port + "/counters/port_xmit_data", UINT32_MAX);
  Program ib{command({"--full", "0.05"})};
  ASSERT_TRUE(eventually([&] { return !ib.out().empty(); }));
  EXPECT_THAT(ib.out(), testing::ContainsRegex(R"(=a:1 +0 B/s +0.0% +- +- +\(saturated\))"));
  EXPECT_THAT(ib.out(), testing::Not(HasSubstr("!")));
  set_counter(sysfs(), port + "/counters/symbol_error", 999);
  EXPECT_TRUE(
      eventually([&] { return ib.out().find("! errors: symbol_error") != std::string::npos; }));

  EXPECT_THAT(run(command({"-N", "=a:1", "--format=csv", "0.01", "1"})).out,
              testing::EndsWith(",'=a:1,0,,0.0000,,,saturated\n"));
}

TEST_F(Ib, MarksTheErrorsOfOtherDriversEachAsOneWord) {
  const std::string hw = write_adapter(sysfs(), "a") + "/hw_counters/";
  const Arguments files{"tx_rdma_retx_pkts", "unresponsive_remote_events", "RNR sent"};
  for (const std::string& file : files) set_counter(sysfs(), hw + file, 0);
  Program ib{command({"-N", "a:1", "0.05"})};
  ASSERT_TRUE(eventually([&] { return !ib.out().empty(); }));
  for (const std::string& file : files) set_counter(sysfs(), hw + file, 1);
  for (const char* word : {" tx_rdma_retx_pkts", " unresponsive_remote_events", " RNR_sent"}) {
    EXPECT_TRUE(eventually([&] { return ib.out().find(word) != std::string::npos; })) << word;
  }
}

TEST_F(Ib, SaysWhatIsWrong) {
  const Outcome none = run(command({}));
  EXPECT_EQ(none.status, 1);
  EXPECT_THAT(none.err, testing::StartsWith("There is no InfiniBand, RoCE or EFA adapter"));

  write_adapter(sysfs(), "a");
  const Outcome unknown = run(command({"-N", "a:2"}));
  EXPECT_EQ(unknown.status, 2);
  EXPECT_THAT(unknown.err, HasSubstr("no port \"a:2\"; use a:1, total"));
  EXPECT_EQ(run(command({"0"})).status, 2);
  EXPECT_EQ(run(command({"1", "x"})).status, 2);
}

}  // namespace
}  // namespace pmu::test
