#include "dashboards/history.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <stdexcept>

#include "support/exporter.h"

namespace pmu::test {
namespace {

/// The Unix time at which a history starts: that of a two-hour block, so that it needs only one.
constexpr int kStart = 1'699'999'200;

std::string url_encoded(const std::string& text) {
  std::string encoded;
  for (const unsigned char byte : text) encoded += fmt::format("%{:02x}", byte);
  return encoded;
}

nlohmann::json ask(int port, const std::string& request, const std::string& query) {
  const Reply reply = http_get(port, "/api/v1/" + request + "=" + url_encoded(query));
  if (reply.status != 200) throw std::runtime_error{query + "\n" + reply.body};
  return nlohmann::json::parse(reply.body).at("data");
}

double value_of(const nlohmann::json& point) {
  return std::stod(point.at(1).get<std::string>());
}

}  // namespace

void History::add(const Series& series, int second) {
  std::string labels;
  for (const auto& [name, value] : series.labels) {
    labels += fmt::format("{}{}={}", labels.empty() ? "" : ",", name, nlohmann::json(value).dump());
  }
  samples_[series.name + "{" + labels + "}"][second] = series.value;
  end_ = std::max(end_, second);
}

void History::add(const Scrape& scrape, const LabelMap& target, int second) {
  add({.name = "up", .labels = target, .value = 1}, second);
  for (Series series : scrape.all()) {
    series.labels.insert(target.begin(), target.end());
    add(series, second);
  }
}

std::string History::open_metrics() const {
  std::string text;
  for (const auto& [series, samples] : samples_) {
    for (const auto& [second, value] : samples) {
      text += fmt::format("{} {} {}\n", series, value, kStart + second);
    }
  }
  return text + "# EOF\n";
}

BackfilledPrometheus::BackfilledPrometheus(const History& history) : end_(kStart + history.end()) {
  const Outcome backfill =
      run({"promtool", "tsdb", "create-blocks-from", "openmetrics",
           files_.write("history", history.open_metrics()), files_.path("data")});
  if (backfill.status != 0) throw std::runtime_error{"promtool failed: " + backfill.err};

  program_.emplace(Arguments{"prometheus", "--web.listen-address=127.0.0.1:0",
                             "--storage.tsdb.path=" + files_.path("data"),
                             "--config.file=" + files_.write("prometheus.yml", "{}")});
  const auto ready = [this] {
    // It logs the address that it was given, and later the one that it got.
    const std::string log = program_->err();
    port_ = port_in_log(log.substr(std::min(log.find("Listening on"), log.size())));
    return port_ != 0 && http_get(port_, "/-/ready").status == 200;
  };
  if (!eventually(ready, std::chrono::seconds{90})) throw std::runtime_error{program_->err()};
}

std::vector<Series> BackfilledPrometheus::instant(const std::string& query) const {
  const auto data = ask(port_, fmt::format("query?time={}&query", end_), query);
  std::vector<Series> rows;
  for (const auto& row : data.at("result")) {
    rows.push_back({"", row.at("metric").get<LabelMap>(), value_of(row.at("value"))});
  }
  return rows;
}

std::vector<Series> BackfilledPrometheus::range(const std::string& query) const {
  const auto data =
      ask(port_, fmt::format("query_range?start={}&end={}&step=60&query", kStart, end_), query);
  const auto finite = [](const nlohmann::json& point) { return std::isfinite(value_of(point)); };
  std::vector<Series> lines;
  for (const auto& line : data.at("result")) {
    const auto& points = line.at("values");
    const bool sound =
        points.back().at(0) == end_ && std::all_of(points.begin(), points.end(), finite);
    lines.push_back({"", line.at("metric").get<LabelMap>(), sound ? value_of(points.back()) : NAN});
  }
  return lines;
}

std::vector<std::string> BackfilledPrometheus::label_values(const std::string& selector,
                                                            const std::string& label) const {
  return ask(port_, fmt::format("label/{}/values?match[]", label), selector);
}

}  // namespace pmu::test
