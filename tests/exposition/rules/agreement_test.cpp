// The engine against the generated rules, which a real Prometheus evaluates for a mixed fleet.
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "exposition/rules/metric_series.h"
#include "exposition/rules/recording_rules.h"
#include "exposition/rules/rule_server.h"
#include "exposition/series/text_writer.h"
#include "perf/expression/built_in.h"
#include "perf/expression/random_formula.h"
#include "perf/metrics/fleet.h"
#include "perf/metrics/models.h"
#include "system/long_form.h"

namespace pmu::test {
namespace {

/// The chances that an event of a cgroup or a socket is 0, and that it is missing.
struct Workload {
  double zero = 0;
  double missing = 0;
};
constexpr auto kWorkloads =
    std::to_array<Workload>({{0, 0}, {0.3, 0}, {1, 0}, {0, 0.1}, {0.2, 0.05}});

class Fleet {
 public:
  /// Gives the node seeded rates, and notes what the engine makes of them.
  void add_node(const std::string& node, const MetricPlan& plan) {
    const LabelMap target{{"job", "pmu"}, {"instance", node}};
    add_exporters_series(target, plan);
    for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
      for (std::size_t place = 0; place < kWorkloads.size(); ++place) {
        LabelMap labels = target;
        labels[scope == Scope::kCore ? "id" : "socket"] = std::to_string(place);
        add_workload(plan, scope, labels, kWorkloads.at(place));
      }
    }
  }

  void expect_agreement(const std::string& rules) {
    std::map<LabelMap, double> recorded;
    for (const Series& series : evaluate_rules(rules, inputs_)) {
      EXPECT_EQ(series.name.starts_with("socket:"), series.labels.contains("socket"));
      recorded[series.labels] = series.value;
    }
    std::size_t absent = 0;
    std::size_t zeros = 0;
    double worst = 0;
    for (const auto& [labels, value] : expected_) {
      const auto series = recorded.extract(labels);
      ASSERT_EQ(!series.empty(), value.has_value()) << testing::PrintToString(labels);
      absent += value ? 0 : 1;
      zeros += value == 0 ? 1 : 0;
      if (!value) continue;
      // A difference of equal shares may be 0 for one and a rounding error for the other.
      const double error = std::abs(series.mapped() - *value) / std::max(std::abs(*value), 1e-6);
      ASSERT_LT(error, 5e-7) << testing::PrintToString(labels) << *value << " " << series.mapped();
      worst = std::max(worst, error);
    }
    EXPECT_THAT(recorded, testing::IsEmpty()) << "these nodes do not give these metrics";
    EXPECT_GT(std::min({absent, zeros, expected_.size() - absent - zeros}), expected_.size() / 50);
    std::printf(
        "%zu cases: %zu without a value, %zu zeros; worst relative error %.2g; %zu KB of rules\n",
        expected_.size(), absent, zeros, worst, rules.size() / 1000);
  }

 private:
  void add_exporters_series(const LabelMap& target, const MetricPlan& plan) {
    OwnMetrics own;
    describe_formulas(own, plan);
    std::string text;
    TextWriter writer{[&](std::string_view piece) { text += piece; }};
    own.write(writer);
    writer.flush();
    const Scrape scrape{text};
    for (Series series : scrape.all()) {
      if (series.labels.contains("expr")) continue;
      series.labels.insert(target.begin(), target.end());
      inputs_.push_back(std::move(series));
    }
  }

  void add_workload(const MetricPlan& plan, Scope scope, const LabelMap& labels,
                    Workload workload) {
    std::map<std::string, std::optional<double>> rates;
    for (const HostMetric& metric : plan.metrics) {
      if (metric.problem || metric.scope != scope) continue;
      bool lacks_an_input = false;
      for (const std::string& event : metric.formula.events()) {
        if (!rates.contains(event)) rates[event] = add_event(scope, labels, event, workload);
        lacks_an_input |= !rates[event];
      }
      LabelMap key = labels;
      key["metric"] = metric.name;
      const auto value = expected_[key] =
          evaluate(metric.formula, [&](const std::string& event) { return rates.at(event); }, 1);
      const bool chooses =
          std::ranges::count(metric.formula.steps, Op::kChoose, &FormulaStep::op) > 0;
      EXPECT_FALSE(lacks_an_input && !chooses && value) << metric.name;
    }
  }

  /// In two series that the rules must add up: of two CPUs, or of two PMUs.
  std::optional<double> add_event(Scope scope, LabelMap labels, const std::string& event,
                                  Workload workload) {
    const double chance = share_(random_);
    if (chance < workload.missing) return std::nullopt;
    const double rate = 1 - chance <= workload.zero ? 0 : std::pow(10, 3 + (6 * share_(random_)));
    labels["event"] = event;
    labels.emplace("id", "/");
    for (const char* half : {"0", "1"}) {
      labels[scope == Scope::kCore ? "cpu" : "pmu"] = half;
      inputs_.push_back({scope == Scope::kCore ? "container_perf_events_total"
                                               : "container_perf_uncore_events_total",
                         labels, rate / 2});
    }
    return rate;
  }

