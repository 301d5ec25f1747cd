#include "app/cli/capture_setup.h"

#include "base/os/files.h"
#include "cgroups/discovery/hierarchy.h"

namespace pmu {

namespace {

/// The id of a cgroup that is given by its id or by its directory. `root` is where the counted
/// tree is mounted here, or empty.
std::string cgroup_id_of(const std::string& path, const std::string& root) {
  const std::string usual = "/sys/fs/cgroup";
  // With --url, the tree may be mounted where it is not here.
  std::vector<std::string> mounts{usual + "/unified", usual + "/perf_event", root};
  // On cgroup v1, the directory may be in another controller's tree.
  const std::string controller = path.substr(0, path.find('/', usual.size() + 1));
  if (!path_exists(usual + "/cgroup.procs") && path.starts_with(usual + '/') &&
      path_exists(controller + "/cgroup.procs")) {
    mounts.push_back(controller);
  }
  mounts.push_back(usual);
  for (const std::string& mount : mounts) {
    if (!mount.empty() && (path + '/').starts_with(mount + '/'))
      return path == mount ? "/" : path.substr(mount.size());
  }
  return path;
}

}  // namespace

Result<ComposedCapture> compose_capture(RecordChoices choices, const Invocation& invocation) {
  if (!choices.cgroups.empty()) {
    const auto tree = find_hierarchy(invocation.exporter.host.paths);
    for (std::string& path : choices.cgroups) path = cgroup_id_of(path, tree ? tree->root : "");
  }
  auto body = make_record_body(choices, invocation.config_file, invocation.exporter.host);
  PMU_TRY(body);
  auto request = parse_capture_request(body->json);
  if (request) return ComposedCapture{*std::move(body), *std::move(request)};
  return without_line(request.error(), "request");
}

CaptureEnvironment capture_environment(const ExporterSettings& settings) {
  return {.host = settings.host,
          .fabric = settings.for_captures(settings.make_fabric()),
          .excluded_cpus = [excluded = settings.counting.excluded] { return excluded; }};
}

Result<> check_command_words(const std::vector<std::string>& positional,
                             const std::vector<std::string>& after_dashes) {
  if (positional.empty() || (!after_dashes.empty() && after_dashes.front() == positional.front()))
    return {};
  return Error{.what = positional.front() + " is not a flag", .remedy = "put -- before a command"};
}

}  // namespace pmu
