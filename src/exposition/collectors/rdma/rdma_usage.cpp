#include "exposition/collectors/rdma/rdma_usage.h"

#include <set>

namespace pmu {
namespace {

/// A device that is merely unread for a while must not have its sets counted again.
constexpr std::uint64_t kUpdatesUntilForgotten = 1000;

/// Those of the path and its ancestors that the tree has.
std::vector<std::string> paths_above(std::string path, const RdmaUsage::Tree& tree) {
  std::vector<std::string> paths{"/"};
  for (; path.size() > 1; path.resize(path.rfind('/'))) {
    if (tree.has(path)) paths.push_back(path);
  }
  return paths;
}

void add_objects(std::map<std::string, CgroupUsage>& usage, const RdmaDevice& device,
                 const RdmaObjectsByThread& by_thread, const RdmaUsage::Tree& tree) {
  std::map<std::string, RdmaObjects> by_path;
  for (const auto& [thread, objects] : by_thread) by_path[tree.path_of(thread)] += objects;
  // The root has a value even for a device that nobody uses.
  by_path.try_emplace("/");
  for (const auto& [own_path, objects] : by_path) {
    for (const std::string& path : paths_above(own_path, tree)) {
      std::optional<RdmaObjects>& sum = usage[path][device.name].objects;
      if (!sum) sum.emplace();
      *sum += objects;
    }
  }
}

}  // namespace

std::map<std::string, CgroupUsage> RdmaUsage::update(std::span<const RdmaReader::Target> targets,
                                                     std::span<const RdmaReader::Reading> readings,
                                                     const Tree& tree) {
  ++updates_;
  std::map<std::string, CgroupUsage> usage;
  std::set<std::string> with_counters;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const RdmaDevice& device = targets[i].device;
    if (readings[i].objects) add_objects(usage, device, *readings[i].objects, tree);
    if (!readings[i].counter_sets) continue;
    add_counter_sets(device, *readings[i].counter_sets, tree);
    with_counters.insert(device.name);
  }
  std::erase_if(meters_, [this](const auto& meter) {
    return updates_ - meter.second.read_in_update > kUpdatesUntilForgotten;
  });
  std::erase_if(totals_, [&](const auto& total) { return !tree.has(total.first); });
  for (const auto& [path, devices] : totals_) {
    for (const auto& [name, total] : devices) {
      if (with_counters.contains(name)) usage[path][name].counters = total.counters;
    }
  }
  return usage;
}

void RdmaUsage::add_counter_sets(const RdmaDevice& device, const CounterSets& read,
                                 const Tree& tree) {
  Meter& meter = meters_[device.index];
  meter.read_in_update = updates_;
  for (const auto& [owner, port, counts] : meter.sets.advance(read.sets, tree.path_of)) {
    for (const std::string& path : paths_above(owner, tree)) {
      DeviceUsage::Totals& totals = totals_[path][device.name].counters[port];
      for (const auto& [counter, gain] : counts) totals[counter] += gain;
    }
  }
}

}  // namespace pmu
