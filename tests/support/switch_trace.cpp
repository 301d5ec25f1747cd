#include "support/switch_trace.h"

#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <array>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <optional>
#include <set>
#include <stdexcept>

#include "base/os/fd.h"
#include "base/os/topology.h"
#include "support/results.h"

namespace pmu::test {
namespace {

constexpr std::size_t kRingBytes = 2 << 20;

std::uint64_t switch_tracepoint() {
  const Outcome id = run({"unshare", "--mount", "sh", "-c",
                          R"(mount -t tracefs none "$0"; cat "$0/events/sched/sched_switch/id")",
                          "/sys/kernel/tracing"});
  if (id.status != 0) throw std::runtime_error{"cannot find sched_switch: " + id.err};
  return std::stoull(id.out);
}

std::uint64_t cgroup_id_of(const std::string& directory) {
  struct stat status{};
  if (::stat(directory.c_str(), &status) != 0) throw std::runtime_error{directory + " is gone"};
  return status.st_ino;
}

}  // namespace

class SwitchTrace::Cpu {
 public:
  Cpu(std::uint64_t tracepoint, int cpu) {
    perf_event_attr event{};
    event.type = PERF_TYPE_TRACEPOINT;
    event.size = sizeof event;
    event.config = tracepoint;
    event.sample_period = 1;
    event.sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_CGROUP;
    event.sample_id_all = 1;
    event.context_switch = 1;
    event.use_clockid = 1;
    event.clockid = CLOCK_MONOTONIC;
    const Fd opened{static_cast<int>(
        ::syscall(SYS_perf_event_open, &event, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC))};
    // The mapping keeps the event open.
    void* memory = ::mmap(nullptr, mapped_, PROT_READ | PROT_WRITE, MAP_SHARED, opened.get(), 0);
    if (memory == MAP_FAILED) throw std::runtime_error{"cannot trace switches"};
    control_ = static_cast<perf_event_mmap_page*>(memory);
  }
  Cpu(const Cpu&) = delete;
  Cpu& operator=(const Cpu&) = delete;
  ~Cpu() { ::munmap(control_, mapped_); }

  const std::vector<HiddenTurn>& read() {
    const std::uint64_t head = std::atomic_ref{control_->data_head}.load();
    for (std::uint64_t at = control_->data_tail; at < head;) {
      const auto header = field<perf_event_header>(at);
      if (header.type == PERF_RECORD_SAMPLE) {
        traced(time_at(at + 16), field<std::uint64_t>(at + 24));
      } else if (header.type != PERF_RECORD_SWITCH_CPU_WIDE) {
        // Records were lost. No turn is called hidden for that.
        last_traced_.reset();
      } else if ((header.misc & PERF_RECORD_MISC_SWITCH_OUT) != 0) {
        if (std::exchange(just_traced_, false)) traced_next_ = field<pid_t>(at + 12);
      } else {
        switched_in(field<pid_t>(at + 20), time_at(at + 24));
      }
      at += header.size;
    }
    std::atomic_ref{control_->data_tail}.store(head);
    return hidden_;
  }

 private:
  /// No field lies across the ring's end, since records are aligned to 8 bytes.
  template <typename Field>
  [[nodiscard]] Field field(std::uint64_t at) const {
    Field value;
    const char* ring = reinterpret_cast<const char*>(control_) + control_->data_offset;
    std::memcpy(&value, ring + (at % kRingBytes), sizeof value);
    return value;
  }
  [[nodiscard]] Time time_at(std::uint64_t at) const {
    return Time{std::chrono::nanoseconds{field<std::int64_t>(at)}};
  }

  void traced(Time now, std::uint64_t leaving_cgroup) {
    if (!hidden_.empty() && hidden_.back().cgroup == 0) hidden_.back().cgroup = leaving_cgroup;
    last_traced_ = now;
    just_traced_ = true;
  }

  void switched_in(pid_t task, Time now) {
    if (std::exchange(traced_next_, std::nullopt) == task || !last_traced_) return;
    if (!hidden_.empty() && hidden_.back().cgroup == 0) hidden_.pop_back();
    hidden_.push_back({.task = task, .last_traced = *last_traced_, .start = now});
  }

  std::size_t mapped_ = ::sysconf(_SC_PAGESIZE) + kRingBytes;
  perf_event_mmap_page* control_ = nullptr;
  std::optional<Time> last_traced_;
  /// A switch comes as the tracepoint's sample, then a record of who is next, then one of who came.
  bool just_traced_ = false;
  std::optional<pid_t> traced_next_;
  std::vector<HiddenTurn> hidden_;
};

SwitchTrace::SwitchTrace() {
  const std::uint64_t tracepoint = switch_tracepoint();
  const CpuList online = value_of(read_topology("/sys")).online;
  for (const int cpu : online) cpus_.push_back(std::make_unique<Cpu>(tracepoint, cpu));
  reader_ = std::jthread{[this](const std::stop_token& stop) {
    for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds{10})) {
      (void)hidden_turns();
    }
  }};
}

SwitchTrace::~SwitchTrace() = default;

std::vector<SwitchTrace::HiddenTurn> SwitchTrace::hidden_turns() {
  const std::lock_guard lock{mutex_};
  std::vector<HiddenTurn> turns;
  for (const auto& cpu : cpus_) {
    for (const HiddenTurn& turn : cpu->read()) turns.push_back(turn);
  }
  return turns;
}

std::chrono::nanoseconds SwitchTrace::foreign_time(const TestCgroup& cgroup) {
  std::set<std::uint64_t> ids{cgroup_id_of(cgroup.directory())};
  for (const auto& entry : std::filesystem::recursive_directory_iterator{cgroup.directory()}) {
    if (entry.is_directory()) ids.insert(cgroup_id_of(entry.path()));
  }
  std::chrono::nanoseconds time{};
  for (const HiddenTurn& turn : hidden_turns()) {
    if (ids.contains(turn.cgroup)) time += turn.start - turn.last_traced;
  }
  return time;
}

}  // namespace pmu::test
