#include "perf/metrics/perfmon_metrics.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"
#include "perf/expression/formula.h"
#include "perf/expression/tokens.h"

namespace pmu {
namespace {

using PerfmonJson = nlohmann::json;
using Spelling = std::pair<std::string_view, std::string_view>;

constexpr auto kPerfmonEvents = std::to_array<Spelling>({
    {"PERF_METRICS.RETIRING", "topdown-retiring"},
    {"PERF_METRICS.BAD_SPECULATION", "topdown-bad-spec"},
    {"PERF_METRICS.FRONTEND_BOUND", "topdown-fe-bound"},
    {"PERF_METRICS.BACKEND_BOUND", "topdown-be-bound"},
    {"PERF_METRICS.HEAVY_OPERATIONS", "topdown-heavy-ops"},
    {"PERF_METRICS.BRANCH_MISPREDICTS", "topdown-br-mispredict"},
    {"PERF_METRICS.FETCH_LATENCY", "topdown-fetch-lat"},
    {"PERF_METRICS.MEMORY_BOUND", "topdown-mem-bound"},
});

constexpr auto kPerfmonConstants = std::to_array<Spelling>({
    {"HYPERTHREADING_ON", "#smt_on"},
    {"THREADS_PER_CORE", "(#num_cpus_online / #num_cores)"},
    {"SOCKET_COUNT", "#num_packages"},
    {"SYSTEM_TSC_FREQ", "#system_tsc_freq"},
    {"DURATIONTIMEINSECONDS", "duration_time"},
    {"DURATIONTIMEINMILLISECONDS", "(duration_time * 1000)"},
    {"system.sockets[0].cpus.count * system.socket_count", "#num_cpus_online"},
});

/// The start of a suffix that goes on with a number, and perf's term for it.
constexpr auto kPerfmonTerms = std::to_array<Spelling>({
    {"c", "cmask"},
    {"e", "edge"},
    {"i", "inv"},
    {"u", "umask"},
    {"eq", "eq"},
    {"ocr_msr_val=", "offcore_rsp"},
});

std::string_view respelled(std::span<const Spelling> table, std::string_view name) {
  const auto row = std::ranges::find(table, name, &Spelling::first);
  return row == table.end() ? name : row->second;
}

/// `c1` gives `cmask=1`. A suffix that is not known stays, for the resolver to refuse.
std::string term_of_suffix(const std::string& suffix, bool is_uncore) {
  if (suffix == "percore") return "percore=1";
  for (const auto& [start, term] : kPerfmonTerms) {
    if (suffix.starts_with(start) && parse_integer(suffix.substr(start.size()))) {
      return fmt::format("{}={}", is_uncore && start == "c" ? "thresh" : term,
                         suffix.substr(start.size()));
    }
  }
  return suffix;
}

std::string mean_of_units(const std::string& event) {
  return fmt::format("({0} / source_count({0}))", event);
}

/// `EVENT:c1:SUP` as an operand of perf's grammar.
std::string operand_of_event(const std::string& written, const PerfmonJson& latencies) {
  const auto parts = split(written, ':');
  const std::string name{respelled(kPerfmonEvents, parts[0])};
  const bool is_uncore = name.starts_with("UNC_");
  std::vector<std::string> terms;
  std::string modifiers;
  bool one_unit = false;
  for (const std::string_view part : std::span{parts}.subspan(1)) {
    const std::string suffix = to_lower(part);
    if (suffix == "retire_latency") {
      if (latencies.contains(name))
        return fmt::to_string(latencies.at(name).at("MEAN").get<double>());
      modifiers += 'R';
    } else if (suffix == "sup" || suffix == "user") {
      modifiers += suffix == "sup" ? 'k' : 'u';
    } else if (suffix == "one_unit") {
      one_unit = true;
    } else if (suffix != "perf_metrics") {
      terms.push_back(term_of_suffix(suffix, is_uncore));
    }
  }
  std::string event = modifiers.empty() ? name : name + ":" + modifiers;
  if (!terms.empty()) {
    event = fmt::format("{}{}/{}", is_uncore ? name + "/" : "cpu/" + name + ",",
                        fmt::join(terms, ","), modifiers);
  }
  return one_unit ? mean_of_units(escape_formula_name(event)) : escape_formula_name(event);
}

std::string operand_of_constant(const std::string& name, const PerfmonJson& metric) {
  // The topdown formulas mean the ticks of the interval by it.
  if (name == "SYSTEM_TSC_FREQ" && metric.value("Category", "") == "TMA") return "TSC";
  if (name == "CHAS_PER_SOCKET") {
    const std::string event = metric.at("Events").at(0).at("Name");
    return fmt::format("source_count({})", escape_formula_name(split(event, ':')[0]));
  }
  const std::string_view known = respelled(kPerfmonConstants, name);
  return known != name || parse_real(name) ? std::string{known} : "#" + escape_formula_name(name);
}

std::string rewrite_formula(const PerfmonJson& metric, const PerfmonJson& latencies) {
  std::map<std::string, std::string> operands;
  for (const PerfmonJson& event : metric.at("Events")) {
    operands[event.at("Alias")] = operand_of_event(event.at("Name"), latencies);
  }
  for (const PerfmonJson& constant : metric.value("Constants", PerfmonJson::array())) {
    operands[constant.at("Alias")] = operand_of_constant(constant.at("Name"), metric);
  }
  constexpr std::string_view kFirstUnit = "[0]";
  const std::string formula = metric.at("Formula");
  std::string text;
  for (FormulaToken token = next_formula_token(formula, 0); token.kind != FormulaToken::Kind::kEnd;
       token = next_formula_token(formula, token.end)) {
    std::string piece = formula.substr(token.begin, token.end - token.begin);
    if (token.kind == FormulaToken::Kind::kName) {
      piece = operands.contains(piece) ? operands[piece] : operand_of_constant(piece, metric);
    }
    if (formula.compare(token.end, kFirstUnit.size(), kFirstUnit) == 0) {
      piece = mean_of_units(piece);
      token.end += kFirstUnit.size();
    }
    text.append(piece == "#NA" ? "NaN" : piece).append(" ");
  }
  return text;
}

MetricDefinition to_perfmon_definition(const PerfmonJson& entry, const PerfmonJson& latencies) {
  MetricDefinition metric{.name = entry.at("MetricName"),
                          .expr = rewrite_formula(entry, latencies),
                          .about = entry.value("BriefDescription", ""),
                          .unit = entry.value("UnitOfMeasure", "")};
  if (metric.unit == "percent") metric.unit = "%";
  const std::string groups = entry.value("MetricGroup", "");
  for (const std::string_view group : split(groups, ';')) {
    if (!group.empty()) metric.groups.emplace_back(group);
  }
  if (entry.value("Category", "") != "TMA") return metric;
  metric.other_name = "tma_" + to_lower(metric.name);
  if (!metric.name.starts_with("Info_") && !metric.name.starts_with("Bottleneck_")) {
    metric.groups.push_back(fmt::format("TopdownL{}", entry.value("Level", 1)));
  }
  return metric;
}

Result<PerfmonJson> read_perfmon_file(const std::string& path) {
  const auto text = read_file(path, std::size_t{64} << 20);
  PMU_TRY(text);
  return PerfmonJson::parse(*text);
}

}  // namespace

Result<std::vector<MetricDefinition>> read_perfmon_metrics(const std::string& path,
                                                           const std::string& latencies) {
  try {
    const auto document = read_perfmon_file(path);
    PMU_TRY(document);
    const auto measured = read_perfmon_file(latencies);
    const PerfmonJson none;
    std::vector<MetricDefinition> metrics;
    for (const PerfmonJson& entry : document->at("Metrics")) {
      metrics.push_back(to_perfmon_definition(entry, measured ? measured->at("Data") : none));
    }
    return metrics;
  } catch (const PerfmonJson::exception& error) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = "cannot read the metrics of " + path,
                 .cause = to_valid_utf8(error.what())};
  }
}

}  // namespace pmu
