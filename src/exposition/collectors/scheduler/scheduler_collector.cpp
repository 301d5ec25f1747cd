#include "exposition/collectors/scheduler/scheduler_collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "exposition/collectors/cgroup_labels.h"

namespace pmu {
namespace {

constexpr Family kWait{
    "pmu_cpu_wait_seconds_total", MetricType::kCounter,
    "Time that tasks of the cgroup and its descendants could have run and did not, by cause."};
constexpr Family kWaitCaused{
    "pmu_cpu_wait_caused_seconds_total", MetricType::kCounter,
    "Time that other workloads waited while the cgroup or its descendants held their CPU."};
constexpr Family kContention{
    "pmu_cpu_contention_seconds_total", MetricType::kCounter,
    "Time that the workload waited while the culprit held its CPU. Only the worst pairs."};
constexpr Family kWaitDuration{"pmu_cpu_wait_duration_seconds", MetricType::kHistogram,
                               "The workload's single waits for a CPU."};

constexpr auto kCulpritLabels = std::to_array<std::string_view>(
    {"container", "name", "namespace", "pod", "slurm_job_id", "unit"});

bool is_own_label(std::string_view label) {
  return label == "cause" || label == "le" || label.starts_with("culprit_");
}

bool has_own_label(const std::shared_ptr<const Identity>& identity) {
  return std::ranges::any_of(identity->labels,
                             [](const auto& pair) { return is_own_label(pair.first); });
}

double as_seconds(WideCount nanoseconds) {
  return static_cast<double>(nanoseconds) / 1e9;
}

void write_waits(SeriesSink& sink, const NamedTable& table, std::span<const Labels> rows) {
  std::vector<Labels> causes;
  causes.reserve(kWaitCauseNames.size());
  for (const std::string_view name : kWaitCauseNames) causes.push_back({{"cause", name}});
  sink.begin(kWait);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t cause = 0; cause < causes.size(); ++cause) {
      sink.take({causes[cause],
                 rows[row],
                 as_seconds(table.waits[row].by_cause[cause]),
                 {},
                 table.life_of(row, {}, {})});
    }
  }
  sink.begin(kWaitCaused);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    sink.take({{}, rows[row], as_seconds(table.waits[row].caused), {}, table.life_of(row, {}, {})});
  }
}

void write_pairs(SeriesSink& sink, const NamedTable& table, std::span<const Labels> rows) {
  sink.begin(kContention);
  for (const ContentionPair& pair : table.pairs) {
    Labels culprit{{"culprit_id", pair.culprit_path}};
    for (const std::string_view label : kCulpritLabels) {
      culprit.add(std::string{"culprit_"}.append(label), pair.culprit->value(label));
    }
    sink.take({culprit,
               rows[pair.victim_row],
               as_seconds(pair.nanoseconds),
               {},
               table.life_of(pair.victim_row, pair.born, pair.first_shown)});
  }
}

void write_histograms(SeriesSink& sink, const NamedTable& table, std::span<const Labels> rows) {
  std::vector<Labels> bounds;
  bounds.reserve(kWaitBounds.size() + 1);
  for (const auto bound : kWaitBounds)
    bounds.push_back({{"le", fmt::format("{}", as_seconds(bound))}});
  bounds.push_back({{"le", "+Inf"}});
  sink.begin(kWaitDuration);
  for (const auto& [row, histogram] : table.histograms) {
    const auto life = table.life_of(row, histogram.born, histogram.first_shown);
    WideCount count = 0;
    for (std::size_t bucket = 0; bucket < bounds.size(); ++bucket) {
      count += histogram.counts[bucket];
      sink.take({rows[row], bounds[bucket], count, "_bucket", life});
    }
    sink.take({rows[row], {}, as_seconds(histogram.nanoseconds), "_sum", life});
    sink.take({rows[row], {}, count, "_count", life});
  }
}

class SchedulerCollector final : public Collector {
 public:
  CollectorOutcome collect(ScrapeContext& scrape, SeriesSink& sink) override {
    const auto& snapshot = scrape.snapshot();
    if (!snapshot || !snapshot->core) return {.duration = scrape.elapsed()};
    const auto& [success, duration, table] = *snapshot->core;
    if (table.waits.empty()) return {success, duration};
    std::vector<Labels> thinned;
    if (std::ranges::any_of(table.identities, has_own_label)) {
      thinned = render_cgroup_labels(table, is_own_label);
    }
    const std::vector<Labels>& rows = thinned.empty() ? scrape.cgroup_labels() : thinned;
    write_waits(sink, table, rows);
    write_pairs(sink, table, rows);
    write_histograms(sink, table, rows);
    return {success, duration};
  }
};

}  // namespace

std::unique_ptr<Collector> make_scheduler_collector() {
  return std::make_unique<SchedulerCollector>();
}

}  // namespace pmu
