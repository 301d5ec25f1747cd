#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "perf/events/event_spec.h"

namespace pmu {

/// `umask=0x3`, or a bare word: a one-bit field or an event's name.
struct Term {
  std::string key;
  std::optional<std::uint64_t> value;
  /// Written as `key=?`: the kernel's description leaves the value to the user.
  bool parameter = false;

  bool operator==(const Term&) const = default;
};

/// An event as the user spelled it, taken apart. Whether a host has it is the resolver's question.
struct EventName {
  std::string text;
  /// What stands before the first slash, if there is one: a PMU, or else an event.
  std::string pmu;
  /// With no `pmu`, the first is a bare term: the name.
  std::vector<Term> terms;
  /// From `name=`.
  std::string given_label;
  /// The modifiers' letters, and what they leave out.
  std::string modifiers;
  Exclusions exclude;
  /// The values of `cpu=`: numbers, ranges or names of PMUs. Empty for every CPU.
  std::vector<std::string> cpus;

  /// The value of the `event` label.
  [[nodiscard]] std::string label(Scope scope) const;
};

/// Reads `name[:modifiers]`, `pmu/name`, and `pmu/term,term=value/[modifiers]`, in which a name may
/// stand for the PMU. Letters that may be a unit mask, as in `:RD`, stay in the name.
/// The error has a cause and a remedy, but no `what`.
Result<EventName> parse_event_name(std::string_view text);

/// Where the slash stands that begins an event's terms. A breakpoint's length has one of its own.
std::size_t find_opening_slash(std::string_view text);

/// Reads `event=0x3c,edge`, as the files in a PMU's `events` directory hold it.
Result<std::vector<Term>> parse_terms(std::string_view text);

}  // namespace pmu
