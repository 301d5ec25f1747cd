#include "base/pattern.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "base/text.h"

namespace pmu {

Result<Pattern> Pattern::compile(std::string_view expression, Extent extent) {
  RE2::Options options;
  options.set_log_errors(false);
  auto compiled = std::make_shared<const RE2>(std::string{expression}, options);
  if (!compiled->ok()) {
    return Error{.reason = Reason::kInvalidInput,
                 .cause = fmt::format("\"{}\" is not a regular expression: {}", expression,
                                      compiled->error()),
                 .remedy = "use RE2's syntax, in which any text is .* and not *"};
  }
  return Pattern{std::move(compiled), extent};
}

bool Pattern::matches(std::string_view text) const {
  // As the label shows it: RE2's `.` would not match a stray byte.
  const std::string shown = to_valid_utf8(text);
  return extent_ == Extent::kWhole ? RE2::FullMatch(shown, *expression_)
                                   : RE2::PartialMatch(shown, *expression_);
}

bool Filter::admits(std::string_view name) const {
  const auto matches = [name](const Pattern& pattern) { return pattern.matches(name); };
  return (include.empty() || std::ranges::any_of(include, matches)) &&
         std::ranges::none_of(exclude, matches);
}

}  // namespace pmu
