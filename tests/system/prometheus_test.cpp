#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <thread>

#include "system/engines.h"

namespace pmu::test {
namespace {

using namespace std::chrono_literals;

/// A real Prometheus that scrapes the exporter four times a second.
class Prometheus {
 public:
  explicit Prometheus(const Exporter& exporter)
      : program_({"prometheus", "--web.listen-address=127.0.0.1:0",
                  "--storage.tsdb.path=" + files_.path("data"),
                  "--config.file=" + files_.write("prometheus.yml", config_for(exporter))}) {}

  /// The query's one value, if it has one yet.
  std::optional<double> query(const std::string& expression) {
    // It logs the address that it was given, and later the one that it got.
    const std::string log = program_.err();
    const int port = port_in_log(log.substr(std::min(log.find("Listening on"), log.size())));
    std::string encoded;
    for (const char letter : expression) encoded += fmt::format("%{:02x}", letter);
    const Reply reply = http_get(port, "/api/v1/query?query=" + encoded);
    if (reply.status != 200) return std::nullopt;
    const auto result = nlohmann::json::parse(reply.body).at("data").at("result");
    if (result.size() != 1) return std::nullopt;
    return std::stod(result[0].at("value")[1].get<std::string>());
  }

  [[nodiscard]] std::string log() const { return program_.err(); }

 private:
  static std::string config_for(const Exporter& exporter) {
    return fmt::format(R"(
scrape_configs:
  - job_name: pmu
    scrape_interval: 250ms
    static_configs: [{{targets: ["127.0.0.1:{}"]}}]
)",
                       exporter.port());
  }

  TempTree files_;
  Program program_;
};

TEST_P(EachEngine, GivesPrometheusTheRateOfAKnownLoad) {
  const Exporter exporter{with_engine("")};
  Prometheus prometheus{exporter};
  ASSERT_TRUE(eventually([&] { return prometheus.query("up") == 1; }, 60s)) << prometheus.log();

  const TestCgroup job{top(), "job"};
  const auto load = job.start(steady_faults(100, 10ms));
  std::this_thread::sleep_for(7s);

  const auto rate = prometheus.query(fmt::format(
      R"(rate(container_perf_events_total{{id="{}",event="page-faults"}}[6s]))", job.id()));
  ASSERT_TRUE(rate) << prometheus.log();
  std::printf("rate(): %.1f faults a second, of 10000\n", *rate);
  EXPECT_NEAR(*rate, 10000, 200);
  EXPECT_EQ(prometheus.query("sum(resets(container_perf_events_total[1m]))"), 0);
}

}  // namespace
}  // namespace pmu::test
