// Counts perf events for a piece of code, on the calling thread.
//
//   const pmu::Counts counts = pmu::count({"cycles", "page-faults"}, [] { work(); });
#pragma once

#include <linux/perf_event.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace pmu {
inline namespace v1 {

/// What the library throws. `what()` says what failed, why, and what to do.
class CountError : public std::runtime_error {
 public:
  CountError(std::string_view reason, const std::string& message);
  ~CountError() override;

  /// `no_pmu`, `unknown_event`, `not_supported`, `permission`, `group_too_large`,
  /// `descriptor_limit` or `invalid_argument`.
  [[nodiscard]] std::string_view reason() const noexcept { return reason_.what(); }

 private:
  std::runtime_error reason_;  // a string that is copied without throwing
};

/// Something to count.
class Event {
 public:
  /// As perf names it: `cycles`, `page-faults:k`, `cpu/event=0xd1,umask=0x20,name=l3_miss/`.
  Event(const char* name) : name_(name) {}
  Event(std::string name) : name_(std::move(name)) {}
  /// Opened as it stands, but for `size`, `read_format`, `disabled` and `enable_on_exec`.
  Event(std::string name, const perf_event_attr& attributes)
      : name_(std::move(name)), raw_(sizeof attributes) {
    std::memcpy(raw_.data(), &attributes, sizeof attributes);
  }

  [[nodiscard]] const std::string& name() const noexcept { return name_; }
  /// Empty for an event by name. Bytes, because perf_event_attr grows with the kernel's headers.
  [[nodiscard]] const std::vector<unsigned char>& raw() const noexcept { return raw_; }

 private:
  std::string name_;
  std::vector<unsigned char> raw_;
};

struct CountOptions {
  /// Keeps the thread on this CPU while it is counted.
  std::optional<int> cpu = {};
  /// Counts the kernel's work too, for names without a modifier. This needs privilege.
  bool include_kernel = false;
  /// Schedules the events as one group, so that all of them see the same instructions.
  bool grouped = false;
  /// A directory of vendor tables, in the layout of intel/perfmon or of the kernel's pmu-events.
  std::string event_tables = {};
};

struct Count {
  /// The event's name, or its `name=` term.
  std::string name;
  /// What was counted during `time_running`.
  std::uint64_t value = 0;
  /// How long the thread ran, and for how much of that the event had a counter.
  std::chrono::nanoseconds time_enabled{};
  std::chrono::nanoseconds time_running{};
  /// `value` scaled to all of `time_enabled`. Empty if the event never had a counter.
  std::optional<std::uint64_t> scaled = {};
};

/// One `Count` for each event, in the order of the events.
class Counts {
 public:
  /// Throws if no event has this name.
  [[nodiscard]] const Count& at(std::string_view name) const;
  [[nodiscard]] const Count& operator[](std::size_t index) const { return counts_[index]; }
  [[nodiscard]] std::size_t size() const noexcept { return counts_.size(); }
  [[nodiscard]] std::vector<Count>::const_iterator begin() const { return counts_.begin(); }
  [[nodiscard]] std::vector<Count>::const_iterator end() const { return counts_.end(); }

 private:
  friend class ScopedCount;
  std::vector<Count> counts_;
};

/// Open counters, for any number of counts on the thread that made the set.
class CounterSet {
 public:
  /// Throws, with nothing left open, unless every event can be counted.
  explicit CounterSet(const std::vector<Event>& events, const CountOptions& options = {});
  CounterSet(CounterSet&&) noexcept = default;
  CounterSet& operator=(CounterSet&&) noexcept = default;

  /// Counts one call of `work`. What it throws passes through.
  template <typename Work>
  Counts count(Work&& work);

 private:
  friend class ScopedCount;
  class State;
  std::shared_ptr<State> state_;
};

/// Counts for as long as it lives, and then fills `result`, also when an exception ends the scope.
class ScopedCount {
 public:
  [[nodiscard]] ScopedCount(CounterSet& set, Counts& result);
  ScopedCount(const ScopedCount&) = delete;
  ScopedCount& operator=(const ScopedCount&) = delete;
  ~ScopedCount();

 private:
  std::shared_ptr<CounterSet::State> state_;
  Counts& result_;
  std::vector<Count> pending_;
};

template <typename Work>
Counts CounterSet::count(Work&& work) {
  Counts counts;
  {
    const ScopedCount scope{*this, counts};
    static_cast<void>(std::forward<Work>(work)());
  }
  return counts;
}

/// Opens the events, counts one call of `work`, and closes them.
template <typename Work>
Counts count(const std::vector<Event>& events, const CountOptions& options, Work&& work) {
  return CounterSet{events, options}.count(std::forward<Work>(work));
}

template <typename Work>
Counts count(const std::vector<Event>& events, Work&& work) {
  return CounterSet{events}.count(std::forward<Work>(work));
}

namespace detail {
std::vector<Event> encodings_of(const std::string& name, const CountOptions& options);
}  // namespace detail

/// What the name stands for here, without opening it: one for each kind of core that has the event.
inline std::vector<perf_event_attr> attributes_of(const std::string& name,
                                                  const CountOptions& options = {}) {
  std::vector<perf_event_attr> all;
  for (const Event& event : detail::encodings_of(name, options)) {
    perf_event_attr& one = all.emplace_back();
    std::memcpy(&one, event.raw().data(), std::min(event.raw().size(), sizeof one));
    one.size = sizeof one;
  }
  return all;
}

}  // namespace v1
}  // namespace pmu
