#include "perf/events/profiles.h"

#include <algorithm>
#include <span>

#include "base/document/document.h"
#include "base/numbers.h"
#include "base/text.h"
#include "embedded/profiles.h"

namespace pmu {
namespace {

/// A single value stands for a list of one.
std::span<const Node> items_of(const Node* node) {
  if (node == nullptr) return {};
  return node->kind == Node::Kind::kList ? std::span{node->children} : std::span{node, 1};
}

std::vector<std::string> texts_of(const Node* node) {
  std::vector<std::string> texts;
  for (const Node& item : items_of(node)) texts.push_back(item.text);
  return texts;
}

/// `event`, `4 * event`, `slots * event` or `-3 * slots * event`.
Result<WeightedEvent> parse_weighted_event(std::string_view text) {
  const auto parts = words(text);
  const auto name = parse_event_name(parts.empty() ? "" : parts.back());
  PMU_TRY(name);
  WeightedEvent event{.name = *name};
  for (const std::string_view factor : std::span{parts}.first(parts.size() - 1)) {
    if (factor == "slots") {
      event.times_slots = true;
    } else if (const auto number = parse_real(factor)) {
      event.weight = static_cast<std::int64_t>(*number);
    } else if (factor != "*") {
      return Error{.reason = Reason::kInvalidInput, .cause = "a weight is no number"};
    }
  }
  return event;
}

Result<Recipe> read_recipe(const Node& node) {
  Recipe recipe{.cpus = texts_of(node.find("cpus")), .revisions = texts_of(node.find("revisions"))};
  if (const Node* smt = node.find("smt")) recipe.smt = smt->text == "true";
  if (const Node* has = node.find("has")) {
    const auto name = parse_event_name(has->text);
    PMU_TRY(name);
    recipe.has = *name;
  }
  for (const Node& group : items_of(node.find("groups"))) {
    std::vector<LabelSum>& sums = recipe.groups.emplace_back();
    for (const Node& entry : group.children) {
      sums.push_back({.label = entry.key});
      for (const Node& item : items_of(&entry)) {
        const auto event = parse_weighted_event(item.text);
        PMU_TRY(event);
        sums.back().events.push_back(*event);
      }
    }
  }
  return recipe;
}

void extend(Profile& profile, const Profile& base) {
  profile.extends = base.name;
  profile.labels.insert(profile.labels.begin(), base.labels.begin(), base.labels.end());
  profile.never_zero.insert(profile.never_zero.end(), base.never_zero.begin(),
                            base.never_zero.end());
  profile.recipes.insert(profile.recipes.end(), base.recipes.begin(), base.recipes.end());
}

}  // namespace

Result<std::vector<Profile>> embedded_profiles() {
  const auto document = parse_document(kEmbeddedProfiles, "profiles.yaml");
  PMU_TRY(document);
  std::vector<Profile> profiles;
  for (const Node& node : document->children) {
    Profile profile{.name = node.key,
                    .labels = texts_of(node.find("labels")),
                    .never_zero = texts_of(node.find("never_zero"))};
    if (const Node* about = node.find("about")) profile.about = about->text;
    if (const Node* scope = node.find("scope"); scope != nullptr && scope->text == "uncore") {
      profile.scope = Scope::kUncore;
    }
    for (const Node& item : items_of(node.find("recipes"))) {
      auto recipe = read_recipe(item);
      PMU_TRY(recipe);
      profile.recipes.push_back(*std::move(recipe));
    }
    for (const std::string& name : texts_of(node.find("extends"))) {
      const auto base = std::ranges::find(profiles, name, &Profile::name);
      if (base == profiles.end()) {
        return Error{.reason = Reason::kInvalidInput, .cause = "no earlier profile is " + name};
      }
      extend(profile, *base);
    }
    profiles.push_back(std::move(profile));
  }
  return profiles;
}

}  // namespace pmu
