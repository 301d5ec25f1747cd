#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/wide_count.h"
#include "captures/file/records.h"

namespace pmu {

struct EventTotal {
  std::string event;
  /// Scaled. Empty if it never ran.
  std::optional<WideCount> count;
  /// Nanoseconds of its samples, and the part of them that was measured.
  double sampled_ns = 0;
  double measured_ns = 0;

  [[nodiscard]] double share() const { return sampled_ns > 0 ? measured_ns / sampled_ns : 0; }
};

/// What a command, a cgroup, a port, or all uncore PMUs of a socket counted.
struct TargetTotals {
  Subject subject;
  std::string name;
  double seconds = 0;
  /// When its last sample ended, since the Unix epoch.
  std::int64_t end_ns = 0;
  std::vector<EventTotal> events;

  /// Counters on a task have no cgroup's id.
  [[nodiscard]] bool is_command() const {
    return subject.source == SampleSource::kCore && subject.id.empty();
  }
  [[nodiscard]] const EventTotal* find(std::string_view event) const;
};

/// Sums samples.
class Totals {
 public:
  void describe(const Subject& subject);
  void add(const Sample& sample);
  /// Whether it has a sample of the same subject already.
  [[nodiscard]] bool holds(const Sample& sample) const;
  /// By source and id. The sums start again, and the descriptions stay.
  std::vector<TargetTotals> take();

 private:
  using Key = std::pair<SampleSource, std::string>;

  std::map<Key, Subject> subjects_;
  std::map<Key, TargetTotals> sums_;
};

}  // namespace pmu
