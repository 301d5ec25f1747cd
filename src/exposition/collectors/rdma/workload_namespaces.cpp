#include "exposition/collectors/rdma/workload_namespaces.h"

#include <algorithm>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

/// A cgroup's claim to the namespace that it is in. The least wins.
struct NamespaceClaim {
  enum class Rank { kPod, kWorkload, kAnyCgroup };

  Rank rank = Rank::kAnyCgroup;
  CgroupId owner = 0;

  auto operator<=>(const NamespaceClaim&) const = default;
};

NamespaceClaim claim_of(const CgroupEntries& entries, CgroupId id) {
  using enum CgroupKind;
  NamespaceClaim claim{.owner = id};
  for (const SelectedCgroups::Entry* entry : lineage_of(entries, id)) {
    const CgroupKind kind = entry->kind;
    if (kind == kPod) return {NamespaceClaim::Rank::kPod, entry->cgroup->id};
    if (claim.rank == NamespaceClaim::Rank::kAnyCgroup &&
        (kind == kContainer || kind == kJob || kind == kVm || kind == kService)) {
      claim = {NamespaceClaim::Rank::kWorkload, entry->cgroup->id};
    }
  }
  return claim;
}

/// Keeps those that have waited longest. Each begins with the round of its last turn.
template <typename Item>
void keep_longest_waiting(std::vector<std::pair<std::uint64_t, Item>>& items) {
  if (items.size() <= WorkloadNamespaces::kRechecked) return;
  const auto end = items.begin() + WorkloadNamespaces::kRechecked;
  std::ranges::nth_element(items, end, {}, &std::pair<std::uint64_t, Item>::first);
  items.erase(end, items.end());
}

}  // namespace

WorkloadNamespaces::Plan WorkloadNamespaces::plan(const Hierarchy& hierarchy,
                                                  const CgroupEntries& entries,
                                                  std::uint64_t host_inode,
                                                  std::optional<std::uint64_t> uevents) {
  ++round_;
  uevents_ = uevents;
  update_members(hierarchy, entries, host_inode);
  const std::map<std::uint64_t, Visit> places = group_members(entries, host_inode);
  // With another owner it may be a new namespace that has the old one's inode.
  std::erase_if(vacant_, [&](const auto& vacancy) {
    const auto found = places.find(vacancy.first);
    return found == places.end() || found->second.owner != vacancy.second.owner;
  });

  Plan plan;
  std::vector<std::pair<std::uint64_t, const Visit*>> doubtful;
  for (const auto& [inode, visit] : places) {
    const auto vacancy = vacant_.find(inode);
    if (vacancy == vacant_.end()) {
      plan.visits.push_back(visit);
    } else if (!uevents || uevents != vacancy->second.uevents) {
      doubtful.emplace_back(vacancy->second.visited_in_round, &visit);
    }
  }
  keep_longest_waiting(doubtful);
  for (const auto& [round, visit] : doubtful) {
    plan.visits.push_back(*visit);
    vacant_.erase(visit->place.inode);
  }
  for (const auto& [id, member] : members_) {
    if (member.problem && !plan.problem) plan.problem = member.problem;
  }
  return plan;
}

void WorkloadNamespaces::report_vacant(const Visit& visit) {
  vacant_.insert_or_assign(visit.place.inode, Vacancy{visit.owner, uevents_, round_});
}

void WorkloadNamespaces::update_members(const Hierarchy& hierarchy, const CgroupEntries& entries,
                                        std::uint64_t host_inode) {
  std::erase_if(members_, [&](const auto& member) { return !entries.contains(member.first); });
  std::vector<std::pair<std::uint64_t, const SelectedCgroups::Entry*>> known;
  for (const auto& [id, entry] : entries) {
    if (id == kMachineRoot) continue;
    Member& member = members_[id];
    // A namespace that will be entered needs a process that is still in it.
    const bool is_entered =
        member.place && member.place->inode != host_inode && !vacant_.contains(member.place->inode);
    if (!member.is_settled || is_entered) {
      look_at(member, hierarchy.directory_of(entry.path));
    } else {
      known.emplace_back(member.looked_in_round, &entry);
    }
  }
  keep_longest_waiting(known);
  for (const auto& [round, entry] : known) {
    look_at(members_[entry->cgroup->id], hierarchy.directory_of(entry->path));
  }
}

void WorkloadNamespaces::look_at(Member& member, const std::string& directory) const {
  // Some may have ended, or be hidden from this pid namespace.
  constexpr std::size_t kMostProcessesTried = 4;
  Member seen{.looked_in_round = round_};
  const auto listed = read_file(directory + "/cgroup.procs", 0);
  std::vector<std::string_view> pids;
  if (listed) pids = words(*listed);
  pids.resize(std::min(pids.size(), kMostProcessesTried));
  for (const std::string_view pid : pids) {
    auto place = NetworkNamespace::of_process(procfs_, pid);
    if (place) {
      seen.place = *std::move(place);
      seen.problem.reset();
      break;
    }
    if (place.error().reason != Reason::kNotFound) seen.problem = place.error();
  }
  const auto inode_of = [](const Member& of) { return of.place ? of.place->inode : 0; };
  seen.is_settled = member.looked_in_round != 0 && inode_of(seen) == inode_of(member);
  member = std::move(seen);
}

std::map<std::uint64_t, WorkloadNamespaces::Visit> WorkloadNamespaces::group_members(
    const CgroupEntries& entries, std::uint64_t host_inode) const {
  std::map<std::uint64_t, Visit> places;
  std::map<std::uint64_t, NamespaceClaim> claims;
  for (const auto& [id, member] : members_) {
    if (!member.place || member.place->inode == host_inode) continue;
    const NamespaceClaim claim = claim_of(entries, id);
    const auto [best, is_first] = claims.try_emplace(member.place->inode, claim);
    if (!is_first && best->second <= claim) continue;
    best->second = claim;
    places.insert_or_assign(member.place->inode, Visit{*member.place, claim.owner});
  }
  return places;
}

}  // namespace pmu
