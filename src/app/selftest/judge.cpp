#include "app/selftest/judge.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "app/selftest/rules.h"
#include "base/text.h"

namespace pmu::selftest {
namespace {

/// With a wider margin, a count that is wrong by a factor of two could pass.
constexpr double kWidestMargin = 0.3;
/// Other work on the machine varies, so only a little of it can be taken off.
constexpr double kMostBackground = 0.25;
constexpr double kCacheSpeedup = 3;

double amount_in(const Tally& tally, const char* quantity) {
  const auto found = tally.find(quantity);
  return found == tally.end() ? 0 : found->second;
}

/// Applies one rule. A step that lacks something notes why, and the first such note stands.
class Judgement {
 public:
  Judgement(const ProfileReport& profile, const Rule& rule) : profile_(profile), rule_(rule) {}

  Check conclude() {
    Check check{.profile = profile_.name,
                .event = std::string{rule_.event},
                .workload = std::string{rule_.workload}};
    if (const Run* run = find_run(rule_.workload)) measure(*run, check);
    if (skip_) {
      check.why = *skip_;
    } else if (*check.measured < *check.lowest) {
      check.verdict = Verdict::kFail;
      check.why = {"too_low", "the count is below what this work must cause"};
    } else if (*check.measured > *check.highest) {
      check.verdict = Verdict::kFail;
      check.why = {"too_high", "the count is above what this work can cause"};
    } else {
      check.verdict = Verdict::kPass;
    }
    return check;
  }

 private:
  void skip(Why why) {
    if (!skip_) skip_ = std::move(why);
  }

  const Run* find_run(std::string_view workload) {
    const auto run = std::ranges::find(profile_.runs, workload, &Run::workload);
    if (run != profile_.runs.end() && !run->not_run) return &*run;
    skip(run != profile_.runs.end() ? *run->not_run
                                    : Why{"no_workload", fmt::format("{} did not run", workload)});
    return nullptr;
  }

  /// The sum of the labels, with the lowest of their ratios.
  Count sum_of(std::span<const std::string_view> events, const Run& run) {
    Count sum;
    for (const std::string_view event : events) {
      const std::string name{event};
      if (const auto count = run.counts.find(name); count != run.counts.end()) {
        sum = {sum.value + count->second.value, std::min(sum.ratio, count->second.ratio)};
      } else if (event == rule_.event && run.uncounted.contains(name)) {
        skip(run.uncounted.at(name));
      } else {
        skip({"no_reference", fmt::format("the check needs {}, which was not measured", name)});
      }
    }
    return sum;
  }

  void measure(const Run& run, Check& check) {
    const std::array events{rule_.event, rule_.plus};
    Count measured = sum_of(std::span{events}.first(rule_.plus.empty() ? 1 : 2), run);
    if (skip_) return;
    check.measured = measured.value;
    check.ratio = measured.ratio;

    const auto known = run.tally.find(std::string{rule_.basis});
    Count basis =
        known != run.tally.end() ? Count{known->second} : sum_of(split(rule_.basis, '+'), run);
    if (basis.value <= 0) skip({"no_reference", fmt::format("{} was 0", rule_.basis)});
    compare(run, measured, basis);
    const double margin =
        sampling_margin(measured.ratio, run.tally) + sampling_margin(basis.ratio, run.tally);
    if (margin > kWidestMargin) {
      skip({"too_few_samples",
            "too little of the run was measured, because other events hold the counters"});
    }
    if (skip_) return;

    const auto& [lowest, expected, highest] = rule_.range;
    // Interrupts count for the cgroup that they interrupt.
    const double interrupts =
        amount_in(run.tally, kInterruptSeconds) / amount_in(run.tally, kSeconds);
    check.measured = measured.value;
    if (expected) check.expected = basis.value * *expected;
    check.lowest = basis.value * lowest * (1 - margin);
    check.highest = basis.value * (highest * (1 + interrupts) + std::max(highest, 1.0) * margin);
  }

  void compare(const Run& run, Count& measured, Count& basis) {
    if (rule_.comparison == Comparison::kNone) return;
    const Run* other = find_run(workload_of(rule_.comparison));
    if (other == nullptr) return;
    const auto each_cpu_second = [](const Run& one, const char* quantity) {
      return amount_in(one.tally, quantity) / amount_in(one.tally, kCpuSeconds);
    };
    if (rule_.comparison == Comparison::kClockRate) {
      basis.value *= each_cpu_second(*other, kAdds);
    } else if (rule_.comparison == Comparison::kBackground) {
      const double background = sum_of({&rule_.event, 1}, *other).value *
                                amount_in(run.tally, kSeconds) / amount_in(other->tally, kSeconds);
      measured.value -= background;
      if (background > kMostBackground * basis.value) {
        skip({"busy_host", "other work on this machine moves too much memory to tell them apart"});
      }
    } else if (each_cpu_second(run, kLoads) < kCacheSpeedup * each_cpu_second(*other, kLoads)) {
      skip({"busy_host", "the loads were too slow to be sure that the L3 cache served them"});
    }
  }

  const ProfileReport& profile_;
  const Rule& rule_;
  std::optional<Why> skip_;
};

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr auto kNames = std::to_array<std::string_view>({"pass", "fail", "skipped"});
  return kNames.at(static_cast<std::size_t>(verdict));
}

std::vector<Check> judge(const Report& report) {
  std::vector<Check> checks;
  for (const ProfileReport& profile : report.profiles) {
    for (const Label& label : profile.labels) {
      const std::size_t before = checks.size();
      for (const Rule& rule : all_rules()) {
        if (rule.event != label.event || label.uncounted) continue;
        checks.push_back(Judgement{profile, rule}.conclude());
      }
      if (checks.size() > before) continue;
      checks.push_back({.profile = profile.name,
                        .event = label.event,
                        .why = label.uncounted.value_or(
                            Why{"no_workload", "no workload has a known answer for this label"})});
    }
  }
  return checks;
}

std::size_t count_of(Verdict verdict, std::span<const Check> checks) {
  return std::ranges::count(checks, verdict, &Check::verdict);
}

double sampling_margin(double ratio, const Tally& tally) {
  // The kernel rotates groups at each tick. A task that sleeps has a few slices in each turn.
  constexpr double kTickSeconds = 0.004;
  constexpr double kSlicesInTurn = 4;
  if (ratio >= 1) return 0;
  const double turns = ratio * std::max(amount_in(tally, kCpuSeconds) / kTickSeconds,
                                        amount_in(tally, kSwitches) / kSlicesInTurn);
  // Three standard errors, if the rate varies by a third from turn to turn.
  return turns > 0 ? std::sqrt((1 - ratio) / turns) : HUGE_VAL;
}

}  // namespace pmu::selftest
