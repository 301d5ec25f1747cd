#include "exposition/collectors/rdma/workload_rdma.h"

#include <algorithm>
#include <set>

#include "base/os/files.h"
#include "infiniband/rdma/host_processes.h"

namespace pmu {
namespace {

/// A workload or a device that has just gone is no problem.
template <typename Value>
void note_problem(std::optional<Error>& first, const Result<Value>& result) {
  if (!result && !first && result.error().reason != Reason::kNotFound) first = result.error();
}

}  // namespace

WorkloadRdmaReading WorkloadRdmaReading::failed(const Error& problem) {
  return {
      .namespaces_problem = problem, .objects_problem = problem, .counter_sets_problem = problem};
}

WorkloadRdma::WorkloadRdma(HostPaths paths, std::unique_ptr<SelectedCgroups> cgroups)
    : paths_(std::move(paths)),
      cgroups_(std::move(cgroups)),
      namespaces_(paths_.procfs),
      threads_(paths_.procfs) {}

Result<> WorkloadRdma::reconfigure(SelectedCgroups::Settings settings) {
  by_path_.clear();
  return cgroups_->reconfigure(std::move(settings));
}

WorkloadRdmaReading WorkloadRdma::read(const Filter& devices, Instant deadline) {
  follow_cgroups();
  WorkloadRdmaReading reading;
  const RdmaNamespaceMode mode = read_rdma_namespace_mode(paths_.sysfs);
  if (mode == RdmaNamespaceMode::kNone) return reading;
  if (const auto seen = require_host_processes(paths_.procfs, cgroups_->hierarchy().root); !seen) {
    return WorkloadRdmaReading::failed(seen.error());
  }
  const std::vector<RdmaReader::Target> targets = find_devices(mode, devices, deadline, reading);
  const std::vector<RdmaReader::Reading> results = reader_.read(targets, deadline);
  // A thread that the dumps name may be in a cgroup that was made meanwhile.
  follow_cgroups();
  add_adapters(targets, results, reading);
  add_usage(targets, results, reading);
  return reading;
}

void WorkloadRdma::follow_cgroups() {
  if (cgroups_->poll()) by_path_.clear();
}

std::vector<WorkloadNamespaces::Visit> WorkloadRdma::plan_visits(RdmaNamespaceMode mode,
                                                                 WorkloadRdmaReading& reading) {
  if (mode == RdmaNamespaceMode::kExclusive) {
    const auto host = NetworkNamespace::of_process(paths_.procfs, "1");
    if (host) {
      auto [visits, problem] =
          namespaces_.plan(cgroups_->hierarchy(), cgroups_->entries(), host->inode,
                           read_number(paths_.sysfs + "/kernel/uevent_seqnum"));
      reading.namespaces_problem = std::move(problem);
      visits.insert(visits.begin(), {*host});
      return std::move(visits);
    }
    reading.namespaces_problem = host.error();
  }
  const auto own = NetworkNamespace::of_process("/proc", "self");
  if (own) return {{*own}};
  reading = WorkloadRdmaReading::failed(own.error());
  return {};
}

std::vector<RdmaReader::Target> WorkloadRdma::find_devices(RdmaNamespaceMode mode,
                                                           const Filter& devices, Instant deadline,
                                                           WorkloadRdmaReading& reading) {
  const std::vector<WorkloadNamespaces::Visit> visits = plan_visits(mode, reading);
  std::vector<NetworkNamespace> places;
  for (const auto& visit : visits) places.push_back(visit.place);
  const auto lists = reader_.list(places, deadline);
  std::vector<RdmaReader::Target> targets;
  // A device that moves between two visits is in both lists.
  std::set<std::uint32_t> indexes;
  for (std::size_t i = 0; i < visits.size(); ++i) {
    const auto& [place, owner] = visits[i];
    if (owner == 0) {
      note_problem(reading.objects_problem, lists[i]);
      note_problem(reading.counter_sets_problem, lists[i]);
    } else {
      note_problem(reading.namespaces_problem, lists[i]);
    }
    if (!lists[i]) continue;
    if (owner != 0 && lists[i]->empty()) namespaces_.report_vacant(visits[i]);
    // The infiniband collector has the ports of the host.
    const auto tenant = owner == 0 ? std::nullopt : std::optional{owner};
    for (const RdmaDevice& device : *lists[i]) {
      if (devices.admits(device.name) && indexes.insert(device.index).second) {
        targets.push_back({place, device, tenant});
      }
    }
  }
  return targets;
}

void WorkloadRdma::add_adapters(std::span<const RdmaReader::Target> targets,
                                std::span<const RdmaReader::Reading> results,
                                WorkloadRdmaReading& reading) {
  // A name need only be unique within a namespace, and a series must not stand twice.
  std::set<std::pair<const Entry*, std::string_view>> shown;
  for (std::size_t i = 0; i < targets.size(); ++i) {
    const auto& adapter = results[i].adapter;
    note_problem(reading.namespaces_problem, adapter);
    const std::string& name = targets[i].device.name;
    const Entry* entry = targets[i].tenant ? shown_as(*targets[i].tenant) : nullptr;
    if (entry == nullptr || !shown.emplace(entry, name).second) continue;
    const std::optional<Labels> labels = labels_of(*entry);
    if (!labels) continue;
    if (adapter) {
      reading.adapters.push_back({*labels, {.adapters = {*adapter}}});
    } else if (const std::string_view reason = unread_reason(adapter.error()); !reason.empty()) {
      reading.adapters.push_back({*labels, {.unread = {{name, reason}}}});
    }
  }
}

void WorkloadRdma::add_usage(std::span<const RdmaReader::Target> targets,
                             std::span<const RdmaReader::Reading> results,
                             WorkloadRdmaReading& reading) {
  for (const RdmaReader::Reading& result : results) {
    note_problem(reading.objects_problem, result.objects);
    note_problem(reading.counter_sets_problem, result.counter_sets);
    reading.has_counter_sets |= result.counter_sets && result.counter_sets->are_turned_on;
  }
  const CgroupEntries& entries = cgroups_->entries();
  if (by_path_.empty()) {
    for (const auto& [id, entry] : entries) by_path_.emplace(entry.path, &entry);
  }
  // A thread often uses every device of the host.
  std::unordered_map<ThreadId, std::string> paths;
  const auto path_of = [&](ThreadId thread) {
    const auto [known, is_new] = paths.try_emplace(thread);
    if (is_new) known->second = threads_.path_of(thread, cgroups_->hierarchy(), entries);
    return known->second;
  };
  const auto has = [&](const std::string& path) { return by_path_.contains(path); };
  for (auto& [path, devices] : usage_.update(targets, results, {path_of, has})) {
    const auto entry = by_path_.find(path);
    if (entry == by_path_.end() || !entry->second->is_selected) continue;
    if (auto labels = labels_of(*entry->second)) {
      reading.usage.push_back({*std::move(labels), std::move(devices)});
    }
  }
  threads_.forget_unused();
}

const WorkloadRdma::Entry* WorkloadRdma::shown_as(CgroupId owner) const {
  const CgroupEntries& entries = cgroups_->entries();
  const std::vector<const Entry*> lineage = lineage_of(entries, owner);
  if (lineage.empty()) return nullptr;
  // A pod's containers share its devices, so selecting one of them selects those too.
  const auto is_selected_child = [owner](const auto& other) {
    return other.second.is_selected && other.second.cgroup->parent_id() == owner;
  };
  if (lineage[0]->is_selected || std::ranges::any_of(entries, is_selected_child)) return lineage[0];
  const auto nearest = std::ranges::find(lineage, true, &Entry::is_selected);
  return nearest == lineage.end() ? nullptr : *nearest;
}

std::optional<Labels> WorkloadRdma::labels_of(const Entry& entry) {
  const Namer::Verdict verdict = cgroups_->name(entry);
  if (verdict.waiting) return std::nullopt;
  return render_rdma_owner(entry.path, *verdict.identity);
}

}  // namespace pmu