  std::mt19937 random_{1};
  std::uniform_real_distribution<double> share_;
  std::vector<Series> inputs_;
  std::map<LabelMap, std::optional<double>> expected_;
};

/// A host that has none of the fleet's PMUs, as an operator's laptop.
std::string rules_for(const MetricSettings& settings, std::vector<MetricTable> tables) {
  return recording_rules(metrics_for_fleet(settings, std::move(tables), Catalog{}, {}).metrics);
}

std::size_t count_given(const MetricPlan& plan) {
  return std::ranges::count_if(plan.metrics, [](const HostMetric& one) { return !one.problem; });
}

class EachLayout : public testing::TestWithParam<std::string> {};

// It takes a seeded quarter of the metrics. The long form takes all, and adds a second node of each
// model, without SMT and with persistent memory.
TEST_P(EachLayout, HasRulesThatAgreeWithTheEngine) {
  SKIP_WITHOUT_TABLES(GetParam());
  const std::string directory = tables_in(GetParam());
  std::vector<MetricTable> tables;
  std::set<std::string> names;
  Fleet fleet;
  std::size_t given = 0;
  for (const Model& model : all_models()) {
    if (model.tables != GetParam()) continue;
    const ModelHost host{model, directory};
    MetricSettings settings =
        every_metric_of(tables.emplace_back(read_metric_table(directory, host.catalog.cpuid)));
    std::erase_if(settings.names,
                  [](const std::string& name) { return !long_form() && digest_of(name) >= "4"; });
    names.insert(settings.names.begin(), settings.names.end());
    const MetricPlan plan = host.plan(settings);
    given += count_given(plan);
    fleet.add_node(model.title, plan);
    if (!long_form()) continue;
    const ModelHost other{model, directory, false};
    other.files.write("firmware/acpi/tables/NFIT", "");
    fleet.add_node(model.title + " without SMT", other.plan(settings));
  }
  std::printf("%zu metrics resolve on %zu models\n", given, tables.size());
  fleet.expect_agreement(rules_for({.names = {names.begin(), names.end()}}, std::move(tables)));
}

INSTANTIATE_TEST_SUITE_P(Vendors, EachLayout, testing::Values("pmu-events", "perfmon"),
                         [](const auto& test) { return test.index == 0 ? "kernel" : "intel"; });

TEST(Rules, AgreeWithTheEngineOnEveryOperatorAndBuiltInMetric) {
  MetricSettings settings;
  for (const BuiltInMetric& metric : kBuiltInMetrics) settings.names.emplace_back(metric.name);
  std::mt19937 random{1};
  const std::vector<std::string> operands{
      "r1", "r2", "r3", "r4", R"(cpu@event\=5\,cmask\=1@u)", "#smt_on", "#num_cores"};
  for (int i = 0; i < 200; ++i) {
    settings.custom.push_back(
        {fmt::format("m{}", i), random_formula(random, operands, 1 + (i % 4))});
  }
  settings.custom.push_back({"joules", R"(power@energy\-pkg@ / #num_cpus_online)"});
  Fleet fleet;
  fleet.add_node("intel", ModelHost{model_titled("Sapphire Rapids"), ""}.plan(settings));
  fleet.add_node("amd", ModelHost{model_titled("Zen 4"), "", false}.plan(settings));
  fleet.expect_agreement(rules_for(settings, {MetricTable{}}));
}

TEST(Rules, GiveNoValueForASocketWhileOneOfItsPmusFails) {
  const auto series = [](const std::string& node, double up) {
    const LabelMap labels{{"instance", node}, {"event", "imc/reads/"}};
    std::vector<Series> all{{"container_perf_uncore_events_total", labels, 5},
                            {"pmu_exporter_event_up", labels, up}};
    all[1].labels["scope"] = "uncore";
    return all;
  };
  std::vector<Series> inputs = series("whole", 1);
  std::ranges::copy(series("partial", 0), std::back_inserter(inputs));
  const auto recorded = evaluate_rules(
      rules_for({.custom = {{"bytes", "64 * imc@reads@"}}}, {MetricTable{}}), inputs);
  ASSERT_EQ(recorded.size(), 1);
  EXPECT_EQ(recorded[0].labels, (LabelMap{{"instance", "whole"}, {"metric", "bytes"}}));
  EXPECT_NEAR(recorded[0].value, 320, 1e-9);
}

TEST(Rules, GrowNoFasterThanTheFormula) {
  std::string expr = "r1";
  for (int i = 0; i < 200; ++i) expr = fmt::format("min({}, r2 + {})", expr, i);
  EXPECT_LT(rules_for({.custom = {{"nested", expr}}}, {MetricTable{}}).size(), 200'000);
}

}  // namespace
}  // namespace pmu::test
