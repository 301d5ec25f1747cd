#pragma once

#include <vector>

#include "counting/monitor/snapshot.h"
#include "exposition/series/labels.h"

namespace pmu {

/// `id` and the labels of the identity, less those that `is_taken` names. A config's rule may give
/// any label, and a line that had one twice would spoil the scrape.
Labels render_cgroup_labels(const std::string& path, const Identity& identity,
                            bool (*is_taken)(std::string_view label) = nullptr);

/// For each row.
std::vector<Labels> render_cgroup_labels(const NamedTable& table,
                                         bool (*is_taken)(std::string_view label) = nullptr);

}  // namespace pmu
