#include "perf/counters/counter_group.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "perf/counters/attributes.h"
#include "perf/scaling/odometer.h"

namespace pmu {
namespace {

// The layout of a group read: the number of members, two times, then a value for each member.
constexpr std::size_t kEnabledWord = 1;
constexpr std::size_t kRunningWord = 2;
constexpr std::size_t kHeaderWords = 3;

int open_event(perf_event_attr attributes, Target target, int leader) {
  attributes.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  // Members follow their leader. Opening them enabled makes the kernel check that the group fits.
  attributes.disabled = leader < 0;
  // Arm's drivers leave a stopped leader out of that check, unless it waits for an exec. That
  // never comes for an event that has no task.
  attributes.enable_on_exec = leader < 0;
  const unsigned long flags =
      PERF_FLAG_FD_CLOEXEC | (target.cgroup >= 0 ? PERF_FLAG_PID_CGROUP : 0);
  return static_cast<int>(
      ::syscall(SYS_perf_event_open, &attributes, target.cgroup, target.cpu, leader, flags));
}

}  // namespace

bool needs_pmu(const GroupMember& member) {
  return member.spec.type != PERF_TYPE_SOFTWARE && member.spec.type != PERF_TYPE_TRACEPOINT;
}

std::optional<Refusal> CounterGroup::open(std::span<const GroupMember> members, Target target) {
  std::vector<Fd> opened;
  opened.reserve(members.size());
  for (const GroupMember& member : members) {
    perf_event_attr attributes = attributes_of(member.spec);
    if (opened.empty()) {
      lead(attributes, members);
      // Each level of nested cgroups takes a counter, and the kernel stops for good a pinned group
      // that once finds none. How long the cgroup ran meanwhile could not be told.
      if (target.cgroup >= 0) attributes.pinned = false;
      pinned_ = attributes.pinned;
    }
    Fd event{open_event(attributes, target, opened.empty() ? -1 : opened.front().get())};
    if (!event) return Refusal{.member = opened.size(), .error_number = errno};
    opened.push_back(std::move(event));
  }
  cpu_ = target.cpu;
  last_read_ = Clock::now();
  takes_turns_ = std::ranges::any_of(members, needs_pmu);
  descriptors_ = std::move(opened);
  previous_.assign(kHeaderWords + size(), 0);
  return std::nullopt;
}

std::optional<Refusal> CounterGroup::start() const {
  if (::ioctl(descriptor(0), PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP) != 0 ||
      ::ioctl(descriptor(0), PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP) != 0) {
    return Refusal{.error_number = errno};
  }
  return std::nullopt;
}

/// When a CPU goes offline its groups fall apart, and each member keeps its last value alone.
bool CounterGroup::read_apart(std::span<std::uint64_t> values) const {
  for (std::size_t member = 0; member < size(); ++member) {
    std::array<std::uint64_t, kHeaderWords + 1> alone{};
    if (::read(descriptor(member), alone.data(), sizeof alone) != sizeof alone) return false;
    values[member] = alone.back();
  }
  return true;
}

/// A pinned group that found no counters reads as the end of a file, and its times stand still.
Interval CounterGroup::restart_pinned(std::span<std::uint64_t> counts, Duration missed) const {
  ::ioctl(descriptor(0), PERF_EVENT_IOC_ENABLE, PERF_IOC_FLAG_GROUP);
  std::ranges::fill(counts.first(size()), 0);
  return {.cpu = cpu_,
          .enabled = static_cast<std::uint64_t>(missed.count()),
          .running = 0,
          .counts = counts.first(size())};
}

void CounterGroup::stop() const {
  if (size() > 0) ::ioctl(descriptor(0), PERF_EVENT_IOC_DISABLE, PERF_IOC_FLAG_GROUP);
}

std::optional<Interval> CounterGroup::read(std::span<std::uint64_t> counts) {
  std::array<std::uint64_t, kHeaderWords + kMaxEvents> reading;
  const std::size_t bytes = std::min(previous_.size(), reading.size()) * sizeof reading[0];
  const ssize_t length = ::read(descriptor(0), reading.data(), bytes);
  if (pinned_) {
    const Instant now = Clock::now();
    const Duration elapsed = now - std::exchange(last_read_, now);
    if (length == 0) return restart_pinned(counts, elapsed);
  }
  if (length != static_cast<ssize_t>(bytes) &&
      (length <= 0 || !read_apart(std::span{reading}.subspan(kHeaderWords, size())))) {
    return std::nullopt;
  }
  for (std::size_t i = 0; i < size(); ++i) {
    counts[i] = advance_count(previous_[kHeaderWords + i], reading[kHeaderWords + i]);
  }
  // Software events miss nothing. Yet for a cgroup with short slices Linux 6.1 can report less
  // running than enabled time, and scaling by that would add events that never happened.
  const std::uint64_t enabled = advance_time(previous_[kEnabledWord], reading[kEnabledWord]);
  const std::uint64_t running = advance_time(previous_[kRunningWord], reading[kRunningWord]);
  return Interval{.cpu = cpu_,
                  .enabled = enabled,
                  .running = takes_turns_ ? running : enabled,
                  .counts = counts.first(size())};
}

}  // namespace pmu
