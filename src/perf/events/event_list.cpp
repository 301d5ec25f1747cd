#include "perf/events/event_list.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <functional>

#include "base/text.h"
#include "perf/events/host_names.h"
#include "perf/events/modifiers.h"
#include "perf/events/resolver.h"

namespace pmu {
namespace {

constexpr std::string_view kListMarks = ",{}";

Error bad_list(std::string cause) {
  return {.reason = Reason::kInvalidInput,
          .cause = std::move(cause),
          .remedy = "put commas between events, and braces around a group: {a,b},c"};
}

/// The length of the event at the start of the text. Commas between its slashes are its own.
std::size_t event_length(std::string_view text) {
  const std::size_t mark = std::min(text.find_first_of(kListMarks), text.size());
  const std::size_t opening = find_opening_slash(text);
  if (opening >= mark) return mark;
  const std::size_t closing = text.find('/', opening + 1);
  if (closing == std::string_view::npos) return mark;
  const std::size_t end = std::min(text.find_first_of(kListMarks, closing), text.size());
  std::string_view letters = trim(text.substr(closing + 1, end - closing - 1));
  if (letters.starts_with(':')) letters.remove_prefix(1);
  // Else it is cAdvisor's `pmu/name`, and that slash is the next event's.
  const std::string_view first_term = text.substr(opening, mark - opening);
  const bool closes =
      letters.empty() || are_modifiers(letters) || first_term.find('=') < first_term.find(':');
  return closes ? end : mark;
}

Result<EventName> with_group_modifiers(const EventName& member, std::string_view letters) {
  std::string added;
  for (const char letter : letters) {
    const bool changes_the_event =
        std::string_view{"WpPSbX"}.find(letter) == std::string_view::npos;
    if (changes_the_event && member.modifiers.find(letter) == std::string::npos) added += letter;
  }
  if (added.empty()) return member;
  const bool is_closed =
      !member.pmu.empty() && member.text.rfind('/') != find_opening_slash(member.text);
  const bool joins = is_closed || !member.modifiers.empty() || member.text.ends_with(':');
  return parse_event_name(fmt::format("{}{}{}", member.text, joins ? "" : ":", added));
}

/// Takes a list apart from the front.
class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  Result<std::vector<GroupRequest>> read() {
    std::vector<GroupRequest> groups;
    do {
      auto group = read_group();
      PMU_TRY(group);
      groups.push_back(*std::move(group));
    } while (take(','));
    if (!rest_.empty()) return bad_list(fmt::format("a comma is missing before \"{}\"", rest_));
    return groups;
  }

 private:
  bool take(char mark) {
    rest_ = trim(rest_);
    const bool present = rest_.starts_with(mark);
    if (present) rest_.remove_prefix(1);
    return present;
  }

  std::string_view take_text(std::size_t length) {
    const std::string_view text = rest_.substr(0, length);
    rest_.remove_prefix(text.size());
    return trim(text);
  }

  Result<GroupRequest> read_group() {
    // Before a brace this is the group's name, which only perf's reports show.
    const std::string_view first = take_text(event_length(rest_));
    if (first.find_first_of("/: ") != std::string_view::npos || !take('{'))
      return to_group({first}, "");
    std::vector<std::string_view> members;
    do {
      members.push_back(take_text(event_length(rest_)));
    } while (take(','));
    if (take('{')) return bad_list("a group cannot hold a group");
    if (!take('}')) return bad_list("a group lacks its closing brace");
    if (!take(':')) return to_group(members, "");
    const std::string_view letters = take_text(rest_.find_first_of(kListMarks));
    PMU_TRY(expect_modifiers(letters));
    return to_group(members, letters);
  }

  static Result<GroupRequest> to_group(const std::vector<std::string_view>& members,
                                       std::string_view letters) {
    GroupRequest group{.weak = letters.find('W') != std::string_view::npos};
    for (const std::string_view text : members) {
      const auto member = parse_event_name(text);
      PMU_TRY(member);
      const auto name = with_group_modifiers(*member, letters);
      PMU_TRY(name);
      group.events.push_back({.name = *name});
    }
    return group;
  }

  std::string_view rest_;
};

Result<std::vector<GroupRequest>> parse_and_place(
    std::string_view text, const std::function<Scope(const EventName&)>& place) {
  const auto listed = ListReader{text}.read();
  PMU_TRY(listed);
  std::vector<GroupRequest> groups;
  for (const GroupRequest& group : *listed) {
    GroupRequest core{.scope = Scope::kCore, .weak = group.weak};
    GroupRequest uncore{.scope = Scope::kUncore, .weak = group.weak};
    for (const EventRequest& event : group.events) {
      GroupRequest& part = place(event.name) == Scope::kCore ? core : uncore;
      part.events.push_back({.label = event.name.label(part.scope), .name = event.name});
    }
    if (!core.events.empty()) groups.push_back(std::move(core));
    if (!uncore.events.empty()) groups.push_back(std::move(uncore));
  }
  return groups;
}

}  // namespace

Result<std::vector<GroupRequest>> parse_event_list(std::string_view text, Scope scope) {
  return parse_and_place(
      text, [&](const EventName& name) { return is_wall_time(name) ? Scope::kUncore : scope; });
}

Result<std::vector<GroupRequest>> parse_event_list(std::string_view text, const Catalog& catalog) {
  return parse_and_place(text, [&](const EventName& name) { return scope_of(catalog, name); });
}

Scope scope_of(const Catalog& catalog, const EventName& name) {
  const auto specs = resolve(catalog, Scope::kCore, {.name = name});
  return !specs && is_wrong_scope(specs.error()) ? Scope::kUncore : Scope::kCore;
}

std::string to_event_list(const GroupRequest& group) {
  std::vector<std::string_view> texts;
  texts.reserve(group.events.size());
  for (const EventRequest& event : group.events) texts.emplace_back(event.name.text);
  if (texts.size() == 1) return std::string{texts.front()};
  return fmt::format("{{{}}}{}", fmt::join(texts, ","), group.weak ? ":W" : "");
}

}  // namespace pmu
