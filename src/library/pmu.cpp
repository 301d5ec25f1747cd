#include "pmu/pmu.h"

#include <fmt/core.h>
#include <unistd.h>

#include <type_traits>

#include "library/pinning.h"
#include "library/thread_counters.h"

namespace pmu {
namespace {

[[noreturn]] void throw_error(const Error& error) {
  throw CountError{
      error.reason == Reason::kInvalidInput ? "invalid_argument" : name_of(error.reason),
      error.message()};
}

[[noreturn]] void throw_misuse(std::string what, std::string cause, std::string remedy) {
  throw_error({Reason::kInvalidInput, std::move(what), std::move(cause), std::move(remedy)});
}

template <typename T>
T or_throw(Result<T>&& result) {
  if (!result) throw_error(result.error());
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

Catalog catalog_for(const CountOptions& options) {
  const HostPaths paths{.event_tables = options.event_tables};
  // A thread's events name no CPU, and the kernel's generic names need no sysfs.
  const auto topology = read_topology(paths.sysfs);
  return read_catalog(paths, "", topology ? *topology : Topology{.online = {0}});
}

}  // namespace

inline namespace v1 {

CountError::CountError(std::string_view reason, const std::string& message)
    : std::runtime_error{message}, reason_{std::string{reason}} {}

CountError::~CountError() = default;

const Count& Counts::at(std::string_view name) const {
  const auto found = std::ranges::find(counts_, name, &Count::name);
  if (found != counts_.end()) return *found;
  throw_misuse(fmt::format("there is no count of \"{}\"", name),
               counts_.empty() ? "no count has ended yet" : "no event has this name",
               counts_.empty() ? "read the counts after the scope" : "spell it as the event was");
}

class [[gnu::visibility("hidden")]] CounterSet::State {
 public:
  State(std::vector<std::string> labels, ThreadCounters counters, std::optional<int> cpu)
      : labels_(std::move(labels)), counters_(std::move(counters)), cpu_(cpu) {}

  /// Returns the counts to fill in, so that stopping allocates nothing.
  std::vector<Count> start() {
    if (::gettid() != thread_) {
      throw_misuse("cannot start counting", "the set counts the thread that made it, not this one",
                   "make a CounterSet on each thread");
    }
    if (counting_) {
      throw_misuse("cannot start counting", "the set is counting already",
                   "make a second CounterSet for the inner scope");
    }
    std::vector<Count> counts;
    counts.reserve(labels_.size());
    for (const std::string& label : labels_) counts.push_back({.name = label});
    if (cpu_) or_throw(pinning_.pin(thread_, *cpu_));
    counting_ = true;
    counters_.start();
    return counts;
  }

  void stop(std::span<Count> counts) {
    // A child that was forked inside the scope shares the descriptors, and must not stop them.
    if (::getpid() != process_) return;
    counters_.stop(counts);
    counting_ = false;
    if (cpu_) pinning_.release(thread_);
  }

 private:
  std::vector<std::string> labels_;
  ThreadCounters counters_;
  std::optional<int> cpu_;
  Pinning pinning_;
  pid_t process_ = ::getpid();
  pid_t thread_ = ::gettid();
  bool counting_ = false;
};

CounterSet::CounterSet(const std::vector<Event>& events, const CountOptions& options) {
  const Catalog catalog = catalog_for(options);
  const ThreadPlan plan = or_throw(plan_for_thread(catalog, events, options));
  state_ = std::make_shared<State>(plan.labels, or_throw(ThreadCounters::open(plan, catalog)),
                                   options.cpu);
}

ScopedCount::ScopedCount(CounterSet& set, Counts& result) : state_(set.state_), result_(result) {
  if (!state_) throw_misuse("cannot start counting", "the set was moved from", "use the new one");
  pending_ = state_->start();
}

ScopedCount::~ScopedCount() {
  state_->stop(pending_);
  result_.counts_ = std::move(pending_);
}

std::vector<Event> detail::encodings_of(const std::string& name, const CountOptions& options) {
  const Event event{name};
  const ThreadPlan plan = or_throw(plan_for_thread(catalog_for(options), {&event, 1}, options));
  std::vector<Event> encodings;
  for (const auto& group : plan.groups) {
    for (const ThreadMember& member : group) {
      if (!member.auxiliary) encodings.push_back(member.encoded);
    }
  }
  return encodings;
}

}  // namespace v1
}  // namespace pmu
