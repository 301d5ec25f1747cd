#include "exposition/rules/rule_server.h"

#include <fmt/ranges.h>

#include <ctime>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/exporter.h"

namespace pmu::test {
namespace {

/// With samples this far apart, rate() over five minutes is exact for as long after the last one.
constexpr int kSampleSeconds = 140;

std::string backfill_text(const std::vector<Series>& inputs, std::time_t end) {
  std::string text;
  for (const Series& series : inputs) {
    std::vector<std::string> labels;
    for (const auto& [name, value] : series.labels) {
      labels.push_back(fmt::format("{}={}", name, nlohmann::json(value).dump()));
    }
    const bool counts = series.name.ends_with("_total");
    for (int age = counts ? 2 * kSampleSeconds : 0; age >= 0; age -= kSampleSeconds) {
      text += fmt::format("{}{{{}}} {} {}\n", series.name, fmt::join(labels, ","),
                          series.value * (counts ? 1024 - age : 1), end - age);
    }
  }
  return text + "# EOF\n";
}

nlohmann::json results_of(const Program& server, const std::string& parameters) {
  const std::string log = server.err();
  const std::size_t listening = log.find("Listening on");
  if (listening == std::string::npos) return {};
  const Reply reply = http_get(port_in_log(log.substr(listening)), "/api/v1/query?" + parameters);
  return reply.status == 200 ? nlohmann::json::parse(reply.body)["data"]["result"] : nullptr;
}

}  // namespace

std::vector<Series> evaluate_rules(const std::string& rules, const std::vector<Series>& inputs) {
  const TempTree files{
      {"rules.yaml", rules + "      - {record: finished, expr: vector(1)}\n"},
      {"prometheus.yml", "{global: {evaluation_interval: 1s}, rule_files: [rules.yaml]}"}};
  const std::time_t end = std::time(nullptr) - 1;
  const Outcome filled =
      run({"promtool", "tsdb", "create-blocks-from", "openmetrics",
           files.write("inputs", backfill_text(inputs, end)), files.path("data")});
  if (filled.status != 0) throw std::runtime_error{filled.err};

  Program server{{"prometheus", "--config.file=" + files.path("prometheus.yml"),
                  "--storage.tsdb.path=" + files.path("data"), "--web.listen-address=127.0.0.1:0"}};
  nlohmann::json finished;
  const auto is_over = [&] {
    finished = results_of(server, "query=finished%5B1h%5D");
    return !finished.empty() || !server.child().running();
  };
  if (!eventually(is_over, std::chrono::minutes{10}) || finished.empty() ||
      server.err().find("level=warn") != std::string::npos) {
    throw std::runtime_error{server.err().substr(0, 10'000)};
  }
  const double first_time = finished[0]["values"][0][0];
  if (first_time > static_cast<double>(end + kSampleSeconds))
    throw std::runtime_error{"Prometheus started too late for the samples"};

  std::vector<Series> recorded;
  for (const std::string name : {"cgroup:pmu_metric:rate5m", "socket:pmu_metric:rate5m"}) {
    for (const auto& row :
         results_of(server, fmt::format("time={:.3f}&query={}", first_time, name))) {
      LabelMap labels = row["metric"];
      labels.erase("__name__");
      recorded.push_back({name, labels, std::stod(row["value"][1].get<std::string>())});
    }
  }
  return recorded;
}

}  // namespace pmu::test
