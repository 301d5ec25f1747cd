#pragma once

#include <fmt/ranges.h>

#include "base/os/files.h"
#include "perf/events/hosts.h"
#include "support/cpu_trees.h"

namespace pmu::test {

/// A host of a CPU family, as its sysfs tree and cpuid show it.
struct Machine {
  Machine(const std::string& family, std::string id, std::string event_tables = "")
      : cpuid(std::move(id)), tables(std::move(event_tables)) {
    write_cpu_tree(sysfs, family);
  }

  [[nodiscard]] Catalog catalog() const {
    return read_catalog({.sysfs = sysfs.root(), .event_tables = tables}, cpuid,
                        value_of(read_topology(sysfs.root())));
  }

  TempTree sysfs;
  std::string cpuid;
  std::string tables;
};

/// Each encoding as `pmu config[,config1][ no-user][ no-kernel]`, or the reason and message.
inline std::string spelled(const Catalog& host, const std::string& text,
                           Scope scope = Scope::kCore) {
  const auto specs = resolve(host, scope, request(text, scope));
  if (!specs) return fmt::format("{} {}", name_of(specs.error().reason), specs.error().message());
  std::vector<std::string> lines;
  for (const EventSpec& spec : *specs) {
    lines.push_back(fmt::format("{} {:#x}{}{}{}", spec.pmu, spec.config[0],
                                spec.config[1] != 0 ? fmt::format(",{:#x}", spec.config[1]) : "",
                                spec.exclude.user ? " no-user" : "",
                                spec.exclude.kernel ? " no-kernel" : ""));
  }
  return fmt::to_string(fmt::join(lines, " + "));
}

}  // namespace pmu::test
