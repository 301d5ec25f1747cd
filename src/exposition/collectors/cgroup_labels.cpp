#include "exposition/collectors/cgroup_labels.h"

namespace pmu {

Labels render_cgroup_labels(const std::string& path, const Identity& identity,
                            bool (*is_taken)(std::string_view label)) {
  Labels labels{{"id", path}};
  for (const auto& [name, value] : identity.labels) {
    if (is_taken == nullptr || !is_taken(name)) labels.add(name, value);
  }
  return labels;
}

std::vector<Labels> render_cgroup_labels(const NamedTable& table,
                                         bool (*is_taken)(std::string_view label)) {
  std::vector<Labels> rows;
  rows.reserve(table.paths.size());
  for (std::size_t row = 0; row < table.paths.size(); ++row) {
    const Labels labels = render_cgroup_labels(*table.paths[row], *table.identities[row], is_taken);
    // A copy has no spare capacity.
    rows.push_back(labels);
  }
  return rows;
}

}  // namespace pmu
