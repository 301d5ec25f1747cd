#include "resctrl/own_groups.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/numbers.h"

namespace pmu::resctrl {
namespace {

constexpr std::string_view kGroupPrefix = "pmu-exporter-";

Refusal declined(Obstacle obstacle, std::string cause, std::string remedy) {
  return {obstacle,
          {.reason = Reason::kLimit,
           .what = "cannot make a monitoring group",
           .cause = std::move(cause),
           .remedy = std::move(remedy)}};
}

}  // namespace

OwnGroups::OwnGroups(Filesystem& filesystem, const Features& features,
                     std::function<void(const GroupName&)> before_removal)
    : filesystem_(filesystem), features_(features), before_removal_(std::move(before_removal)) {}

OwnGroups::~OwnGroups() {
  for (const GroupName& group : all()) filesystem_.remove(group);
}

bool OwnGroups::survey() {
  const bool had_lock = std::exchange(has_lock_, filesystem_.take_lock());
  existing_.clear();
  controls_.clear();
  for (GroupName& group : filesystem_.groups()) {
    if (group.monitor.empty()) controls_.push_back(group.control);
    existing_.insert(std::move(group));
  }
  return has_lock_ && !had_lock;
}

GroupName OwnGroups::name_for(CgroupId owner, const std::string& control) {
  return {control, fmt::format("{}{}", kGroupPrefix, owner)};
}

CgroupId OwnGroups::owner_of(const GroupName& group) const {
  if (!has_lock_ || !group.monitor.starts_with(kGroupPrefix)) return 0;
  return parse_unsigned(std::string_view{group.monitor}.substr(kGroupPrefix.size())).value_or(0);
}

std::vector<GroupName> OwnGroups::all() const {
  std::vector<GroupName> own;
  std::ranges::copy_if(existing_, std::back_inserter(own),
                       [&](const GroupName& group) { return owner_of(group) != 0; });
  return own;
}

std::vector<GroupName> OwnGroups::of(CgroupId owner) const {
  std::vector<GroupName> own;
  for (const std::string& control : controls_) {
    if (GroupName group = name_for(owner, control); has_lock_ && exists(group)) {
      own.push_back(std::move(group));
    }
  }
  return own;
}

std::size_t OwnGroups::room() const {
  const std::size_t most = std::min(features_.ids, features_.max_groups.value_or(SIZE_MAX));
  return most - std::min(most, existing_.size());
}

std::optional<Refusal> OwnGroups::make(const GroupName& group) {
  if (!has_lock_) {
    return declined(Obstacle::kOtherExporter, "another pmu-exporter makes them on this host",
                    "turn the collector on in one exporter only");
  }
  if (const auto most = features_.max_groups; most && existing_.size() >= *most) {
    return declined(Obstacle::kMaxGroups,
                    fmt::format("the limit of {} groups for all tools together is reached", *most),
                    "select fewer cgroups, or see --collector.resctrl.max-groups");
  }
  if (!has_free_counters(filesystem_.path(), features_)) {
    return declined(Obstacle::kMaxGroups, "the CPU's bandwidth counters are all assigned",
                    "select fewer cgroups");
  }
  auto refusal = filesystem_.make(group);
  if (refusal) return refusal;
  existing_.insert(group);
  if (std::ranges::count(controls_, group.control) == 0) controls_.push_back(group.control);
  return std::nullopt;
}

void OwnGroups::remove(const GroupName& group) {
  before_removal_(group);
  filesystem_.remove(group);
  existing_.erase(group);
}

}  // namespace pmu::resctrl
