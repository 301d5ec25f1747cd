#include "library/thread_counters.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>

#include "perf/counters/attributes.h"
#include "perf/counters/refusal.h"
#include "perf/scaling/arithmetic.h"

namespace pmu {
namespace {

// The layout of a group read: the number of members, two times, then a value for each member.
constexpr std::size_t kTimeEnabledWord = 1;
constexpr std::size_t kTimeRunningWord = 2;
constexpr std::size_t kFirstValueWord = 3;

/// The descriptor, or minus the errno.
int open_on_this_thread(const Event& encoded, int leader) {
  // A caller with newer headers may have set fields that ours lack, so its bytes go along.
  std::vector<unsigned char> bytes = encoded.raw();
  bytes.resize(std::max(bytes.size(), sizeof(perf_event_attr)));
  perf_event_attr attributes = known_attributes(encoded);
  attributes.size = static_cast<std::uint32_t>(bytes.size());
  attributes.read_format =
      PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
  attributes.disabled = leader < 0;
  // Arm's drivers check that a stopped group fits only if it waits for an exec. An exec closes it,
  // but would start a child's inherited copy.
  attributes.enable_on_exec = leader < 0 && !attributes.inherit;
  std::memcpy(bytes.data(), &attributes, sizeof attributes);
  const long descriptor =
      ::syscall(SYS_perf_event_open, bytes.data(), 0, -1, leader, PERF_FLAG_FD_CLOEXEC);
  return descriptor < 0 ? -errno : static_cast<int>(descriptor);
}

std::string remedy_for_permission(const perf_event_attr& attributes, std::optional<int> paranoid) {
  if (attributes.exclude_kernel) {
    return paranoid > 2 ? "set it to 2, or grant CAP_SYS_ADMIN"
                        : "let the seccomp profile allow perf_event_open";
  }
  return fmt::format("{}: set it to 1, or grant {}",
                     occurs_only_in_kernel(attributes)
                         ? "this event occurs only in the kernel, and counting there is restricted"
                         : "counting in the kernel is restricted",
                     paranoid > 2 ? "CAP_SYS_ADMIN" : "CAP_PERFMON");
}

Error explain_for_thread(const Event& encoded, int error_number, const Catalog& catalog) {
  const perf_event_attr attributes = known_attributes(encoded);
  const HostFacts host = read_host_facts(catalog, "/proc");
  Error error = explain_refusal(encoded.name(), {.pmu = "thread", .type = attributes.type}, 0,
                                error_number, host);
  if (error.reason == Reason::kNoPmu) return error;
  error.cause = "perf_event_open: " + errno_error("", error_number).cause;
  if (error.reason == Reason::kPermission) {
    if (host.paranoid) {
      error.cause += fmt::format("; kernel.perf_event_paranoid is {}", *host.paranoid);
    }
    error.remedy = remedy_for_permission(attributes, host.paranoid);
  } else if (error.reason == Reason::kDescriptorLimit) {
    error.remedy = "raise the limit on descriptors (ulimit -n)";
  } else if (attributes.exclude_kernel && (error_number == EINVAL || error_number == EOPNOTSUPP)) {
    error.remedy =
        "check the encoding; a PMU that cannot leave the kernel out needs include_kernel";
  }
  return error;
}

Error explain_member(const Event& encoded, std::size_t position, int error_number,
                     const Catalog& catalog) {
  if (position == 0 || error_number == EMFILE || error_number == ENFILE) {
    return explain_for_thread(encoded, error_number, catalog);
  }
  if (const Fd alone{open_on_this_thread(encoded, -1)}; !alone) {
    return explain_for_thread(encoded, -alone.get(), catalog);
  }
  return {.reason = Reason::kGroupTooLarge,
          .what = "cannot count " + encoded.name(),
          .cause = fmt::format("the PMU cannot count it together with the {} before it", position),
          .remedy = "group fewer events, or leave `grouped` off so that they take turns"};
}

}  // namespace

Result<ThreadCounters> ThreadCounters::open(const ThreadPlan& plan, const Catalog& catalog) {
  ThreadCounters counters;
  for (const std::vector<ThreadMember>& members : plan.groups) {
    const std::vector<std::uint64_t> zeros(kFirstValueWord + members.size());
    Group group{.members = members, .reading = zeros, .previous = zeros};
    for (const ThreadMember& member : members) {
      const std::size_t position = group.descriptors.size();
      Fd opened{
          open_on_this_thread(member.encoded, position > 0 ? group.descriptors[0].get() : -1)};
      if (!opened) return explain_member(member.encoded, position, -opened.get(), catalog);
      group.descriptors.push_back(std::move(opened));
    }
    counters.groups_.push_back(std::move(group));
  }
  return counters;
}

// Members follow their leader. A group that fails to start shows no running time, so no estimate.
void ThreadCounters::start() const {
  for (const Group& group : groups_) ::ioctl(group.descriptors[0].get(), PERF_EVENT_IOC_ENABLE, 0);
}

void ThreadCounters::stop(std::span<Count> counts) {
  for (const Group& group : groups_) ::ioctl(group.descriptors[0].get(), PERF_EVENT_IOC_DISABLE, 0);
  for (Group& group : groups_) collect(group, counts);
  for (Count& count : counts) {
    count.time_running = std::min(count.time_running, count.time_enabled);
    if (count.time_running.count() == 0) continue;
    count.scaled =
        multiply_divide(count.value, count.time_enabled.count(), count.time_running.count());
  }
}

void ThreadCounters::collect(Group& group, std::span<Count> counts) {
  const std::size_t bytes = group.reading.size() * sizeof group.reading[0];
  // A pinned event that found no counter reads as the end of a file.
  if (::read(group.descriptors[0].get(), group.reading.data(), bytes) !=
      static_cast<ssize_t>(bytes)) {
    return;
  }
  const auto growth = [&](std::size_t word) {
    return saturating_subtract(group.reading[word], group.previous[word]);
  };
  const auto time = [&](std::size_t word) {
    return std::chrono::nanoseconds{static_cast<std::int64_t>(growth(word))};
  };
  for (std::size_t i = 0; i < group.members.size(); ++i) {
    if (group.members[i].auxiliary) continue;
    // The parts for several kinds of core are enabled all the time, and run in turns.
    Count& count = counts[group.members[i].event];
    count.value += growth(kFirstValueWord + i);
    count.time_running += time(kTimeRunningWord);
    count.time_enabled = std::max(count.time_enabled, time(kTimeEnabledWord));
  }
  group.previous.swap(group.reading);
}

}  // namespace pmu
