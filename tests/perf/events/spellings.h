#pragma once

#include <random>
#include <string>
#include <vector>

#include "perf/events/catalog.h"

namespace pmu::test {

/// What may follow `-e`.
struct Spelling {
  std::string text;
  /// Set where it holds something that is meant to be encoded otherwise than by perf.
  std::string_view known_difference;
};

/// Writes random sentences of perf's grammar with a host's PMUs, fields and names. It keeps to the
/// terms that `perf stat` takes, and leaves out `b` and `R`, for which perf opens nothing itself.
class SpellingWriter {
 public:
  SpellingWriter(const Catalog& host, std::vector<std::string> vendor_names, unsigned seed);

  Spelling next();

 private:
  using Terms = std::vector<std::string>;

  std::string group();
  std::string event();
  std::string generic_event();
  std::string cache_event();
  std::string numbered_event();
  std::string breakpoint();
  std::string event_by_fields(const Pmu& pmu);
  std::string event_by_name(const Pmu& pmu);
  std::string vendor_event();
  std::string with_terms(const std::string& name);
  std::string with_slashes(const std::string& head, Terms terms);
  std::string name_for(const Pmu& pmu);
  std::string modifiers(std::string_view rare);
  std::string number(std::uint64_t limit);

  std::uint64_t below(std::uint64_t limit) { return random_() % limit; }
  bool one_in(std::uint64_t times) { return below(times) == 0; }
  template <typename List>
  typename List::value_type any_of(const List& list) {
    return *std::next(list.begin(), static_cast<std::ptrdiff_t>(below(list.size())));
  }
  std::string word_of(std::string_view text);

  std::vector<const Pmu*> cores_;
  std::vector<const Pmu*> uncores_;
  std::vector<std::string> vendor_names_;
  std::mt19937_64 random_;
  std::string_view difference_;
  int names_given_ = 0;
};

}  // namespace pmu::test
