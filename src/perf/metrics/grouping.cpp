#include "perf/metrics/grouping.h"

#include <algorithm>

namespace pmu {
namespace {

using Events = std::vector<MetricEvent>;

/// Nothing can be split off the group that `slots` leads, so it takes no more than every CPU that
/// has it can hold beside the NMI watchdog.
constexpr std::ptrdiff_t kMostBesideSlots = 4;

class Packer {
 public:
  Packer(const Catalog& catalog, const TryGroup& try_group)
      : catalog_(catalog), try_group_(try_group) {}

  /// The events that the kernel reads from one register must all be in one group.
  void start_with_topdown(std::span<const Events> by_metric) {
    Events group;
    for (const Events& events : by_metric) {
      for (const MetricEvent& event : events) {
        if (is_topdown(event) && placed_.emplace(key_of(event), groups_.size()).second) {
          group.push_back(event);
        }
      }
    }
    if (!group.empty()) groups_.push_back(std::move(group));
  }

  void add(const Events& metric) {
    std::map<std::string, Events> by_place;
    for (const MetricEvent& event : metric) by_place[place_of(event)].push_back(event);
    for (const auto& [place, events] : by_place) add_of_one_place(events);
  }

  [[nodiscard]] std::vector<GroupRequest> requests() const {
    std::vector<GroupRequest> requests;
    for (const Events& group : groups_) {
      if (!group.empty()) requests.push_back(request_of(group));
    }
    return requests;
  }

 private:
  /// How many of a metric's events each group has.
  using Shares = std::map<std::size_t, std::size_t>;
  using Key = std::pair<Scope, std::string>;

  static Key key_of(const MetricEvent& event) { return {event.scope, event.request.label}; }

  static GroupRequest request_of(const Events& events) {
    GroupRequest request{.scope = events.front().scope, .weak = true};
    for (const MetricEvent& event : events) request.events.push_back(event.request);
    return request;
  }

  [[nodiscard]] bool is_topdown(const MetricEvent& event) const {
    return is_topdown_register(catalog_.pmus, event.specs.front());
  }

  /// Only events of one place compete for counters. All kinds of core are one.
  [[nodiscard]] std::string place_of(const MetricEvent& event) const {
    const std::string& name = event.specs.front().pmu;
    const auto pmu = std::ranges::find(catalog_.pmus, name, &Pmu::name);
    if (pmu == catalog_.pmus.end()) return name;
    return pmu->kind == Pmu::Kind::kCpu ? "" : std::string{pmu->family()};
  }

  void add_of_one_place(const Events& events) {
    Events missing;
    Shares held;
    for (const MetricEvent& event : events) {
      if (const auto group = placed_.find(key_of(event)); group != placed_.end()) {
        ++held[group->second];
      } else {
        missing.push_back(event);
      }
    }
    if (held.size() > 1 && merge(held, missing)) return;
    if (missing.empty()) return;
    if (!held.empty()) {
      const auto most = std::ranges::max_element(held, {}, &Shares::value_type::second);
      if (join(most->first, missing)) return;
    }
    const std::size_t first = groups_.size();
    for (const MetricEvent& event : missing) {
      if (groups_.size() > first && join(groups_.size() - 1, {event})) continue;
      placed_.emplace(key_of(event), groups_.size());
      groups_.push_back({event});
    }
  }

  bool merge(const Shares& held, Events moving) {
    const auto second = std::next(held.begin());
    for (auto other = second; other != held.end(); ++other) {
      std::ranges::copy(groups_[other->first], std::back_inserter(moving));
    }
    if (!join(held.begin()->first, moving)) return false;
    for (auto other = second; other != held.end(); ++other) groups_[other->first].clear();
    return true;
  }

  bool join(std::size_t group, const Events& events) {
    Events joined = groups_[group];
    joined.insert(joined.end(), events.begin(), events.end());
    if (!fits(joined)) return false;
    groups_[group] = std::move(joined);
    for (const MetricEvent& event : events) placed_[key_of(event)] = group;
    return true;
  }

  /// A refusal that an event also gets alone says nothing of the room.
  [[nodiscard]] bool fits(const Events& events) const {
    const auto is_general = [&](const MetricEvent& event) { return !is_topdown(event); };
    if (is_topdown(events.front()) &&
        std::ranges::count_if(events, is_general) > kMostBesideSlots) {
      return false;
    }
    const GroupRequest request = request_of(events);
    for (const PlannedGroup& group : make_plan(catalog_, request.scope, {&request, 1}).groups) {
      const auto [cpu, refusal] = try_group_(group.members, group.cpus);
      if (refusal && refusal->member > 0 &&
          !try_group_({&group.members[refusal->member], 1}, {cpu}).refusal) {
        return false;
      }
      // The instances of an uncore PMU are alike.
      if (request.scope == Scope::kUncore) break;
    }
    return true;
  }

  const Catalog& catalog_;
  const TryGroup& try_group_;
  std::vector<Events> groups_;
  std::map<Key, std::size_t> placed_;
};

}  // namespace

bool is_topdown_register(std::span<const Pmu> pmus, const EventSpec& spec) {
  constexpr std::uint64_t kSlots = 0x400;
  constexpr std::uint64_t kFirstShare = 0x8000;
  constexpr std::uint64_t kShareIndex = 0x700;
  const auto pmu = std::ranges::find(pmus, spec.pmu, &Pmu::name);
  const std::uint64_t config = spec.config[0];
  return pmu != pmus.end() && pmu->type == spec.type && pmu->aliases.contains("slots") &&
         (config == kSlots || (config & ~kShareIndex) == kFirstShare);
}

std::vector<GroupRequest> group_events(const Catalog& catalog, std::vector<Events> by_metric,
                                       const TryGroup& try_group) {
  Packer packer{catalog, try_group};
  packer.start_with_topdown(by_metric);
  // The small ones first: they can be kept whole, and the large ones are built from them.
  std::ranges::stable_sort(by_metric, {}, [](const Events& events) { return events.size(); });
  for (const Events& metric : by_metric) packer.add(metric);
  return packer.requests();
}

}  // namespace pmu
