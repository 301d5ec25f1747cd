#include "perf/metrics/metric_table.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "base/os/cpu_identity.h"
#include "base/os/files.h"
#include "base/text.h"
#include "perf/events/table_file.h"
#include "perf/metrics/perfmon_metrics.h"

namespace pmu {
namespace {

/// A row of a `mapfile.csv`.
struct MetricSource {
  std::string cpuid;
  /// The directory of the map.
  std::string top;
  /// A file of Intel's, or a directory of the kernel's.
  std::string path;
  std::string pmu;
  std::string latencies;
};

void read_map(const std::string& top, std::vector<MetricSource>& sources) {
  const auto map = read_file(top + "/mapfile.csv", std::size_t{1} << 20);
  if (!map) return;
  std::map<std::string, std::string> latencies;
  const std::size_t first = sources.size();
  for (const std::string_view line : split(*map, '\n')) {
    const auto row = split(trim(line), ',');
    if (row.size() < 4) continue;
    MetricSource source{std::string{row[0]}, top,
                        fmt::format("{}{}{}", top, row[2].starts_with('/') ? "" : "/", row[2])};
    if (row.size() > 6 && !row[6].empty()) source.pmu = "cpu_" + to_lower(row[6]);
    if (row[3] == "retire latency") latencies[source.cpuid] = source.path;
    if (row[3] == (source.path.ends_with(".json") ? "metrics" : "core")) {
      sources.push_back(std::move(source));
    }
  }
  for (MetricSource& source : std::span{sources}.subspan(first)) {
    source.latencies = latencies[source.cpuid];
  }
}

std::vector<MetricSource> list_metric_sources(const std::string& directory) {
  std::vector<MetricSource> sources;
  for (const char* below : {"", "/x86", "/arm64", "/arch/x86", "/arch/arm64"}) {
    read_map(directory + below, sources);
  }
  return sources;
}

std::vector<TableRecord> records_in(const std::string& directory, std::string& problem) {
  std::vector<TableRecord> all;
  const auto names = list_directory(directory);
  if (!names) {
    problem = names.error().message();
    return all;
  }
  for (const std::string& name : *names) {
    if (!name.ends_with(".json")) continue;
    auto records = read_table_file(fmt::format("{}/{}", directory, name));
    if (records) {
      std::ranges::move(*records, std::back_inserter(all));
    } else {
      problem = records.error().message();
    }
  }
  return all;
}

bool is_unit_of_cores(const std::string& unit) {
  return unit.empty() || unit == "cpu" || unit.starts_with("cpu_");
}

MetricDefinition to_definition(TableRecord& record) {
  MetricDefinition metric{.name = record["MetricName"],
                          .expr = record["MetricExpr"],
                          .about = record["BriefDescription"]};
  for (const std::string_view group : split(record["MetricGroup"], ';')) {
    if (!trim(group).empty()) metric.groups.emplace_back(trim(group));
  }
  if (record["Unit"].starts_with("cpu_")) metric.pmu = record["Unit"];
  // `100%`, `6.1e-5MiB`
  const std::string_view scale = record["ScaleUnit"];
  metric.unit = trim({std::from_chars(scale.begin(), scale.end(), metric.scale).ptr, scale.end()});
  return metric;
}

MetricTable read_kernel_metrics(const MetricSource& source) {
  MetricTable table;
  // An Arm CPU's entries refer to those beside the map.
  std::map<std::string, TableRecord> standard;
  for (TableRecord& record : records_in(source.top, table.problem)) {
    standard.emplace(to_lower(record["EventName"] + record["MetricName"]), record);
  }
  for (TableRecord& record : records_in(source.path, table.problem)) {
    const auto base = standard.find(to_lower(record["ArchStdEvent"]));
    if (base != standard.end()) record.insert(base->second.begin(), base->second.end());
    if (!record["MetricName"].empty() && !record["MetricExpr"].empty()) {
      table.metrics.push_back(to_definition(record));
    } else if (!record["EventName"].empty()) {
      table.is_uncore.emplace(to_lower(record["EventName"]), !is_unit_of_cores(record["Unit"]));
    }
  }
  return table;
}

MetricTable read_source(const MetricSource& source) {
  if (!source.path.ends_with(".json")) return read_kernel_metrics(source);
  auto metrics = read_perfmon_metrics(source.path, source.latencies);
  if (!metrics) return {.problem = metrics.error().message()};
  for (MetricDefinition& metric : *metrics) metric.pmu = source.pmu;
  return {.metrics = *std::move(metrics)};
}

}  // namespace

std::optional<bool> is_uncore_in_table(const std::map<std::string, bool>& is_uncore,
                                       std::string_view event) {
  const std::string name = to_lower(event);
  if (const auto listed = is_uncore.find(name); listed != is_uncore.end()) return listed->second;
  if (name.starts_with("unc_")) return true;
  return name.find('.') == std::string::npos ? std::nullopt : std::optional{false};
}

bool is_time_stamp_counter(std::string_view name) {
  return name == "TSC";
}

MetricTable read_metric_table(const std::string& directory, const std::string& cpuid) {
  if (directory.empty()) return {};
  MetricTable table;
  for (const MetricSource& source : list_metric_sources(directory)) {
    if (!cpuid_matches(source.cpuid, cpuid)) continue;
    table = read_source(source);
    break;
  }
  if (table.metrics.empty() && table.problem.empty()) {
    table.problem = fmt::format("{} has no metrics for {}", directory, cpuid);
  }
  return table;
}

std::vector<MetricTable> read_all_metric_tables(const std::string& directory) {
  std::vector<MetricTable> tables;
  if (directory.empty()) return tables;
  std::set<std::string> read;
  for (const MetricSource& source : list_metric_sources(directory)) {
    // A copy of the tables often has only the models that its owner runs.
    if (!path_exists(source.path) || !read.insert(source.path).second) continue;
    MetricTable table = read_source(source);
    if (!table.metrics.empty() || !table.problem.empty()) tables.push_back(std::move(table));
  }
  return tables;
}

}  // namespace pmu
