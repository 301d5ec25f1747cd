#include "app/cli/record_request.h"

#include <algorithm>
#include <array>
#include <filesystem>
#include <nlohmann/json.hpp>

#include "app/cli/record_targets.h"
#include "base/numbers.h"
#include "base/text.h"
#include "captures/session/documents.h"

namespace pmu {
namespace {

Result<Node> read_config_sections(const std::string& path) {
  // It has been read once already, so a pipe would now look empty.
  if (std::error_code unknown; std::filesystem::is_fifo(path, unknown)) {
    return Error{.what = path, .cause = "it is a pipe", .remedy = "give it as --request"};
  }
  const auto config = read_settings_file(path);
  PMU_TRY(config);
  Node sections{.kind = Node::Kind::kMap};
  for (const std::string_view key : {"profiles", "metrics", "custom_metrics", "core", "uncore",
                                     "cgroups", "labels", "overhead"}) {
    if (const Node* section = config->find(key)) sections.children.push_back(*section);
  }
  return sections;
}

std::vector<std::string> split_at_commas(const std::vector<std::string>& lists) {
  std::vector<std::string> items;
  for (const std::string& list : lists) {
    for (const std::string_view item : split(list, ',')) items.emplace_back(trim(item));
  }
  return items;
}

std::string pattern_for_cgroup(std::string_view path) {
  while (path.ends_with('/')) path.remove_suffix(1);
  std::string pattern = path.starts_with('/') ? "" : "/";
  for (const char letter : path) {
    if (std::string_view{R"(\.+*?()|[]{}^$)"}.find(letter) != std::string_view::npos)
      pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

Result<Node> document_of(const RecordChoices& choices) {
  nlohmann::json body{{"mode", choices.streams ? "stream" : "file"}};
  if (!choices.interval.empty()) body["interval"] = choices.interval;
  if (!choices.duration.empty()) body["duration"] = choices.duration;
  if (!choices.split_size.empty()) body["split"]["size"] = choices.split_size;
  if (!choices.split_keep.empty()) body["split"]["keep"] = choices.split_keep;
  if (!choices.profiles.empty()) body["profiles"] = split_at_commas(choices.profiles);
  if (const auto ports = split_at_commas(choices.ports); !ports.empty()) {
    body["infiniband"]["ports"] = ports.front() == "all" ? std::vector<std::string>{} : ports;
  }
  for (const std::string& path : choices.cgroups) {
    // What a file says of cgroups must not hide those that are asked for by path.
    body["cgroups"]["select"] = nlohmann::json::array({"all"});
    body["cgroups"]["exclude"] = nlohmann::json::array();
    body["cgroups"]["include"].push_back(pattern_for_cgroup(path));
  }
  const auto targets = parse_targets(choices.targets, choices.or_targets);
  PMU_TRY(targets);
  // An exporter of an earlier release takes no list.
  if (targets->size() == 1) body["target"] = targets->front();
  if (targets->size() > 1) body["target"] = *targets;
  return parse_document(body.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace),
                        "flags");
}

bool names_only_ports(const Node& body) {
  return body.find("infiniband") != nullptr &&
         std::ranges::none_of(std::array{"profiles", "metrics", "custom_metrics", "core", "uncore",
                                         "cgroups", "labels", "target"},
                              [&](const char* key) { return body.find(key) != nullptr; });
}

/// A layer's target is merged into the one below it, and so is each of a list.
void merge_layer(Node& body, Node layer) {
  const Node* below = body.find("target");
  const auto above = std::ranges::find(layer.children, "target", &Node::key);
  if (below != nullptr && above != layer.children.end() && above->kind == Node::Kind::kList) {
    for (Node& target : above->children) {
      const Node own = std::exchange(target, *below);
      merge_document(target, own);
    }
  }
  merge_document(body, layer);
}

Flags::Parse time_into(std::string& target) {
  return [&target](const std::string& text) -> Result<> {
    PMU_TRY(parse_duration(text));
    target = text;
    return {};
  };
}

}  // namespace

void RecordChoices::declare_subjects(Flags& flags) {
  flags.value("-d,--duration", time_into(duration),
              "How long; by default until Ctrl-C or the command's end", "");
  counted.declare(flags);
  flags.repeated("--profile", collect_into(profiles),
                 "Profiles to count, with commas between them");
  flags.repeated("--cgroup", collect_into(cgroups), "A cgroup's id or directory; may be repeated");
  flags.repeated(
      "--target", collect_into(targets),
      "Cgroups by label: namespace=shop,pod=web-0; repeat it with another value for both");
  flags.repeated("--or-target", collect_into(or_targets),
                 "Further cgroups, by labels of their own: unit=backup.service");
}

void RecordChoices::declare(Flags& flags) {
  declare_subjects(flags);
  flags.value("-i,--interval", time_into(interval), "Between samples, from 1ms", "100ms");
  flags.repeated("--ib-port", collect_into(ports), "InfiniBand ports, as mlx5_0:1, or all");
  flags.text("--split.size", split_size, "Start a new file at this size, such as 200MiB");
  flags.text("--split.keep", split_keep, "Keep only this many of the newest files");
  flags.text("--request", request_file, "A capture's body in YAML or JSON, for all other settings");
}

Result<RecordBody> make_record_body(const RecordChoices& choices, const std::string& config_file,
                                    const HostSettings& host) {
  auto body = read_config_sections(config_file);
  PMU_TRY(body);
  bool chooses_cgroups = false;
  for (const auto& layer : {read_settings_file(choices.request_file), document_of(choices)}) {
    PMU_TRY(layer);
    chooses_cgroups |= layer->find("cgroups") != nullptr || layer->find("target") != nullptr;
    merge_layer(*body, *layer);
  }
  PMU_TRY(choices.counted.write_into(*body, host));
  if (names_only_ports(*body)) {
    // It would make the capture count the default events too.
    std::erase_if(body->children,
                  [](const Node& entry) { return equal_ignoring_case(entry.key, "overhead"); });
  }
  return RecordBody{.json = document_as_json(*body), .chooses_cgroups = chooses_cgroups};
}

}  // namespace pmu
