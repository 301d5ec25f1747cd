#include "captures/stat/totals.h"

#include <algorithm>

#include "captures/report/naming.h"

namespace pmu {
namespace {

void add_event_total(TargetTotals& target, const EventTotal& more) {
  const auto total = std::ranges::find(target.events, more.event, &EventTotal::event);
  if (total == target.events.end()) return target.events.push_back(more);
  if (more.count) total->count = total->count.value_or(0) + *more.count;
  total->sampled_ns += more.sampled_ns;
  total->measured_ns += more.measured_ns;
}

/// An uncore subject's id is `PMU@SOCKET`, or only the PMU where it serves the whole machine.
void add_to_socket(std::vector<TargetTotals>& targets, const TargetTotals& unit) {
  const std::size_t at = unit.subject.id.rfind('@');
  const std::string socket = at == std::string::npos ? "" : unit.subject.id.substr(at + 1);
  const std::string name = socket.empty() ? "all sockets" : "socket " + socket;
  auto target = std::ranges::find_if(targets, [&](const TargetTotals& other) {
    return other.subject.source == SampleSource::kUncore && other.name == name;
  });
  if (target == targets.end()) {
    target = targets.insert(target, {.subject = {.source = SampleSource::kUncore}, .name = name});
    if (!socket.empty()) target->subject.labels["socket"] = socket;
  }
  target->subject.units.insert(unit.subject.units.begin(), unit.subject.units.end());
  target->seconds = std::max(target->seconds, unit.seconds);
  target->end_ns = std::max(target->end_ns, unit.end_ns);
  for (const EventTotal& total : unit.events) add_event_total(*target, total);
}

}  // namespace

const EventTotal* TargetTotals::find(std::string_view event) const {
  const auto found = std::ranges::find(events, event, &EventTotal::event);
  return found == events.end() ? nullptr : &*found;
}

void Totals::describe(const Subject& subject) {
  subjects_[{subject.source, subject.id}] = subject;
}

void Totals::add(const Sample& sample) {
  TargetTotals& target = sums_[{sample.source, sample.id}];
  const auto length = static_cast<double>(sample.interval_ns);
  target.seconds += seconds_of(sample);
  target.end_ns = sample.time_ns;
  for (const auto& [event, value] : sample.values) {
    add_event_total(target, {event, value, length, length * sample.ratio_of(event)});
  }
  for (const auto& [event, ratio] : sample.ratios) {
    if (!sample.value_of(event)) add_event_total(target, {.event = event, .sampled_ns = length});
  }
}

bool Totals::holds(const Sample& sample) const {
  return sums_.contains({sample.source, sample.id});
}

std::vector<TargetTotals> Totals::take() {
  std::vector<TargetTotals> targets;
  for (auto& [key, sum] : std::exchange(sums_, {})) {
    const auto described = subjects_.find(key);
    sum.subject = described == subjects_.end() ? Subject{key.first, key.second} : described->second;
    if (key.first == SampleSource::kUncore) {
      add_to_socket(targets, sum);
    } else {
      sum.name = name_of(sum.subject);
      targets.push_back(std::move(sum));
    }
  }
  return targets;
}

}  // namespace pmu
