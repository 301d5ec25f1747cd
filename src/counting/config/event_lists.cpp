#include "counting/config/event_lists.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <tuple>

#include "base/text.h"
#include "counting/config/custom_events.h"
#include "perf/events/event_list.h"
#include "perf/events/modifiers.h"
#include "perf/events/profiles.h"
#include "perf/events/terms.h"

namespace pmu {
namespace {

using Groups = std::vector<GroupRequest>;

/// An entry of a list of events: a group, or an event's text.
struct Entry {
  Field field;
  std::string text;
};

/// perf's rarer letters could be the name in cAdvisor's `pmu/name`, unless a value was given.
bool closes_terms(std::string_view first, std::string_view last) {
  const std::size_t slash = last.find('/');
  if (slash == std::string_view::npos) return false;
  const bool has_value = first.find('=') < first.find(':') || last.find('=') < slash;
  return last.find_first_not_of(":ukh", slash + 1) == std::string_view::npos ||
         (has_value && are_modifiers(last.substr(last.find_last_of("/:") + 1)) &&
          last.rfind('/') == slash);
}

/// YAML reads perf's `{a,b}` as a map without values. This gives the text back.
std::optional<std::string> group_in_braces(const Node& node) {
  if (node.kind != Node::Kind::kMap || node.children.empty()) return std::nullopt;
  std::vector<std::string_view> keys;
  for (const Node& child : node.children) {
    if (child.kind != Node::Kind::kNull) return std::nullopt;
    keys.emplace_back(child.key);
  }
  return fmt::format("{{{}}}", fmt::join(keys, ","));
}

/// In YAML's `[a, b]` form, `cpu/event=0x3c,umask=1/` is cut at its comma. This joins the pieces.
std::vector<Entry> entries_of(const Field& list) {
  const std::vector<Field> items = list.items();
  const auto is_plain = [&](std::size_t i) {
    return i < items.size() && items[i].node().kind == Node::Kind::kScalar &&
           !items[i].node().quoted;
  };
  const auto slashes = [&](std::size_t i) { return std::ranges::count(items[i].node().text, '/'); };

  std::vector<Entry> entries;
  for (std::size_t i = 0; i < items.size(); ++i) {
    Entry& entry = entries.emplace_back(Entry{items[i], std::string{trim(items[i].node().text)}});
    if (!is_plain(i) || slashes(i) != 1) continue;
    std::size_t last = i + 1;
    while (is_plain(last) && slashes(last) == 0) ++last;
    if (!is_plain(last) || !closes_terms(entry.text, items[last].node().text)) continue;
    while (i < last) entry.text.append(",").append(items[++i].node().text);
  }
  return entries;
}

bool count_alike(const EventRequest& left, const EventRequest& right) {
  const auto meaning = [](const EventRequest& event) {
    std::vector<Term> terms = event.name.terms;
    std::erase_if(terms, [](const Term& term) { return is_sampling_term(term.key); });
    return std::tuple{terms, event.name.exclude, event.name.pmu, event.name.cpus, event.custom};
  };
  return meaning(left) == meaning(right);
}

/// Reads the events of one section.
class SectionReader {
 public:
  SectionReader(Scope scope, CustomEvents custom, std::size_t& event_count)
      : scope_(scope), custom_(std::move(custom)), event_count_(event_count) {}

  Result<> read_list(const Field& list, Groups& groups) {
    for (const Entry& entry : entries_of(list)) {
      if (entry.field.node().kind != Node::Kind::kList) {
        auto listed = read_events(entry);
        PMU_TRY(listed);
        std::ranges::move(*listed, std::back_inserter(groups));
        continue;
      }
      GroupRequest group{.scope = scope_};
      for (const Entry& member : entries_of(entry.field)) {
        auto listed = read_events(member);
        PMU_TRY(listed);
        for (GroupRequest& part : *listed) {
          if (part.scope != scope_) {
            groups.push_back(std::move(part));
            continue;
          }
          std::ranges::move(part.events, std::back_inserter(group.events));
          group.weak |= part.weak;
        }
      }
      if (!group.events.empty()) groups.push_back(std::move(group));
    }
    return {};
  }

