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
  constexpr int kMostInstructions = 5000;
  if (compiled->ProgramSize() > kMostInstructions) {
    return Error{
        .reason = Reason::kInvalidInput,
        .cause = "the regular expression compiles to more than the limit of 5,000 instructions",
        .remedy = "use + or * in place of large counts, or split it"};
  }
  return Pattern{std::move(compiled), extent};
}

bool Pattern::matches(std::string_view text) const {
  // As the label shows it: RE2's `.` would not match a stray byte.
  const std::string shown = to_valid_utf8(text);
  return extent_ == Extent::kWhole ? RE2::FullMatch(shown, *expression_)
                                   : RE2::PartialMatch(shown, *expression_);
}

std::vector<std::string> Pattern::group_names() const {
  std::vector<std::string> names;
  for (const auto& [name, index] : expression_->NamedCapturingGroups()) names.push_back(name);
  return names;
}

std::vector<std::pair<std::string, std::string>> Pattern::named_groups_in(
    std::string_view text) const {
  const std::string shown = to_valid_utf8(text);
  std::vector<re2::StringPiece> groups(expression_->NumberOfCapturingGroups() + 1);
  std::vector<std::pair<std::string, std::string>> named;
  if (!expression_->Match(shown, 0, shown.size(),
                          extent_ == Extent::kWhole ? RE2::ANCHOR_BOTH : RE2::UNANCHORED,
                          groups.data(), static_cast<int>(groups.size()))) {
    return named;
  }
  for (const auto& [index, name] : expression_->CapturingGroupNames()) {
    named.emplace_back(name, std::string{groups[index].begin(), groups[index].end()});
  }
  return named;
}

bool Filter::admits(std::string_view name) const {
  const auto matches = [name](const Pattern& pattern) { return pattern.matches(name); };
  return (include.empty() || std::ranges::any_of(include, matches)) &&
         std::ranges::none_of(exclude, matches);
}

}  // namespace pmu
