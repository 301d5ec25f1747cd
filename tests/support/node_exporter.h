#pragma once

#include <stdexcept>

#include "support/exporter.h"

namespace pmu::test {

/// Debian's node_exporter, with only its InfiniBand collector. It is ready once constructed.
class NodeExporter {
 public:
  static constexpr const char* kInstalled = "prometheus-node-exporter";

  explicit NodeExporter(const std::string& sysfs, const std::string& program = kInstalled)
      : program_({program, "--web.listen-address=127.0.0.1:0", "--collector.disable-defaults",
                  "--collector.infiniband", "--web.disable-exporter-metrics",
                  "--path.sysfs=" + sysfs}) {
    if (!eventually([this] { return port() != 0; })) {
      throw std::runtime_error{"node_exporter did not start:\n" + program_.err()};
    }
  }

  [[nodiscard]] int port() const { return port_in_log(program_.err()); }
  Child& process() { return program_.child(); }

 private:
  Program program_;
};

}  // namespace pmu::test
