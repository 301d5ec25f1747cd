#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"

namespace re2 {
class RE2;
}

namespace pmu {

/// A regular expression in RE2's syntax, as Prometheus and node_exporter take them.
class Pattern {
 public:
  enum class Extent { kWhole, kAnywhere };

  /// The error has a cause and a remedy, but no `what`.
  static Result<Pattern> compile(std::string_view expression, Extent extent);

  [[nodiscard]] bool matches(std::string_view text) const;
  [[nodiscard]] std::vector<std::string> group_names() const;
  /// The name and the text of each named group; none unless it matches.
  [[nodiscard]] std::vector<std::pair<std::string, std::string>> named_groups_in(
      std::string_view text) const;

 private:
  Pattern(std::shared_ptr<const re2::RE2> expression, Extent extent)
      : expression_(std::move(expression)), extent_(extent) {}

  std::shared_ptr<const re2::RE2> expression_;
  Extent extent_;
};

struct Filter {
  /// Empty includes everything.
  std::vector<Pattern> include;
  std::vector<Pattern> exclude;

  [[nodiscard]] bool admits(std::string_view name) const;
};

}  // namespace pmu
