#include "exposition/collectors/collector_list.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.h"

namespace pmu {

void CollectorList::declare(Flags& flags) {
  for (ListedCollector& entry : entries_) {
    flags.on_or_off(fmt::format("collector.{}", entry.name), entry.on, std::string{entry.help});
    entry.collector->declare(flags);
  }
}

bool CollectorList::is_on(std::string_view name) const {
  const auto found = std::ranges::find(entries_, name, &ListedCollector::name);
  return found != entries_.end() && found->on;
}

Scopes CollectorList::scopes() const {
  Scopes scopes;
  for (const ListedCollector& entry : entries_) {
    if (entry.scope != nullptr) scopes.*entry.scope = false;
  }
  for (const ListedCollector& entry : entries_) {
    if (entry.scope != nullptr && entry.on) scopes.*entry.scope = true;
  }
  return scopes;
}

void CollectorList::add_duties(Duties& duties) const {
  for (const ListedCollector& entry : entries_) {
    if (entry.on) entry.collector->add_duties(duties);
  }
}

Result<> CollectorList::check_name(std::string_view name) const {
  if (std::ranges::find(entries_, name, &ListedCollector::name) != entries_.end()) return {};
  std::string remedy = "use ";
  for (const ListedCollector& entry : entries_) {
    if (&entry != &entries_.front()) remedy += &entry == &entries_.back() ? " or " : ", ";
    remedy += entry.name;
  }
  return Error{.what = "collect[]",
               .cause = fmt::format("there is no collector \"{}\"", to_valid_utf8(name)),
               .remedy = remedy};
}

CollectorList CollectorList::only(const std::vector<std::string_view>& names) const {
  CollectorList chosen = *this;
  for (ListedCollector& entry : chosen.entries_) {
    if (std::ranges::find(names, entry.name) == names.end()) entry.on = false;
  }
  return chosen;
}

}  // namespace pmu
