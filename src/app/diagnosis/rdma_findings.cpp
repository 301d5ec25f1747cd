#include "app/diagnosis/rdma_findings.h"

#include <fmt/core.h>

#include "base/os/files.h"
#include "base/os/thread.h"
#include "cgroups/discovery/hierarchy.h"
#include "infiniband/rdma/host_processes.h"
#include "infiniband/rdma/netlink_socket.h"
#include "infiniband/rdma/network_namespace.h"

namespace pmu {
namespace {

constexpr std::string_view kRdmaTopic = "RDMA workloads";

/// A PCI function keeps its directory `infiniband` when its device moves to another namespace, but
/// sysfs hides the device in it.
std::vector<std::string> find_hidden_functions(const std::string& sysfs) {
  const std::string root = sysfs + "/bus/pci/devices/";
  auto functions = list_directory(root);
  if (!functions) return {};
  std::erase_if(*functions, [&](const std::string& function) {
    const auto devices = list_directory(root + function + "/infiniband");
    return !devices || !devices->empty();
  });
  return *std::move(functions);
}

/// Takes the steps that a workload's namespace needs, in the host's.
Result<> try_entering_namespaces(const std::string& procfs) {
  const auto host = NetworkNamespace::of_process(procfs, "1");
  PMU_TRY(host);
  Result<> entered;
  // The thread is joined as its handle ends.
  PMU_TRY(start_thread([&] { entered = host->enter_anew(); }));
  PMU_TRY(entered);
  PMU_TRY(mount_private_sysfs());
  return {};
}

Result<> try_rdma_collector(const HostPaths& paths, RdmaNamespaceMode mode) {
  const auto hierarchy = find_hierarchy(paths);
  PMU_TRY(hierarchy);
  PMU_TRY(require_host_processes(paths.procfs, hierarchy->root));
  if (mode == RdmaNamespaceMode::kExclusive) PMU_TRY(try_entering_namespaces(paths.procfs));
  if (mode != RdmaNamespaceMode::kNone) PMU_TRY(open_rdma_socket());
  return {};
}

Finding judge_rdma_collector(const HostPaths& paths) {
  const RdmaNamespaceMode mode = read_rdma_namespace_mode(paths.sysfs);
  Finding finding{.topic = kRdmaTopic};
  if (const auto works = try_rdma_collector(paths, mode); !works) {
    finding.summary = works.error().what + ": " + works.error().cause;
    finding.flag(Finding::Level::kProblem, works.error().remedy);
  } else if (mode == RdmaNamespaceMode::kNone) {
    finding.summary = "no RDMA driver is loaded";
  } else if (mode == RdmaNamespaceMode::kShared) {
    finding.summary = "shared netns mode; objects and counter sets are read for each workload";
  } else {
    finding.summary = "exclusive netns mode; the network namespaces of workloads can be read";
  }
  return finding;
}

}  // namespace

void add_rdma_finding(std::vector<Finding>& findings, const HostPaths& paths,
                      bool collector_is_on) {
  if (collector_is_on) return findings.push_back(judge_rdma_collector(paths));
  const std::vector<std::string> hidden = find_hidden_functions(paths.sysfs);
  if (hidden.empty()) return;
  findings.push_back({.topic = kRdmaTopic,
                      .level = Finding::Level::kWarning,
                      .summary = fmt::format(
                          "no series for {}{}: hidden in another network namespace", hidden[0],
                          hidden.size() > 1 ? fmt::format(" and {} more", hidden.size() - 1) : ""),
                      .remedy = "read the virtual functions of pods with --collector.rdma"});
}

}  // namespace pmu
