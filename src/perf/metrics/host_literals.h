#pragma once

#include <map>
#include <string>

#include "perf/events/catalog.h"

namespace pmu {

/// The value of each `#literal` on this host, by its name in lower case.
using HostLiterals = std::map<std::string, Result<double>>;

HostLiterals read_host_literals(const Catalog& catalog, const HostPaths& paths);

/// Fails for a name that no host has. The error has no `what`.
Result<> check_literal(std::string_view name);

/// perf's `strcmp_cpuid_str`. An Arm core also matches the ids of its earlier revisions.
bool is_cpu_of(const Catalog& catalog, const std::string& id);

}  // namespace pmu
