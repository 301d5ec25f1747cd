#include "recording/sample.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <nlohmann/json.hpp>

#include "base/text.h"

namespace pmu {
namespace {

constexpr std::array<std::string_view, 3> kSourceNames{"core", "uncore", "infiniband"};

void append_quoted(std::string& out, std::string_view text) {
  const auto plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  if (std::ranges::all_of(text, plain)) {
    out.append(1, '"').append(text).append(1, '"');
  } else {
    out += nlohmann::json(to_valid_utf8(text)).dump();
  }
}

template <typename Number>
void append_number(std::string& out, Number number) {
  std::array<char, 32> digits{};
  out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr);
}

template <typename Number>
void append_members(std::string& out, const std::vector<std::pair<std::string, Number>>& members) {
  std::string_view separator;
  for (const auto& [name, number] : members) {
    if (!std::isfinite(number)) continue;
    out += std::exchange(separator, ",");
    append_quoted(out, name);
    out += ':';
    append_number(out, number);
  }
}

}  // namespace

std::string_view name_of(SampleSource source) {
  return kSourceNames.at(static_cast<std::size_t>(source));
}

std::optional<SampleSource> parse_sample_source(std::string_view name) {
  for (std::size_t index = 0; index < kSourceNames.size(); ++index) {
    if (kSourceNames.at(index) == name) return static_cast<SampleSource>(index);
  }
  return std::nullopt;
}

std::optional<std::uint64_t> Sample::value_of(std::string_view event) const {
  for (const auto& [name, value] : values) {
    if (name == event) return value;
  }
  return std::nullopt;
}

double Sample::ratio_of(std::string_view event) const {
  for (const auto& [name, ratio] : ratios) {
    if (name == event) return ratio;
  }
  return 1;
}

void append_json(std::string& out, const Sample& sample) {
  out += R"({"seq":)";
  append_number(out, sample.seq);
  out += R"(,"time_ns":)";
  append_number(out, sample.time_ns);
  out += R"(,"interval_ns":)";
  append_number(out, sample.interval_ns);
  out.append(R"(,"source":")").append(name_of(sample.source)).append(R"(","id":)");
  append_quoted(out, sample.id);
  out += R"(,"values":{)";
  append_members(out, sample.values);
  out += R"(},"ratios":{)";
  append_members(out, sample.ratios);
  out += "}}";
}

}  // namespace pmu