  void warn_of_unused() const {
    for (const auto& [name, event] : custom_) {
      if (!event.used) event.field.warn(name + " is defined but not counted", "list it in events");
    }
  }

 private:
  Result<Groups> read_events(const Entry& entry) {
    const auto in_braces = group_in_braces(entry.field.node());
    if (entry.field.node().kind != Node::Kind::kScalar && !in_braces) {
      return entry.field.error("expected an event's name",
                               "write a name or one list of names, with no space after a colon");
    }
    auto groups = to_groups(in_braces.value_or(entry.text));
    if (!groups) return entry.field.error(groups.error());
    for (GroupRequest& group : *groups) {
      for (EventRequest& event : group.events) {
        use_custom(event);
        PMU_TRY(enrol(entry.field, event));
      }
    }
    return groups;
  }

  [[nodiscard]] Result<Groups> to_groups(const std::string& text) const {
    // A custom event's name is free text, so it is looked up before it is parsed.
    if (!custom_.contains(text)) return parse_event_list(text, scope_);
    return Groups{{.scope = scope_, .events = {{.name = {.text = text}}}}};
  }

  void use_custom(EventRequest& event) {
    if (const auto whole = custom_.find(event.name.text); whole != custom_.end()) {
      whole->second.used = true;
      event = whole->second.request;
    } else if (event.name.pmu.empty()) {
      // The letters that a unit mask could be spelled with are still in the name.
      const std::string& word = event.name.terms[0].key;
      const std::size_t colon = word.rfind(':');
      const bool has_letters = !custom_.contains(word) && colon != std::string::npos &&
                               are_modifiers(word.substr(colon + 1));
      const auto modified = custom_.find(has_letters ? word.substr(0, colon) : word);
      if (modified == custom_.end()) return;
      if (has_letters) event.name.modifiers += word.substr(colon + 1);
      modified->second.used = true;
      event.custom = modified->second.request.custom;
    }
  }

  Result<> enrol(const Field& field, const EventRequest& event) {
    if (++event_count_ > kMaxEvents) {
      return field.error(fmt::format("more events than the limit of {}", kMaxEvents), "list fewer");
    }
    // Uncore events of different PMUs may share a label: their series differ in `pmu`.
    const std::string pmu = scope_ == Scope::kUncore ? event.name.pmu : "";
    const EventRequest& first = by_label_.try_emplace({pmu, event.label}, event).first->second;
    if (!count_alike(first, event)) {
      return field.error(fmt::format("{} already names {}", first.label, first.name.text),
                         "give each event a name of its own");
    }
    return {};
  }

  Scope scope_;
  CustomEvents custom_;
  std::size_t& event_count_;
  std::map<std::pair<std::string, std::string>, EventRequest> by_label_;
};

Result<> add_profiles(const Field& list, Groups& groups) {
  const auto profiles = embedded_profiles();
  PMU_TRY(profiles);
  std::vector<std::string_view> names;
  for (const Profile& profile : *profiles) names.emplace_back(profile.name);

  for (const Field& item : list.items()) {
    const auto index = item.one_of(names);
    PMU_TRY(index);
    const Profile& profile = (*profiles)[*index];
    if (std::ranges::find(groups, profile.name, &GroupRequest::profile) == groups.end()) {
      groups.push_back({.scope = profile.scope, .profile = profile.name});
    }
  }
  return {};
}

}  // namespace

Result<Groups> read_groups(const Field& root, const Groups& defaults) {
  Groups groups;
  std::optional<Field> first_list;
  std::size_t event_count = 0;
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    const auto section = root.find(name_of(scope));
    if (!section) continue;
    auto custom = read_custom_events(*section, scope);
    PMU_TRY(custom);
    SectionReader reader{scope, *std::move(custom), event_count};
    if (const auto list = section->find("events")) {
      if (!first_list) first_list = list;
      PMU_TRY(reader.read_list(*list, groups));
    }
    reader.warn_of_unused();
  }

  if (const auto profiles = root.find("profiles")) {
    PMU_TRY(add_profiles(*profiles, groups));
  } else if (!first_list) {
    return defaults;
  } else if (groups.empty()) {
    return first_list->error("no events are listed",
                             "list one, or add `profiles: [basic]`; `profiles: []` counts none");
  }
  return groups;
}

}  // namespace pmu
