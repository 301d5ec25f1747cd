#include "counting/bpf/estimates.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace pmu {
namespace {

/// A table with fewer samples of a cgroup is filled up to this many from earlier ones.
constexpr double kEnoughSamples = 32;
constexpr std::chrono::minutes kMemory{1};
/// Counts beyond this multiple of all forecasts came from a burst that no sample saw.
constexpr double kLargestCorrection = 4;
constexpr double kDeviations = 3;

/// A cgroup with slices that were not read from their start.
struct Thinned {
  const HookEntry* entry;
  /// Null if none of its slices has been read lately.
  const TypicalSlice* typical;
  std::span<Advance> advances;
};

/// Completes one word of one table.
class Division {
 public:
  Division(std::span<const Thinned> cgroups, std::size_t word, bool by_time)
      : cgroups_(cgroups), word_(word), by_time_(by_time) {
    double sum = 0;
    double squares = 0;
    for (const Thinned& cgroup : cgroups_) {
      const double amount = unread(*cgroup.entry->head);
      all_unread_ += amount;
      if (cgroup.typical == nullptr) continue;
      known_unread_ += amount;
      sum += amount * rate(cgroup);
      squares += amount * rate(cgroup) * rate(cgroup);
    }
    if (known_unread_ == 0) return;
    mean_rate_ = sum / known_unread_;
    rate_deviation_ = std::sqrt(std::max(0.0, squares / known_unread_ - mean_rate_ * mean_rate_));
  }

  void divide(const HookEntry& unread_entry) {
    std::uint64_t pool = unread_entry.words[word_];
    if (const double amount = unread(*unread_entry.head); amount > 0) {
      mean_rate_ = static_cast<double>(pool) / amount;
    }
    for (const Thinned& cgroup : cgroups_) {
      if (cgroup.entry->mixed == nullptr) continue;
      const std::uint64_t own = own_part_of_mixed(cgroup);
      cgroup.entry->words[word_] += own;
      pool += cgroup.entry->mixed_words[word_] - own;
    }
    if (all_unread_ > 0) share_out(static_cast<double>(pool));
  }

 private:
  /// In what the word follows: nanoseconds or slices.
  [[nodiscard]] double unread(const hook_entry& head) const {
    return static_cast<double>(by_time_ ? head.unread_time : head.unread_slices);
  }

  [[nodiscard]] double rate(const Thinned& cgroup) const {
    return cgroup.typical->words[word_] / (by_time_ ? cgroup.typical->time : 1);
  }

  /// What is left after the other cgroups' slices are taken out at the mean rate is a poor guess
  /// for a small cgroup. So its own rate is believed, as far as chance can explain the difference.
  [[nodiscard]] std::uint64_t own_part_of_mixed(const Thinned& cgroup) const {
    const hook_entry& mixed = *cgroup.entry->mixed;
    const std::uint64_t count = cgroup.entry->mixed_words[word_];
    const double others = mean_rate_ * unread(mixed);
    double own = static_cast<double>(count) - others;
    double usual = 0;
    if (cgroup.typical != nullptr) {
      const auto slices = static_cast<double>(mixed.samples);
      usual = rate(cgroup) * (by_time_ ? static_cast<double>(mixed.sample_time) : slices);
      const double spread =
          rate_deviation_ * unread(mixed) * std::min(1.0, kDeviations / std::sqrt(slices));
      const double difference = std::abs(own - usual);
      const double unexplained = difference - kDeviations * (spread + std::sqrt(others + 1));
      own = usual + std::copysign(std::clamp(2 * unexplained, 0.0, difference), own - usual);
    }
    // However long a CPU idles, that causes no burst of software events.
    if (cgroup.entry->index == HOOK_ENTRY_IDLE && !by_time_) own = std::min(own, usual);
    return std::min(count, static_cast<std::uint64_t>(std::max(0.0, std::round(own))));
  }

  /// Its unread slices at its own rate, with those of an advance, less the advance. A total cannot
  /// fall, so an advance that was too large may take several tables to pay back.
  [[nodiscard]] double settle_forecast(const Thinned& cgroup) const {
    const double amount = unread(*cgroup.entry->head);
    if (cgroup.typical == nullptr || amount == 0) return 0;
    Advance& advance = cgroup.advances[word_];
    const double balance = (amount + advance.unread) * rate(cgroup) - advance.count;
    const double forecast = std::max(0.0, balance);
    advance = cgroup.typical->samples < kEnoughSamples
                  ? Advance{.unread = advance.unread + amount, .count = advance.count + forecast}
                  : Advance{.count = forecast - balance};
    return forecast;
  }

