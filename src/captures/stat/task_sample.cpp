#include "captures/stat/task_sample.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

namespace pmu {
namespace {

/// One requested group's share of an event. Its parts for several kinds of core are enabled all
/// the time, and run in turns.
struct TaskTerm {
  long double count = 0;
  std::uint64_t enabled = 0;
  std::uint64_t running = 0;
  bool unread = false;

  /// A task that slept throughout has missed nothing.
  [[nodiscard]] double share() const {
    if (unread) return 0;
    return running >= enabled ? 1 : static_cast<double>(running) / static_cast<double>(enabled);
  }
};

}  // namespace

Sample task_sample(const Plan& plan, std::span<const std::optional<Interval>> readings) {
  std::map<std::size_t, std::map<std::size_t, TaskTerm>> terms_by_event;
  for (std::size_t index = 0; index < plan.groups.size(); ++index) {
    const PlannedGroup& group = plan.groups[index];
    const std::optional<Interval>& reading = readings[index];
    std::set<std::size_t> timed;
    for (std::size_t place = 0; place < group.members.size(); ++place) {
      const GroupMember& member = group.members[place];
      if (!member.reported) continue;
      TaskTerm& term = terms_by_event[member.event][group.request];
      term.unread |= !reading;
      if (!reading) continue;
      term.count += static_cast<long double>(reading->counts[place]) * member.spec.weight;
      term.enabled = std::max(term.enabled, reading->enabled);
      if (timed.insert(member.event).second) term.running += reading->running;
    }
  }

  Sample sample;
  for (const auto& [event, terms] : terms_by_event) {
    long double sum = 0;
    double share = 1;
    for (const auto& [request, term] : terms) {
      share = std::min(share, term.share());
      if (share > 0) sum += term.count / term.share();
    }
    const std::string& label = plan.events[event].label;
    if (share > 0) sample.values.emplace_back(label, std::llround(std::max(sum, 0.0L)));
    if (share < 1) sample.ratios.emplace_back(label, share);
  }
  return sample;
}

}  // namespace pmu
