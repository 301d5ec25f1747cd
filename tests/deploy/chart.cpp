#include "deploy/chart.h"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace pmu::test {

std::string source_path(const std::string& name) {
  return PMU_SOURCE_DIR "/" + name;
}

std::vector<std::string> source_files(const std::string& directory) {
  std::vector<std::string> files;
  for (const auto& entry : std::filesystem::directory_iterator{source_path(directory)}) {
    files.push_back(entry.path());
  }
  std::sort(files.begin(), files.end());
  return files;
}

std::vector<YAML::Node> of_kind(const std::string& kind, const std::string& manifests) {
  std::vector<YAML::Node> found;
  for (const YAML::Node& object : YAML::LoadAll(manifests)) {
    if (object.IsMap() && object["kind"].Scalar() == kind) found.push_back(object);
  }
  return found;
}

YAML::Node only(const std::string& kind, const std::string& manifests) {
  const auto found = of_kind(kind, manifests);
  if (found.size() != 1) throw std::runtime_error{"not exactly one " + kind + " in " + manifests};
  return found.front();
}

Arguments strings(const YAML::Node& list) {
  return list.as<Arguments>();
}

void Chart::SetUp() {
  constexpr int kNowhereToGetIt = 77;
  const Outcome found = run({source_path("scripts/conda-program"), "helm", "kubernetes-helm=4"});
  if (found.status == kNowhereToGetIt && ::secure_getenv("CI") == nullptr) {
    GTEST_SKIP() << "NOT TESTED: " << found.err;
  }
  ASSERT_EQ(found.status, 0) << found.err;
  helm_ = found.out.substr(0, found.out.find('\n'));
}

Outcome Chart::helm(const Arguments& command, const std::string& values) const {
  // No test may find the developer's cluster.
  return run(Arguments{"env", "KUBECONFIG=/dev/null", helm_} + command +
             Arguments{source_path("helm/pmu-exporter"), "--namespace=tools"} +
             (values.empty() ? Arguments{} : Arguments{"--set-json", values}));
}

std::string Chart::render(const std::string& values) const {
  const Outcome rendered = helm({"template", "--kube-version=1.34.0", "pmu"}, values);
  EXPECT_EQ(rendered.status, 0) << values << ": " << rendered.err;
  return rendered.out;
}

}  // namespace pmu::test
