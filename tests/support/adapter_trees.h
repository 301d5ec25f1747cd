#pragma once

#include <cstdint>
#include <string>

#include "support/temp_tree.h"

namespace pmu::test {

/// Writes an mlx5 device with one 100 Gb/s port into a sysfs tree. Its counters all differ, and
/// begin at `first_value`. Returns the port's directory, from the tree's root.
std::string write_adapter(const TempTree& sysfs, const std::string& name,
                          std::uint64_t first_value = 1);

/// Changes a file at a stroke, as the kernel does.
void set_counter(const TempTree& sysfs, const std::string& file, std::uint64_t value);

}  // namespace pmu::test
