#pragma once

#include <string>
#include <string_view>

#include "base/result.h"
#include "perf/events/event_spec.h"

namespace pmu {

/// Whether the text is one or more of perf's modifiers. Their case matters, but `U` and `K`, which
/// perf lacks, stand for `u` and `k`.
bool are_modifiers(std::string_view letters);

/// The error has no `what`.
Result<> expect_modifiers(std::string_view letters);

/// Takes `:u`, `:uk` or `:u:k` off the end. Other colons belong to the name: `sched:sched_switch`.
/// So do letters other than `u`, `k`, `h`, `H` and `G`, which may spell a unit mask.
std::string take_modifiers(std::string_view& text);

/// Whether a privilege level is among the letters.
bool names_a_level(std::string_view letters);

/// As in perf, naming a level leaves out the other levels, and naming the host or its guests leaves
/// out the other side. What the letters do not speak of stays as in `exclude`.
Exclusions apply_modifiers(std::string_view letters, Exclusions exclude = {});

/// Gives the event what the letters ask for. Fails where they need sampling, and where the kernel
/// would open the event and then count nothing or ignore an exclusion. The error has no `what`.
Result<> modify(EventSpec& spec, std::string_view letters, std::string_view cpuid);

}  // namespace pmu
