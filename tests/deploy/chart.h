#pragma once

#include <gmock/gmock.h>
#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

#include "support/process.h"

namespace pmu::test {

/// A path in the source tree.
std::string source_path(const std::string& name);

/// The files in a directory of the source tree, in order.
std::vector<std::string> source_files(const std::string& directory);

std::vector<YAML::Node> of_kind(const std::string& kind, const std::string& manifests);

/// The one object of that kind.
YAML::Node only(const std::string& kind, const std::string& manifests);

Arguments strings(const YAML::Node& list);

/// For tests that need Helm, which is fetched on first use.
class Chart : public testing::Test {
 protected:
  void SetUp() override;

  /// Runs a command of Helm on the chart. `values` are as for `--set-json`.
  [[nodiscard]] Outcome helm(const Arguments& command, const std::string& values = "") const;
  /// The manifests of the release `pmu` in the namespace `tools`.
  [[nodiscard]] std::string render(const std::string& values = "") const;

 private:
  std::string helm_;
};

}  // namespace pmu::test
