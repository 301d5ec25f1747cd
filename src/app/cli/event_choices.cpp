#include "app/cli/event_choices.h"

#include <nlohmann/json.hpp>

#include "base/os/files.h"
#include "captures/session/documents.h"
#include "perf/events/event_list.h"

namespace pmu {
namespace {

/// Writes groups as lists, which an exporter of an earlier release takes too. A text that does not
/// parse may be a custom event's name, so it goes on as it is.
void add_groups(nlohmann::json& body, const std::string& text, Scope scope,
                const Result<std::vector<GroupRequest>>& groups) {
  if (!groups) return body[name_of(scope)]["events"].push_back(text);
  for (const GroupRequest& group : *groups) {
    nlohmann::json entry = to_event_list(group);
    if (group.events.size() > 1 && !group.weak) {
      entry = nlohmann::json::array();
      for (const EventRequest& event : group.events) entry.push_back(event.name.text);
    }
    body[name_of(group.scope)]["events"].push_back(std::move(entry));
  }
}

void add_events(nlohmann::json& body, const EventChoices& choices, const HostSettings& host) {
  for (const std::string& text : choices.uncore_events) {
    add_groups(body, text, Scope::kUncore, parse_event_list(text, Scope::kUncore));
  }
  if (choices.events.empty()) return;
  const auto topology = read_topology(host.paths.sysfs);
  const Catalog catalog = read_catalog(host.paths, host.cpuid, topology ? *topology : Topology{});
  for (const std::string& text : choices.events) {
    add_groups(body, text, Scope::kCore, parse_event_list(text, catalog));
  }
}

}  // namespace

void EventChoices::declare(Flags& flags) {
  flags.repeated("-e,--event", collect_into(events), "Events, as perf takes them: a,b or {a,b}:u");
  flags.repeated("--uncore-event", collect_into(uncore_events),
                 "Events to count for each socket, whatever this host takes them for");
  flags.repeated("-M,--metrics", collect_into(metrics),
                 "Metrics and groups of metrics, with commas between them");
}

Result<> EventChoices::write_into(Node& document, const HostSettings& host) const {
  auto keys = nlohmann::json::object();
  add_events(keys, *this, host);
  if (!metrics.empty()) {
    keys["metrics"] = metrics;
    // In a file, only events take the place of the default profile.
    if (document.find("profiles") == nullptr) keys["profiles"] = nlohmann::json::array();
  }
  const auto changes =
      parse_document(keys.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace), "flags");
  PMU_TRY(changes);
  merge_document(document, *changes);
  return {};
}

Result<Config> load_config(const std::string& path, const EventChoices& choices,
                           const HostSettings& host) {
  if (choices.empty()) return load_config(path);
  auto document = read_settings_file(path);
  PMU_TRY(document);
  // Alone first, so that the file's faults have its name and lines.
  auto config = read_config(*document, path);
  PMU_TRY(config);
  PMU_TRY(choices.write_into(*document, host));
  auto chosen = read_config(*document, "flags");
  if (!chosen) return without_line(chosen.error(), "flags");
  config->counting = std::move(chosen->counting);
  return config;
}

Result<Node> read_settings_file(const std::string& path) {
  if (path.empty()) return Node{.kind = Node::Kind::kMap};
  const auto text = read_file(path, kMaxDocumentBytes);
  PMU_TRY(text);
  auto document = parse_document(*text, path);
  PMU_TRY(document);
  if (document->kind == Node::Kind::kNull) document->kind = Node::Kind::kMap;
  if (document->kind == Node::Kind::kMap) return document;
  return Error{.what = path, .cause = "it is not a map of settings"};
}

Error without_line(Error error, std::string_view document) {
  if (error.what.starts_with(std::string{document} + ':'))
    error.what.replace(0, error.what.find(' '), "setting");
  return error;
}

Flags::Parse collect_into(std::vector<std::string>& values) {
  return [&values](const std::string& value) -> Result<> {
    values.push_back(value);
    return {};
  };
}

}  // namespace pmu
