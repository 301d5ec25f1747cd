#include "perf/events/event_name.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "base/numbers.h"
#include "base/text.h"
#include "perf/events/modifiers.h"
#include "perf/events/terms.h"

namespace pmu {
namespace {

Error malformed(std::string cause, std::string remedy) {
  return {.reason = Reason::kInvalidInput, .cause = std::move(cause), .remedy = std::move(remedy)};
}

Result<Term> parse_term(std::string_view text) {
  const std::size_t equals = text.find('=');
  Term term{.key = std::string{trim(text.substr(0, equals))}};
  if (term.key.empty()) return malformed("a term is empty", "write pmu/term=value,term=value/");
  if (equals == std::string_view::npos) return term;
  const std::string_view value = trim(text.substr(equals + 1));
  term.parameter = value == "?";
  term.value = parse_integer(value);
  if (term.value || term.parameter || is_sampling_term(term.key)) return term;
  // perf's other way to name an event.
  if (term.key == "event" && !value.empty() &&
      std::isalpha(static_cast<unsigned char>(value[0])) != 0) {
    return Term{.key = std::string{value}};
  }
  return malformed(fmt::format("the value of {} is \"{}\", not a 64-bit number", term.key, value),
                   "write it in decimal, or in hexadecimal after 0x");
}

std::string_view unquote(std::string_view text) {
  const bool quoted =
      text.size() >= 2 && text.front() == text.back() && (text[0] == '\'' || text[0] == '"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// The pieces between commas, of which a quoted value may hold some.
std::vector<std::string_view> split_terms(std::string_view body) {
  std::vector<std::string_view> pieces;
  std::size_t start = 0;
  for (std::size_t i = 0; i < body.size(); ++i) {
    if (body.substr(i).starts_with("='") || body.substr(i).starts_with("=\"")) {
      if (const std::size_t end = body.find(body[i + 1], i + 2); end != std::string_view::npos)
        i = end;
    } else if (body[i] == ',') {
      pieces.push_back(body.substr(start, i - start));
      start = i + 1;
    }
  }
  pieces.push_back(body.substr(start));
  return pieces;
}

Result<> parse_body(std::string_view body, EventName& name) {
  for (const std::string_view piece : split_terms(body)) {
    const std::size_t equals = piece.find('=');
    const std::string_view key =
        equals == std::string_view::npos ? "" : trim(piece.substr(0, equals));
    const std::string_view value = unquote(trim(piece.substr(equals + 1)));
    if (key == "name") {
      if (value.empty()) return malformed("name= is empty", "give a name, or drop it");
      name.given_label = value;
    } else if (key == "cpu") {
      name.cpus.emplace_back(value);
    } else {
      auto term = parse_term(piece);
      PMU_TRY(term);
      name.terms.push_back(*std::move(term));
    }
  }
  return {};
}

Result<> parse_with_slash(std::string_view text, std::size_t slash, EventName& name) {
  const auto parts = split(text.substr(slash + 1), '/');
  name.pmu = trim(text.substr(0, slash));
  std::string_view body = parts[0];
  if (name.pmu.empty() || parts.size() > 2 || (parts.size() == 1 && body.empty())) {
    return malformed(fmt::format("\"{}\" is not one event", text),
                     "write pmu/name or pmu/term=value,term=value/");
  }
  if (parts.size() == 1) {
    // cAdvisor's form has no closing slash. With terms, that is rather a list cut at a comma.
    if (body.find(',') != std::string_view::npos || body.find('=') < body.find(':')) {
      return malformed(fmt::format("\"{}\" lacks its closing slash", text),
                       "end the terms with /, and put the whole event in quotes");
    }
    name.modifiers = take_modifiers(body);
    if (body.empty()) return malformed("an event's name is empty", "write pmu/name");
    name.terms.push_back({.key = std::string{body}});
    return {};
  }
  if (!parts[1].empty()) {
    name.modifiers = parts[1].substr(parts[1].starts_with(':') ? 1 : 0);
    PMU_TRY(expect_modifiers(name.modifiers));
  }
  return trim(body).empty() ? Result<>{} : parse_body(body, name);
}

Result<> parse_bare_name(std::string_view text, EventName& name) {
  if (text.ends_with(':')) text.remove_suffix(1);
  name.modifiers = take_modifiers(text);
  if (text.empty()) return malformed("an event's name is empty", "name an event, such as cycles");
  if (text.find_first_of(",;{} \t\n") != std::string_view::npos) {
    return malformed(fmt::format("\"{}\" is not one event", name.text),
                     "put commas between events, and braces around a group: {a,b},c");
  }
  name.terms.push_back({.key = std::string{text}});
  return {};
}

/// A bare word in `EVENT/edge/` that is no event's name.
bool is_flag(std::string_view word) {
  return word == "edge" || word == "inv" || word == "tid_en" || is_sampling_term(word);
}

}  // namespace

std::string EventName::label(Scope scope) const {
  if (!given_label.empty()) return given_label;
  const bool by_name = terms.size() == 1 && !terms[0].value && !is_flag(terms[0].key);
  if (scope == Scope::kCore || pmu.empty() || !by_name) return text;
  // cAdvisor labels `uncore_imc/cas_count_read` as `cas_count_read`.
  const std::string rest = text.substr(text.find('/') + 1);
  return rest.ends_with('/') ? rest.substr(0, rest.size() - 1) : rest;
}

Result<EventName> parse_event_name(std::string_view text) {
  text = trim(text);
  EventName name{.text = std::string{text}};
  const std::size_t slash = find_opening_slash(text);
  PMU_TRY(slash == std::string_view::npos ? parse_bare_name(text, name)
                                          : parse_with_slash(text, slash, name));
  name.exclude = apply_modifiers(name.modifiers);
  return name;
}

std::size_t find_opening_slash(std::string_view text) {
  const std::size_t slash = text.find('/');
  const bool is_length = slash != std::string_view::npos && trim(text).starts_with("mem:") &&
                         parse_unsigned(text.substr(slash + 1, 1));
  return is_length ? text.find('/', slash + 1) : slash;
}

Result<std::vector<Term>> parse_terms(std::string_view text) {
  EventName name;
  PMU_TRY(parse_body(text, name));
  return name.terms;
}

}  // namespace pmu
