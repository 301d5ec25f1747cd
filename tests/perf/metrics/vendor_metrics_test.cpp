// The vendors' own tables, on sysfs trees written from the kernel's drivers.
#include <gmock/gmock.h>

#include "perf/metrics/models.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

ModelHost host_with_tables(const std::string& title, bool smt = true) {
  const Model model = model_titled(title);
  return {model, tables_in(model.tables), smt};
}

/// Without reading it as JSON, so that an entry which the reader overlooks shows.
std::size_t count_formulas_in(const std::string& directory) {
  std::size_t count = 0;
  for (const std::string& name : value_of(list_directory(directory))) {
    const std::string text = content_of(fmt::format("{}/{}", directory, name));
    for (std::size_t at = 0; (at = text.find("\"MetricExpr\"", at)) != std::string::npos; ++at)
      ++count;
  }
  return count;
}

class EachModel : public testing::TestWithParam<Model> {};

TEST_P(EachModel, HasMetricsThatParseAndResolveOrAreRefusedWithAReason) {
  SKIP_WITHOUT_TABLES(GetParam().tables);
  const ModelHost host = host_with_tables(GetParam().title);
  const MetricTable table = read_metric_table(host.paths.event_tables, host.catalog.cpuid);
  for (const MetricDefinition& metric : table.metrics) {
    EXPECT_EQ(message_of(parse_formula(metric.expr)), "no error") << metric.name;
  }

  const MetricPlan plan = host.plan(every_metric_of(table));
  ASSERT_EQ(plan.metrics.size(), every_metric_of(table).names.size());
  std::map<Scope, int> given;
  int refused = 0;
  for (const HostMetric& metric : plan.metrics) {
    if (!metric.problem) {
      ++given[metric.scope];
      continue;
    }
    ++refused;
    std::printf("%s\n", metric.problem->message().c_str());
    EXPECT_THAT(metric.problem->reason,
                testing::AnyOf(Reason::kNotSupported, Reason::kUnknownEvent, Reason::kNoPmu));
    EXPECT_FALSE(metric.problem->cause.empty() || metric.problem->remedy.empty()) << metric.name;
  }
  const std::string row =
      fmt::format("| {} | {} | {} | {} | {} |", GetParam().title, plan.metrics.size(),
                  given[Scope::kCore], given[Scope::kUncore], refused);
  EXPECT_NE(content_of(PMU_SOURCE_DIR "/docs/formulas.md").find(row), std::string::npos)
      << "docs/formulas.md lacks the row " << row;

  // All at once, every event is counted, and no group needs to be split.
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    Plan events = make_plan(host.catalog, scope, plan.groups);
    const std::size_t groups = events.groups.size();
    probe(events, {}, host.pmu_with(6), [](auto&&...) { return true; });
    EXPECT_LE(events.groups.size(), groups);
    for (const PlannedEvent& event : events.events) {
      EXPECT_FALSE(event.problem) << event.problem->message();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Vendors, EachModel, testing::ValuesIn(all_models()), [](const auto& test) {
  std::string name = test.param.title;
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return name;
});

TEST(VendorMetrics, AreAllRead) {
  SKIP_WITHOUT_TABLES("pmu-events");
  const std::string top = tables_in("pmu-events");
  EXPECT_EQ(read_metric_table(top, "GenuineIntel-6-97-2").metrics.size(),
            count_formulas_in(top + "/arch/x86/alderlake"));
  EXPECT_EQ(read_metric_table(top, "AuthenticAMD-25-11-1").metrics.size(),
            count_formulas_in(top + "/arch/x86/amdzen4"));
  EXPECT_EQ(count_formulas_in(top + "/arch/x86/graniterapids"), 0);
}

TEST(VendorMetrics, OfTheKernelAndOfIntelAgreeOnTopdownLevel2) {
  SKIP_WITHOUT_TABLES("pmu-events");
  SKIP_WITHOUT_TABLES("perfmon");
  const MetricSettings settings{.names = {"TopdownL1", "TopdownL2"}};
  const MetricPlan kernels = host_with_tables("Sapphire Rapids").plan(settings);
  const MetricPlan intels = host_with_tables("Sapphire Rapids, intel/perfmon").plan(settings);
  const std::map<std::string, double> counts{
      {"TOPDOWN.SLOTS", 1000},       {"topdown-retiring", 300},  {"topdown-bad-spec", 100},
      {"topdown-fe-bound", 200},     {"topdown-be-bound", 400},  {"topdown-heavy-ops", 50},
      {"topdown-br-mispredict", 70}, {"topdown-fetch-lat", 120}, {"topdown-mem-bound", 250},
      {"INT_MISC.UOP_DROPPING", 10}};
  const auto values_of = [&](const MetricPlan& plan, std::string_view prefix) {
    std::map<std::string, double> values;
    for (const HostMetric& metric : plan.metrics) {
      const auto value =
          evaluate(metric.formula, [&](const auto& name) { return counts.at(name); }, 1);
      EXPECT_EQ(metric.unit, "%");
      values[to_lower(metric.name.substr(prefix.size()))] = std::round(value.value() * 1e6) / 1e6;
    }
    return values;
  };
  const std::map<std::string, double> expected{
      {"frontend_bound", 19},  {"fetch_latency", 11},     {"fetch_bandwidth", 8},
      {"bad_speculation", 11}, {"branch_mispredicts", 7}, {"machine_clears", 4},
      {"backend_bound", 40},   {"memory_bound", 25},      {"core_bound", 15},
      {"retiring", 30},        {"heavy_operations", 5},   {"light_operations", 25}};
  EXPECT_EQ(values_of(kernels, "tma_"), expected);
  EXPECT_EQ(values_of(intels, ""), expected);
  EXPECT_EQ(kernels.groups.size(), 1);
}

TEST(VendorMetrics, OfNeoverseN2DependOnItsRevision) {
  SKIP_WITHOUT_TABLES("pmu-events");
  const auto frontend_bound_on = [](const std::string& cpuid) {
    const ModelHost host{{.family = "neoverse-n2", .cpuid = cpuid}, tables_in("pmu-events")};
    const std::map<std::string, double> counts{
        {"STALL_SLOT_FRONTEND", 300}, {"CPU_CYCLES", 100}, {"BR_MIS_PRED", 0}};
    return evaluate(
        host.plan({.names = {"frontend_bound"}}).metrics.at(0).formula,
        [&](const std::string& name) { return counts.at(name); }, 1);
  };
  EXPECT_EQ(frontend_bound_on("0x410fd492"), 40);
  EXPECT_EQ(frontend_bound_on("0x410fd493"), 60);
  EXPECT_EQ(frontend_bound_on("0x411fd490"), 60);
}

TEST(VendorMetrics, AreForOneSocket) {
  SKIP_WITHOUT_TABLES("pmu-events");
  const MetricPlan plan =
      host_with_tables("Sapphire Rapids").plan({.names = {"uncore_frequency", "C6_Pkg_Residency"}});
  const auto value_with = [&](std::size_t metric, double count) {
    EXPECT_EQ(plan.metrics.at(metric).scope, Scope::kUncore);
    return evaluate(
               plan.metrics.at(metric).formula, [&](const auto&) { return count; }, 10)
        .value();
  };
  // In 10 s, two caching agents at 2.5 GHz, and half of the ticks at 2.1 GHz.
  EXPECT_DOUBLE_EQ(value_with(0, 50e9), 2.5);
  EXPECT_DOUBLE_EQ(value_with(1, 10.5e9), 50);
}

TEST(VendorMetrics, ThatCannotBeAttributedSayWhy) {
  SKIP_WITHOUT_TABLES("pmu-events");
  const auto refusal = [](const std::string& title, const std::string& name, bool smt = true) {
    const auto problem = host_with_tables(title, smt).plan({.names = {name}}).metrics.at(0).problem;
    return problem ? problem->message() : "given";
  };
  EXPECT_THAT(refusal("Sapphire Rapids", "llc_data_read_mpi_demand_plus_prefetch"),
              HasSubstr("which only a whole socket has"));
  EXPECT_THAT(refusal("Ice Lake", "tma_info_pipeline_execute"),
              HasSubstr("both threads of a core"));
  EXPECT_EQ(refusal("Ice Lake", "tma_info_pipeline_execute", false), "given");
  EXPECT_THAT(refusal("Zen 4", "frontend_bound_latancy"),
              HasSubstr("did you mean frontend_bound_latency?"));
}

}  // namespace
}  // namespace pmu::test
