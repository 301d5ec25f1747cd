#include "views/activity/tally.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/display/text.h"
#include "base/numbers.h"
#include "views/activity/usages.h"
#include "views/naming/display_name.h"

namespace pmu {
namespace {

class TallySink final : public SeriesSink {
 public:
  void begin(const Family& family) override {
    // The counters were read just before the first family, however long the request had to wait.
    if (tally_.time == Instant{}) tally_.time = Clock::now();
    family_ = family.name;
  }

  void take(const SeriesSample& sample) override {
    if (family_ == "container_perf_events_total") {
      take_total(sample, sample.label("event"));
    } else if (family_ == "container_perf_events_scaling_ratio" && sample.number() < 1) {
      double& measured = cgroup_of(sample).measured;
      measured = std::min(measured, sample.number());
    } else if (family_ == "pmu_cpu_wait_seconds_total") {
      tally_.has_waits = true;
      cgroup_of(sample).waited[sample.label("cause")] = sample.number();
    } else if (family_ == "pmu_cpu_contention_seconds_total") {
      take_pair(sample);
    } else if (family_ == "pmu_exporter_event_up") {
      take_event_status(sample);
    } else if (family_ == "pmu_exporter_metric_info") {
      metrics_[sample.label("metric")].unit = sample.label("unit");
    } else if (family_ == "pmu_exporter_metric_expr_info") {
      metrics_[sample.label("metric")].parts[parse_unsigned(sample.label("part")).value_or(0)] =
          sample.label("expr");
    } else if (family_ == "process_start_time_seconds") {
      tally_.process_start = sample.number();
    } else if (family_ == "pmu_exporter_build_info") {
      is_ours_ = true;
    } else {
      take_usage(sample);
    }
  }

  Result<Tally> finish() {
    forget_partial_sums();
    parse_metrics();
    if (is_ours_) return std::move(tally_);
    return Error{.reason = Reason::kInvalidInput,
                 .what = "the reply has no pmu_exporter_build_info",
                 .remedy = "give the URL at which a pmu-exporter serves its metrics"};
  }

 private:
  struct MetricText {
    std::string unit;
    std::map<std::uint64_t, std::string> parts;
  };

  void parse_metrics() {
    for (const auto& [name, metric] : metrics_) {
      std::string expr;
      for (const auto& [number, part] : metric.parts) expr += part;
      // A metric of sockets has none.
      if (auto formula = parse_formula(expr))
        tally_.metrics.push_back({name, metric.unit, *std::move(formula)});
    }
  }

  void take_total(const SeriesSample& sample, const std::string& name) {
    const WideCount* count = std::get_if<WideCount>(&sample.value);
    if (count == nullptr) return;
    const std::size_t event = position_of(name);
    auto& totals = cgroup_of(sample).totals;
    if (totals.size() <= event) totals.resize(tally_.events.size());
    totals[event] = totals[event].value_or(0) + *count;
  }

  void take_usage(const SeriesSample& sample) {
    for (const Usage& usage : kUsages) {
      if (usage.family != family_ || sample.label(usage.label) != usage.value) continue;
      const std::string id = sample.label("id");
      if (id.empty() || !std::holds_alternative<WideCount>(sample.value)) continue;
      take_total(sample, std::string{usage.key});
      if (!usage.is_per_cache) continue;
      ++caches_summed_[{id, position_of(std::string{usage.key})}];
      caches_.insert(sample.label("node_id"));
    }
  }

  void forget_partial_sums() {
    for (const auto& [place, count] : caches_summed_) {
      if (count < caches_.size()) tally_.cgroups.at(place.first).totals.at(place.second).reset();
    }
  }

  void take_pair(const SeriesSample& sample) {
    const auto label = [&](std::string_view name) { return sample.label(name); };
    tally_.contention[{.victim = label("id"), .culprit = label("culprit_id")}] = {
        .culprit_name = culprit_display_name(label), .waited = sample.number()};
  }

  void take_event_status(const SeriesSample& sample) {
    const std::string scope = sample.label("scope");
    // Most sites have no counter sets, and `top` shows none.
    if (scope == "uncore" || sample.label("event") == "counter-sets") return;
    if (sample.number() == 0) {
      tally_.uncounted[sample.label("reason")].insert(sample.label("event"));
    } else if (scope == "core") {
      position_of(sample.label("event"));
    } else if (scope == "scheduler") {
      tally_.has_waits = true;
    }
  }

  CgroupTally& cgroup_of(const SeriesSample& sample) {
    const auto [entry, is_new] = tally_.cgroups.try_emplace(sample.label("id"));
    if (is_new) {
      const auto label = [&](std::string_view name) { return sample.label(name); };
      entry->second = {.name = display_name(entry->first, label), .kind = label("cgroup_kind")};
    }
    return entry->second;
  }

  std::size_t position_of(const std::string& event) {
    const std::size_t position = std::ranges::find(tally_.events, event) - tally_.events.begin();
    if (position == tally_.events.size()) tally_.events.push_back(event);
    return position;
  }

  Tally tally_;
  std::string family_;
  std::map<std::string, MetricText> metrics_;
  std::set<std::string> caches_;
  /// By id and event.
  std::map<std::pair<std::string, std::size_t>, std::size_t> caches_summed_;
  bool is_ours_ = false;
};

}  // namespace

Result<Tally> take_tally(const ScrapeSource& source) {
  TallySink sink;
  PMU_TRY(source(sink));
  return sink.finish();
}

std::string describe_uncounted(const Tally& tally) {
  std::vector<std::string> parts;
  parts.reserve(tally.uncounted.size());
  for (const auto& [reason, events] : tally.uncounted) {
    parts.push_back(fmt::format("{} ({})", fmt::join(events, ", "), reason));
  }
  return for_terminal(fmt::format("{}", fmt::join(parts, "; ")));
}

}  // namespace pmu
