#include "perf/events/host_names.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.h"
#include "perf/events/fixed_events.h"
#include "perf/events/modifiers.h"

namespace pmu {
namespace {

constexpr std::string_view kToolEvents =
    "duration_time user_time system_time has_pmem num_cores num_cpus num_cpus_online num_dies "
    "num_packages smt_on system_tsc_freq core_wide target_cpu";

bool is_event_here(const Catalog& catalog, std::string_view word) {
  if (find_fixed_event(word) || is_tool_event(word)) return true;
  const auto knows = [&](const Pmu& pmu) { return catalog.find_alias(pmu, word).has_value(); };
  if (std::ranges::any_of(catalog.pmus, knows)) return true;
  if (catalog.absent_cpu_pmu && knows(*catalog.absent_cpu_pmu)) return true;
  return catalog.pmu_in_tables && !catalog.pmu_in_tables(word).empty();
}

bool ends_in_modifiers(const Catalog& catalog, std::string_view whole, std::string_view rest) {
  if (find_fixed_event(rest) || is_tool_event(rest)) return true;
  if (is_event_here(catalog, whole)) return false;
  return std::ranges::count(rest, ':') == 1 || is_event_here(catalog, rest);
}

bool begins_with_event(const Catalog& catalog, const EventName& name) {
  const auto is_meant = [&](const Pmu& pmu) { return pmu.answers_to(name.pmu); };
  if (name.pmu.empty() || name.pmu == "cpu" || std::ranges::any_of(catalog.pmus, is_meant))
    return false;
  // No PMU has a colon in its name, and a tracepoint has.
  return name.pmu.find(':') != std::string::npos || is_event_here(catalog, name.pmu);
}

/// The tracepoints that the event's name matches, if it is a pattern.
std::vector<EventRequest> matches_of(const Catalog& catalog, const EventRequest& event) {
  if (event.custom || !is_tracepoint_pattern(event.name) || !catalog.all_tracepoints) return {};
  const EventName name = disambiguate(catalog, event.name);
  if (!name.pmu.empty() || !name.given_label.empty()) return {};
  const std::string& glob = name.terms.front().key;
  std::vector<EventRequest> matches;
  for (const std::string& tracepoint : catalog.all_tracepoints()) {
    if (!matches_glob(glob, tracepoint)) continue;
    EventName match = name;
    match.text.replace(0, glob.size(), tracepoint);
    match.terms.front().key = tracepoint;
    matches.push_back({.label = match.text, .name = match});
  }
  return matches;
}

}  // namespace

EventName disambiguate(const Catalog& catalog, EventName name) {
  if (name.pmu == "tool" && !name.terms.empty() && is_tool_event(name.terms.front().key)) {
    name.pmu.clear();
  } else if (begins_with_event(catalog, name)) {
    name.terms.insert(name.terms.begin(), {.key = std::exchange(name.pmu, {})});
  }
  if (name.terms.empty()) return name;
  std::string& word = name.terms.front().key;
  // The shortest run of letters first, because `X:RD:D` has a mask and a modifier.
  std::string_view rest = word;
  std::string letters;
  for (std::size_t colon = rest.rfind(':');
       colon != std::string_view::npos && are_modifiers(rest.substr(colon + 1));
       colon = rest.rfind(':')) {
    letters.insert(0, rest.substr(colon + 1));
    rest = rest.substr(0, colon);
    const bool has_more =
        rest.find(':') != std::string_view::npos && are_modifiers(rest.substr(rest.rfind(':') + 1));
    if (has_more && !is_event_here(catalog, rest)) continue;
    if (!ends_in_modifiers(catalog, word, rest)) break;
    word.resize(rest.size());
    name.modifiers.insert(0, letters);
    name.exclude = apply_modifiers(name.modifiers);
    break;
  }
  return name;
}

bool is_tracepoint_pattern(const EventName& name) {
  const std::string_view head = std::string_view{name.text}.substr(0, name.text.find('/'));
  return is_glob(head) && head.find(':') != std::string_view::npos;
}

GroupRequest expand_globs(const Catalog& catalog, GroupRequest group, std::size_t& room) {
  for (EventRequest& event : std::exchange(group.events, {})) {
    std::vector<EventRequest> matches = matches_of(catalog, event);
    if (matches.empty() || matches.size() - 1 > room) matches = {std::move(event)};
    room -= matches.size() - 1;
    std::ranges::move(matches, std::back_inserter(group.events));
  }
  return group;
}

bool is_wall_time(const EventName& name) {
  constexpr std::string_view kPmu = "tool/";
  std::string_view text = name.text;
  if (text.starts_with(kPmu)) text.remove_prefix(kPmu.size());
  return equal_ignoring_case(text.substr(0, text.find_first_of(":/,")), "duration_time");
}

bool is_tool_event(std::string_view word) {
  return std::ranges::count(words(kToolEvents), to_lower(word)) > 0;
}

}  // namespace pmu
