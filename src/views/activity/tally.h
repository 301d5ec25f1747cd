#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/clock.h"
#include "base/result.h"
#include "base/wide_count.h"
#include "exposition/series/series_sink.h"
#include "perf/expression/named_formula.h"

namespace pmu {

struct CgroupTally {
  std::string name;
  /// The label `cgroup_kind`.
  std::string kind;
  /// By position in `Tally::events`, and summed over CPUs. It may be shorter.
  std::vector<std::optional<WideCount>> totals;
  /// The lowest of its scaling ratios.
  double measured = 1;
  /// Seconds of waiting for a CPU, by cause.
  std::map<std::string, double> waited;
};

struct PairIds {
  std::string victim;
  std::string culprit;

  auto operator<=>(const PairIds&) const = default;
};

struct PairTally {
  std::string culprit_name;
  /// In seconds.
  double waited = 0;
};

/// What one scrape says of core events, of waits and of `kUsages`.
struct Tally {
  Instant time;
  /// Differs after a restart, when totals begin again.
  std::optional<double> process_start;
  std::vector<std::string> events;
  /// The config's metrics of cgroups, by name.
  std::vector<NamedFormula> metrics;
  /// The events that are not counted, by reason.
  std::map<std::string, std::set<std::string>> uncounted;
  /// By id.
  std::map<std::string, CgroupTally> cgroups;
  bool has_waits = false;
  std::map<PairIds, PairTally> contention;
};

/// Hands over one scrape, of this process or of another.
using ScrapeSource = std::function<Result<>(SeriesSink&)>;

Result<Tally> take_tally(const ScrapeSource& source);

/// `cycles, instructions (no_pmu)`; empty if all are counted.
std::string describe_uncounted(const Tally& tally);

}  // namespace pmu
