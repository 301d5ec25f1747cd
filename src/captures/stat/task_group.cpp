#include "captures/stat/task_group.h"

#include <sys/syscall.h>

#include <cerrno>

#include "perf/counters/attributes.h"
#include "perf/scaling/arithmetic.h"

namespace pmu {
namespace {

// The layout of a group read: the number of members, two times, then a value for each member.
constexpr std::size_t kTaskEnabledWord = 1;
constexpr std::size_t kTaskRunningWord = 2;
constexpr std::size_t kTaskHeaderWords = 3;

}  // namespace

std::optional<Refusal> TaskGroup::open(std::span<const GroupMember> members, pid_t process) {
  std::vector<Fd> opened;
  for (const GroupMember& member : members) {
    perf_event_attr attributes = attributes_of(member.spec);
    attributes.read_format =
        PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
    if (opened.empty()) lead(attributes, members);
    attributes.inherit = true;
    attributes.disabled = opened.empty();
    attributes.enable_on_exec = opened.empty();
    Fd event{static_cast<int>(::syscall(SYS_perf_event_open, &attributes, process, -1,
                                        opened.empty() ? -1 : opened.front().get(),
                                        PERF_FLAG_FD_CLOEXEC))};
    if (!event) return Refusal{.member = opened.size(), .error_number = errno};
    opened.push_back(std::move(event));
  }
  descriptors_ = std::move(opened);
  previous_.assign(kTaskHeaderWords + members.size(), 0);
  growth_ = previous_;
  return std::nullopt;
}

std::optional<Interval> TaskGroup::read() {
  // While a child is forking or exiting its copy of the group is incomplete, and ECHILD says so.
  constexpr int kMostReads = 1000;
  std::vector<std::uint64_t> reading(previous_.size());
  const std::size_t bytes = reading.size() * sizeof reading[0];
  ssize_t length = 0;
  for (int reads = 0; reads < kMostReads; ++reads) {
    length = ::read(descriptors_.front().get(), reading.data(), bytes);
    if (length >= 0 || errno != ECHILD) break;
    ::sched_yield();
  }
  if (length != static_cast<ssize_t>(bytes) || reading[kTaskEnabledWord] == 0) return std::nullopt;
  for (std::size_t word = 0; word < reading.size(); ++word) {
    growth_[word] = saturating_subtract(reading[word], previous_[word]);
    previous_[word] += growth_[word];
  }
  return Interval{.enabled = growth_[kTaskEnabledWord],
                  .running = growth_[kTaskRunningWord],
                  .counts = std::span{growth_}.subspan(kTaskHeaderWords)};
}

}  // namespace pmu
