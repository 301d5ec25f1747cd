#include "views/formulas/figures.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "base/display/text.h"
#include "base/text.h"
#include "perf/events/units.h"

namespace pmu {
namespace {

struct Formula {
  std::string_view key;
  std::string_view title;
  Figure::Kind kind;
  /// Spellings of one event, separated by spaces.
  std::string_view numerator;
  std::string_view denominator;
  double factor = 1;
};

constexpr auto kNumber = Figure::Kind::kNumber;
constexpr auto kShare = Figure::Kind::kShare;
constexpr std::string_view kCycles = "cycles cpu-cycles";

constexpr auto kFormulas = std::to_array<Formula>({
    {"cpus", "CPUS", kNumber, kClockEvents, "", kSecondsPerClockCount},
    {"ipc", "IPC", kNumber, "instructions", kCycles},
    {"ghz", "GHZ", kNumber, kCycles, kClockEvents},
    {"llc_miss_ratio", "LLC-MISS", kShare, "llc-misses", "llc-references"},
    {"llc_mpki", "LLC-MPKI", kNumber, "llc-misses", "instructions", 1000},
    {"cache_miss_ratio", "CACHE-MISS", kShare, "cache-misses", "cache-references"},
    {"branch_miss_ratio", "BR-MISS", kShare, "branch-misses", "branches branch-instructions"},
    {"dtlb_mpki", "DTLB-MPKI", kNumber, "dtlb-walks", "instructions", 1000},
    {"itlb_mpki", "ITLB-MPKI", kNumber, "itlb-walks", "instructions", 1000},
    {"retiring_ratio", "RETIRING", kShare, "topdown-retiring", "topdown-slots"},
    {"bad_speculation_ratio", "BAD-SPEC", kShare, "topdown-bad-speculation", "topdown-slots"},
    {"frontend_ratio", "FRONTEND", kShare, "topdown-frontend-bound", "topdown-slots"},
    {"backend_ratio", "BACKEND", kShare, "topdown-backend-bound", "topdown-slots"},
});

/// The default events have to fit into 80 columns.
std::string rate_title(const std::string& event) {
  if (event == "context-switches") return "switches/s";
  if (event == "cpu-migrations") return "migrations/s";
  if (event == "page-faults") return "faults/s";
  return for_terminal(event) + "/s";
}

std::optional<std::size_t> find_spelling(std::span<const std::string> events,
                                         std::string_view spellings) {
  for (const std::string_view spelling : words(spellings)) {
    const auto found = std::ranges::find(events, spelling);
    if (found != events.end()) return found - events.begin();
  }
  return std::nullopt;
}

std::optional<Figure> figure_of(const Formula& formula, std::span<const std::string> events) {
  const auto numerator = find_spelling(events, formula.numerator);
  const auto denominator = find_spelling(events, formula.denominator);
  if (!numerator || (!denominator && !formula.denominator.empty())) return std::nullopt;
  return Figure{std::string{formula.key},
                std::string{formula.title},
                formula.kind,
                *numerator,
                denominator,
                formula.factor};
}

}  // namespace

std::optional<double> Figure::value(double above, double below) const {
  if (below <= 0) return std::nullopt;
  return above * factor / below;
}

std::string Figure::show(std::optional<double> value) const {
  if (!value) return "-";
  if (kind == Kind::kRate || kind == Kind::kLevel) return with_si_prefix(*value);
  return kind == Kind::kShare ? fmt::format("{:.1f}%", *value * 100)
                              : fmt::format("{:.2f}", *value);
}

std::vector<Figure> figures_for(std::span<const std::string> events) {
  std::vector<Figure> figures;
  std::vector<bool> in_a_formula(events.size());
  for (const Formula& formula : kFormulas) {
    const auto figure = figure_of(formula, events);
    if (!figure) continue;
    in_a_formula[figure->numerator] = true;
    if (figure->denominator) in_a_formula[*figure->denominator] = true;
    figures.push_back(*figure);
  }
  // The order of the events may differ from one scrape to the next.
  std::vector<std::size_t> by_name(events.size());
  std::iota(by_name.begin(), by_name.end(), 0);
  std::ranges::sort(by_name, {}, [&](std::size_t event) { return events[event]; });
  const auto clock = find_spelling(events, kClockEvents);
  for (const bool shown_already : {false, true}) {
    for (const std::size_t event : by_name) {
      if (in_a_formula[event] != shown_already || event == clock) continue;
      figures.push_back(
          {.key = events[event], .title = rate_title(events[event]), .numerator = event});
    }
  }
  return figures;
}

std::optional<Figure> find_formula(std::string_view key, std::span<const std::string> events) {
  const auto* formula = std::ranges::find(kFormulas, key, &Formula::key);
  return formula == kFormulas.end() ? std::nullopt : figure_of(*formula, events);
}

std::optional<std::size_t> find_load_event(std::span<const std::string> events) {
  const auto clock = find_spelling(events, kClockEvents);
  return clock ? clock : find_spelling(events, kCycles);
}

}  // namespace pmu
