#include "perf/events/terms.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/text.h"

namespace pmu {
namespace {

constexpr std::array<std::string_view, 3> kWordNames{"config", "config1", "config2"};

constexpr auto kSamplingTerms = std::to_array<std::string_view>(
    {"period", "freq", "time", "call-graph", "stack-size", "max-stack", "nr", "branch_type",
     "overwrite", "no-overwrite", "aux-output", "aux-action", "aux-sample-size", "ratio-to-prev",
     "percore", "metric-id"});

/// perf's terms that can be honoured with one value only.
struct FixedTerm {
  std::string_view key;
  bool nonzero;
  std::string_view otherwise;
};

constexpr std::array kFixedTerms{
    FixedTerm{"inherit", true, "children cannot be left out of one event"},
    FixedTerm{"no-inherit", false, "children cannot be left out of one event"},
    FixedTerm{"config3", false, "only config, config1 and config2 can be set"},
    FixedTerm{"config4", false, "only config, config1 and config2 can be set"},
};

std::optional<std::string> format_of(const Pmu& pmu, const std::string& name) {
  const std::string key = to_lower(name);
  if (const auto found = pmu.formats.find(key); found != pmu.formats.end()) return found->second;
  if (std::ranges::find(kWordNames, key) != kWordNames.end()) return key + ":0-63";
  return std::nullopt;
}

Error unknown_term(const Pmu& pmu, const std::string& name) {
  std::vector<std::string_view> known;
  for (const auto& [field, format] : pmu.formats) known.emplace_back(field);
  known.emplace_back("config");
  return {.reason = Reason::kUnknownEvent,
          .cause = fmt::format("the PMU {} has no term \"{}\"", pmu.name, name),
          .remedy = fmt::format("use its terms: {}", fmt::join(known, ", "))};
}

Result<> accept_without_field(const Pmu& pmu, const Term& term) {
  if (is_sampling_term(term.key)) return {};
  const auto* fixed = std::ranges::find(kFixedTerms, term.key, &FixedTerm::key);
  if (fixed == kFixedTerms.end()) return unknown_term(pmu, term.key);
  if ((term.value != 0) == fixed->nonzero) return {};
  return Error{.reason = Reason::kNotSupported,
               .cause = fmt::format("it sets {}, and {}", term.key, fixed->otherwise),
               .remedy = "drop that term"};
}

/// Spreads the value's bits, lowest first, over those that `format` lists: `config:0-7,32-35`.
Result<> set_field(ConfigWords& config, const Term& term, const std::string& format) {
  const auto parts = split(format, ':');
  const auto* word = std::ranges::find(kWordNames, parts.front());
  const auto bits = parse_cpu_list(parts.back());
  if (parts.size() != 2 || word == kWordNames.end() || !bits || bits->empty() ||
      bits->back() > 63) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = fmt::format("the term {} has the format \"{}\"", term.key, format),
                 .remedy = "use only terms that lie in config, config1 or config2"};
  }
  std::uint64_t& target = config.at(word - kWordNames.begin());
  std::uint64_t rest = term.value.value_or(1);
  for (const int bit : *bits) {
    target = (target & ~(std::uint64_t{1} << bit)) | (rest & 1) << bit;
    rest >>= 1;
  }
  if (rest == 0) return {};
  return Error{.reason = Reason::kUnknownEvent,
               .cause = fmt::format("{}={:#x} does not fit in the term's {} bits", term.key,
                                    term.value.value_or(1), bits->size()),
               .remedy = "check the value against this CPU's manual"};
}

}  // namespace

bool is_sampling_term(std::string_view key) {
  // `@name` is a setting for the driver of a trace.
  return key.starts_with('@') || std::ranges::count(kSamplingTerms, key) > 0;
}

bool names_an_event(const Pmu& pmu, const Term& term) {
  if (term.value || term.parameter) return false;
  return pmu.aliases.contains(to_lower(term.key)) ||
         (!format_of(pmu, term.key) && !is_sampling_term(term.key) &&
          std::ranges::count(kFixedTerms, term.key, &FixedTerm::key) == 0);
}

Result<ConfigWords> encode_terms(const Pmu& pmu, std::span<const Term> terms, ConfigWords config) {
  for (const Term& term : terms) {
    const auto format = format_of(pmu, term.key);
    if (!format) {
      PMU_TRY(accept_without_field(pmu, term));
    } else if (!term.parameter) {
      PMU_TRY(set_field(config, term, *format));
    } else if (std::ranges::none_of(terms, [&](const Term& other) {
                 return other.value && equal_ignoring_case(other.key, term.key);
               })) {
      return Error{.reason = Reason::kUnknownEvent,
                   .cause = fmt::format("it needs a value for {}", term.key),
                   .remedy = fmt::format("add {}=VALUE to its terms", term.key)};
    }
  }
  return config;
}

}  // namespace pmu
