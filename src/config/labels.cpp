#include "config/labels.h"

#include <fmt/core.h>

#include <map>

#include "config/assign.h"
#include "identity/identity.h"

namespace pmu {
namespace {

Result<LabelStyle> read_style(const Field& field) {
  const auto choice = field.one_of({"kubelet", "cadvisor"});
  PMU_TRY(choice);
  return static_cast<LabelStyle>(*choice);
}

Result<Duration> read_wait(const Field& field) {
  auto wait = field.duration();
  if (wait && *wait > std::chrono::hours{1})
    return field.error("it is too long", "write at most 1h");
  return wait;
}

Result<std::vector<std::string>> read_runtime_keys(const Field& list) {
  std::vector<std::string> keys;
  std::map<std::string, std::string> by_label;
  for (const Field& item : list.items()) {
    auto key = item.text();
    PMU_TRY(key);
    const auto& [label, first] = *by_label.emplace(copied_label_name(*key), *key).first;
    if (first != *key) {
      item.warn(fmt::format("\"{}\" is copied to {} too, and comes first", first, label),
                "keep one of them");
    }
    keys.push_back(*std::move(key));
  }
  return keys;
}

Result<std::vector<Pattern>> read_rules(const Field& list) {
  std::vector<Pattern> rules;
  for (const Field& item : list.items()) {
    const auto text = item.text();
    PMU_TRY(text);
    auto rule = Pattern::compile(*text, Pattern::Extent::kWhole);
    if (!rule) return item.error(rule.error());
    const std::vector<std::string> names = rule->group_names();
    if (names.empty())
      return item.error("it gives no label", "name a group, as in (?P<queue>[^/]+)");
    for (const std::string& name : names) {
      if (is_free_label_name(name)) continue;
      return item.error(fmt::format("\"{}\" is taken, or not a label's name", name),
                        "name the group otherwise, in ASCII letters, digits and _");
    }
    rules.push_back(*std::move(rule));
  }
  return rules;
}

}  // namespace

Result<> read_labels(const Field& section, LabelSettings& settings) {
  PMU_TRY(section.expect_keys({"style", "wait", "runtime", "rules"}));
  PMU_TRY(assign(section, "style", settings.style, read_style));
  PMU_TRY(assign(section, "wait", settings.wait, read_wait));
  PMU_TRY(assign(section, "runtime", settings.runtime, read_runtime_keys));
  return assign(section, "rules", settings.rules, read_rules);
}

}  // namespace pmu