  /// In proportion to the forecasts. What those do not explain goes by each cgroup's share of what
  /// was not read, and so does the part of a cgroup that has no sample.
  void share_out(double pool) const {
    std::vector<double> forecasts(cgroups_.size());
    std::ranges::transform(cgroups_, forecasts.begin(),
                           [this](const Thinned& cgroup) { return settle_forecast(cgroup); });
    const double forecast = std::reduce(forecasts.begin(), forecasts.end());
    const double for_known = pool * known_unread_ / all_unread_;
    const double explained = std::min(for_known, kLargestCorrection * forecast);
    // Rounding the running sum keeps a few rare events from being lost.
    double due = 0;
    std::uint64_t given = 0;
    for (std::size_t i = 0; i < cgroups_.size(); ++i) {
      const Thinned& cgroup = cgroups_[i];
      const double amount = unread(*cgroup.entry->head);
      if (amount == 0) continue;
      if (cgroup.typical == nullptr) {
        const double share = pool * amount / all_unread_;
        cgroup.advances[word_].unread += amount;
        cgroup.advances[word_].count += share;
        due += share;
      } else {
        due += (for_known - explained) * amount / known_unread_;
        if (explained > 0) due += explained * forecasts[i] / forecast;
      }
      const auto rounded = static_cast<std::uint64_t>(std::round(due));
      cgroup.entry->words[word_] += rounded - std::exchange(given, rounded);
    }
  }

  std::span<const Thinned> cgroups_;
  std::size_t word_;
  bool by_time_;
  double all_unread_ = 0;
  /// These three cover the cgroups whose rates are known.
  double known_unread_ = 0;
  double mean_rate_ = 0;
  double rate_deviation_ = 0;
};

void learn(TypicalSlice& typical, const HookEntry& entry) {
  const hook_entry& head = *entry.head;
  // Slices that were sure to be read count as one sample together.
  const double fresh = std::max(static_cast<double>(head.samples), 1.0);
  typical.samples = fresh + std::clamp(kEnoughSamples - fresh, 0.0, typical.samples);
  const auto blend = [&](double& mean, std::uint64_t weighted_sum) {
    const double now_mean =
        static_cast<double>(weighted_sum) / static_cast<double>(head.sample_weight);
    mean = std::lerp(mean, now_mean, fresh / typical.samples);
  };
  blend(typical.time, head.sample_time);
  typical.words.resize(entry.sample.size());
  for (std::size_t word = 0; word < entry.sample.size(); ++word) {
    blend(typical.words[word], entry.sample[word]);
  }
}

}  // namespace

void Estimator::complete(std::span<const HookEntry> entries, const HookEntry& unread, Instant now) {
  if (now >= next_sweep_) {
    std::erase_if(pasts_, [now](const auto& one) { return now - one.second.last_used > kMemory; });
    next_sweep_ = now + kMemory;
  }
  std::vector<Thinned> thinned;
  for (const HookEntry& entry : entries) {
    const bool lacks_counts = entry.head->unread_slices > 0 || entry.mixed != nullptr;
    if (!lacks_counts && entry.head->samples == 0) continue;
    Past& past = past_of(entry, now);
    if (entry.head->sample_weight > 0) learn(past.typical, entry);
    if (!lacks_counts) continue;
    thinned.push_back({&entry, past.typical.samples > 0 ? &past.typical : nullptr, past.advances});
  }
  for (std::size_t word = 0; !thinned.empty() && word < shape_.words(); ++word) {
    Division{thinned, word, shape_.follows_time(word)}.divide(unread);
  }
}

Estimator::Past& Estimator::past_of(const HookEntry& entry, Instant now) {
  Past& past = pasts_[entry.index < HOOK_FIXED_ENTRIES ? ~entry.index : entry.head->cgroup];
  past.advances.resize(shape_.words());
  past.last_used = now;
  return past;
}

}  // namespace pmu
