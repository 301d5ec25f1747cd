#include "base/document/field.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

std::string describe(const Node& node) {
  switch (node.kind) {
    case Node::Kind::kScalar:
      return fmt::format("\"{}\"", to_valid_utf8(std::string_view{node.text}.substr(0, 60)));
    case Node::Kind::kList:
      return "a list";
    case Node::Kind::kMap:
      return "a map";
    case Node::Kind::kNull:
      break;
  }
  return "nothing";
}

bool is_among(std::string_view word, Field::Names names) {
  return std::ranges::any_of(
      names, [word](std::string_view name) { return equal_ignoring_case(word, name); });
}

}  // namespace

std::optional<Field> Field::find(std::string_view key) const {
  const Node* entry = node_->find(key);
  if (entry == nullptr) return std::nullopt;
  return child(*entry);
}

std::vector<Field> Field::items() const {
  if (node_->kind != Node::Kind::kList) return {*this};
  std::vector<Field> items;
  for (const Node& item : node_->children) {
    items.emplace_back(item, *source_, fmt::format("{}[{}]", path_, items.size()));
  }
  return items;
}

std::vector<Field> Field::entries() const {
  std::vector<Field> entries;
  entries.reserve(node_->children.size());
  for (const Node& entry : node_->children) entries.push_back(child(entry));
  return entries;
}

Result<> Field::expect_keys(Names known) const {
  const std::string choices = fmt::to_string(fmt::join(known, ", "));
  if (node_->kind != Node::Kind::kMap) {
    return error("expected an object, found " + describe(*node_),
                 "write `key: value` pairs, with keys among " + choices);
  }
  for (const Node& entry : node_->children) {
    if (is_among(entry.key, known)) continue;
    if (const auto close = nearest(entry.key, known)) {
      return child(entry).error("unknown key", fmt::format("did you mean {}?", *close));
    }
    child(entry).warn("unknown key, which is ignored", "the keys here are " + choices);
  }
  return {};
}

Result<> Field::expect_only(Names known) const {
  PMU_TRY(expect_keys(known));
  for (const Node& entry : node_->children) {
    if (is_among(entry.key, known)) continue;
    return child(entry).error("unknown key",
                              fmt::format("the keys here are {}", fmt::join(known, ", ")));
  }
  return {};
}

Result<> Field::refuse_manifest() const {
  if (!find("apiVersion") || !find("kind")) return {};
  return error("this is a Kubernetes manifest", "give only the file that it holds under `data`");
}

Result<std::string> Field::text() const {
  if (node_->kind == Node::Kind::kScalar) return node_->text;
  return error("expected a single value, found " + describe(*node_),
               "write one value, in quotes if it holds a colon or a bracket");
}

Result<bool> Field::boolean() const {
  if (is_among(node_->text, {"true", "yes", "on"})) return true;
  if (is_among(node_->text, {"false", "no", "off"})) return false;
  return error("found " + describe(*node_), "write true or false");
}

Result<std::uint64_t> Field::integer(std::uint64_t lowest, std::uint64_t highest) const {
  const auto value = parse_integer(trim(node_->text));
  if (value && *value >= lowest && *value <= highest) return *value;
  return error("found " + describe(*node_),
               fmt::format("write a whole number from {} to {}", lowest, highest));
}

Result<Duration> Field::duration() const {
  const auto value = text();
  PMU_TRY(value);
  auto duration = parse_duration(trim(*value));
  if (!duration) return error(duration.error());
  return duration;
}

Result<std::size_t> Field::one_of(const std::vector<std::string_view>& choices) const {
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (equal_ignoring_case(trim(node_->text), choices[i])) return i;
  }
  return error("found " + describe(*node_), fmt::format("use one of {}", fmt::join(choices, ", ")));
}

Error Field::error(std::string cause, std::string remedy) const {
  const int line = node_->key.empty() ? node_->line : node_->key_line;
  return {
      .reason = Reason::kInvalidInput,
      .what = fmt::format("{}:{}: {}", source_->name, line, path_.empty() ? "top level" : path_),
      .cause = std::move(cause),
      .remedy = std::move(remedy)};
}

void Field::warn(std::string cause, std::string remedy) const {
  source_->warnings.push_back(error(std::move(cause), std::move(remedy)));
}

Field Field::child(const Node& entry) const {
  return Field{entry, *source_, path_.empty() ? entry.key : path_ + "." + entry.key};
}

}  // namespace pmu
