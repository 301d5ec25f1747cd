#include "events/profiles.h"

#include "document/document.h"
#include "embedded/profiles.h"

namespace pmu {

Result<Profiles> embedded_profiles() {
  const auto document = parse_document(kEmbeddedProfiles, "profiles.yaml");
  PMU_TRY(document);
  Profiles profiles;
  for (const Node& profile : document->children) {
    for (const Node& members : profile.children) {
      GroupRequest group{.profile = profile.key};
      for (const Node& member : members.children) {
        const auto name = parse_event_name(member.text);
        PMU_TRY(name);
        group.events.push_back({.label = name->label(group.scope), .name = *name});
      }
      profiles[profile.key].push_back(std::move(group));
    }
  }
  return profiles;
}

}  // namespace pmu
