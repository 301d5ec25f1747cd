#include "hook/estimates.h"

#include <algorithm>
#include <cmath>

#include "scaling/arithmetic.h"

namespace pmu {
namespace {

double unread_time(const HookEntry& entry) {
  return static_cast<double>(entry.head->time - entry.head->read_time);
}

/// Takes out the counts of the unread slices that came in with a long one, priced at the rate of
/// the CPU's other unread slices.
void return_borrowed(const HookEntry& entry, const HookEntry& unread) {
  const std::uint64_t borrowed = entry.head->borrowed_time;
  for (std::size_t word = 0; word < entry.words.size(); ++word) {
    std::uint64_t& sum = entry.words[word];
    sum = saturating_subtract(sum,
                              unread.head->time > 0
                                  ? multiply_divide(unread.words[word], borrowed, unread.head->time)
                                  : multiply_divide(sum, borrowed, entry.head->time + borrowed));
  }
}

/// Spreads the difference to the CPU's exact total over the entries, by how much of each is a
/// guess. Where no sample saw the event at all, it goes by unread time.
void calibrate(std::span<const HookEntry> entries, std::size_t word, std::uint64_t whole) {
  const auto guessed = [word](const HookEntry& entry) {
    return static_cast<double>(entry.words[word]) * unread_time(entry) /
           static_cast<double>(entry.head->time);
  };
  auto difference = static_cast<double>(whole);
  double all_guessed = 0;
  double all_unread = 0;
  for (const HookEntry& entry : entries) {
    difference -= static_cast<double>(entry.words[word]);
    all_guessed += guessed(entry);
    all_unread += unread_time(entry);
  }
  // What rounding leaves is passed on, so that a few rare events are not lost.
  double owed = 0;
  for (const HookEntry& entry : entries) {
    const double share =
        all_guessed > 0 ? guessed(entry) / all_guessed : unread_time(entry) / all_unread;
    if (share == 0) continue;
    owed += static_cast<double>(entry.words[word]) + difference * share;
    const double estimate = std::clamp(std::round(owed), 0.0, static_cast<double>(whole));
    entry.words[word] = static_cast<std::uint64_t>(estimate);
    owed -= estimate;
  }
}

}  // namespace

void estimate_words(std::span<const HookEntry> entries, const HookEntry& unread,
                    const HookEntry& whole) {
  bool thinned = false;
  for (const HookEntry& entry : entries) {
    if (entry.head->borrowed_time > 0) return_borrowed(entry, unread);
    thinned = thinned || unread_time(entry) > 0;
  }
  for (std::size_t word = 0; thinned && word < whole.words.size(); ++word) {
    calibrate(entries, word, whole.words[word]);
  }
}

}  // namespace pmu
