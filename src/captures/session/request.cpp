#include "captures/session/request.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/document/field.h"
#include "base/numbers.h"
#include "base/text.h"
#include "captures/session/capture_limits.h"
#include "captures/session/documents.h"
#include "captures/session/sizes.h"
#include "counting/config/config.h"

namespace pmu {
namespace {

constexpr const char* kBodyName = "request";
constexpr std::string_view kCaptureDefaults =
    R"({"interval": "100ms", "keepalive": "60s", "mode": "stream"})";

Result<Node> parse_body(std::string_view text) {
  if (trim(text).empty()) return Node{.kind = Node::Kind::kMap};
  auto document = parse_document(text, kBodyName);
  PMU_TRY(document);
  if (document->kind == Node::Kind::kMap) return document;
  return Error{.reason = Reason::kInvalidInput,
               .what = kBodyName,
               .cause = "the body is not an object",
               .remedy = R"(send one such as {"interval": "10ms", "duration": "30s"})"};
}

Result<Duration> read_time(const Field& field, Duration least, Duration most,
                           std::string_view range) {
  auto time = field.duration();
  if (!time || (*time >= least && *time <= most)) return time;
  return field.error(fmt::format("{} is outside the limits of {}", field.node().text, range),
                     "give a time within them");
}

Result<Duration> read_interval(const Field& field) {
  return read_time(field, kShortestInterval, kLongestInterval, "1ms to 1h");
}

Result<Duration> read_keepalive(const Field& field) {
  return read_time(field, kShortestKeepalive, kLongestKeepalive, "1s to 1h");
}

Result<std::uint64_t> read_size(const Field& field, std::uint64_t least, std::uint64_t most) {
  const auto text = field.text();
  PMU_TRY(text);
  auto size = parse_size(trim(*text));
  if (!size) return field.error(size.error());
  if (*size >= least && *size <= most) return size;
  return field.error(fmt::format("{} is outside the limits of {} to {}", *text, format_size(least),
                                 format_size(most)),
                     "give a size within them");
}

Result<> read_buffer(const Field& field, BufferSettings& buffer) {
  PMU_TRY(field.expect_keys({"size", "when_full"}));
  if (const auto size = field.find("size")) {
    const auto bytes = read_size(*size, kSmallestBuffer, kLargestBuffer);
    PMU_TRY(bytes);
    buffer.size = *bytes;
  }
  if (const auto when_full = field.find("when_full")) {
    const auto choice = when_full->one_of({"overwrite", "stop"});
    PMU_TRY(choice);
    buffer.stops = *choice == 1;
  }
  return {};
}

Result<> read_split(const Field& field, CaptureSplit& split) {
  PMU_TRY(field.expect_keys({"size", "keep"}));
  const auto size = field.find("size");
  if (!size) return field.error("there is no size", R"(add one, such as "size": "200MiB")");
  const auto bytes = read_size(*size, kSmallestPart, std::uint64_t{1} << 40);
  PMU_TRY(bytes);
  split.size = *bytes;
  if (const auto keep = field.find("keep")) {
    const auto parts = keep->integer(1, kMaxParts);
    PMU_TRY(parts);
    split.keep = *parts;
  }
  return {};
}

Result<> read_output(const Field& root, CaptureRequest& request) {
  if (const auto mode = root.find("mode")) {
    const auto choice = mode->one_of({"stream", "file"});
    PMU_TRY(choice);
    request.mode = static_cast<CaptureMode>(*choice);
  }
  if (const auto buffer = root.find("buffer")) PMU_TRY(read_buffer(*buffer, request.buffer));
  if (const auto split = root.find("split")) PMU_TRY(read_split(*split, request.split));
  return {};
}

Result<> read_times(const Field& root, CaptureRequest& request) {
  const auto interval = read_interval(*root.find("interval"));
  PMU_TRY(interval);
  request.sources.fill({.interval = *interval});
  const auto keepalive = read_keepalive(*root.find("keepalive"));
  PMU_TRY(keepalive);
  request.keepalive = *keepalive;
  if (const auto field = root.find("duration")) {
    const auto duration = read_time(*field, kShortestInterval, Duration::max(), "1ms to 3650d");
    PMU_TRY(duration);
    request.duration = *duration;
  }
  return {};
}

Result<> read_source(const Field& section, const BufferSettings& shared, SourceSettings& source) {
  if (const auto field = section.find("interval")) {
    const auto interval = read_interval(*field);
    PMU_TRY(interval);
    source.interval = *interval;
  }
  const auto buffer = section.find("buffer");
  return buffer ? read_buffer(*buffer, source.buffer.emplace(shared)) : Result<>{};
}

Result<> read_ports(const Field& section, std::vector<std::string>& ports) {
  PMU_TRY(section.expect_keys({"ports", "interval", "buffer"}));
  const auto list = section.find("ports");
  for (const Field& item : list ? list->items() : std::vector<Field>{}) {
    const auto text = item.text();
    PMU_TRY(text);
    const auto pieces = split(*text, ':');
    if (pieces.size() != 2 || pieces[0].empty() || !parse_unsigned(pieces[1])) {
      return item.error("this is not a port", "write DEVICE:PORT, such as mlx5_0:1");
    }
    if (std::ranges::find(ports, *text) == ports.end()) ports.push_back(*text);
  }
  return {};
}

/// The sections that a config file has too, without the keys that only a capture has.
Result<Node> counting_sections(const Field& root) {
  Node document{.kind = Node::Kind::kMap};
  for (const std::string_view key :
       {"profiles", "metrics", "custom_metrics", "cgroups", "labels", "overhead"}) {
    if (const auto section = root.find(key)) document.children.push_back(section->node());
  }
  for (const std::string_view key : {"core", "uncore"}) {
    const auto section = root.find(key);
    if (!section) continue;
    PMU_TRY(section->expect_keys(
        {"events", "custom_events", "per_cpu", "scaling_ratio", "interval", "buffer"}));
    std::erase_if(document.children.emplace_back(section->node()).children, [](const Node& entry) {
      return std::ranges::none_of(
          std::array{"events", "custom_events", "per_cpu", "scaling_ratio"},
          [&](std::string_view known) { return equal_ignoring_case(entry.key, known); });
    });
  }
  return document;
}

Result<> read_target(const Field& section, LabelPairs& target) {
  if (section.node().kind != Node::Kind::kMap) {
    return section.error("expected an object", R"(write labels, as in {"pod": "web-0"})");
  }
  for (const Field& label : section.entries()) {
    auto value = label.text();
    PMU_TRY(value);
    target.emplace_back(label.node().key, *std::move(value));
  }
  return {};
}

Result<> read_targets(const Field& field, std::vector<LabelPairs>& targets) {
  const std::vector<Field> items = field.items();
  if (items.empty() || items.size() > kMaxTargets) {
    return field.error(fmt::format("the list has {} targets", items.size()),
                       fmt::format("give 1 to {}", kMaxTargets));
  }
  for (const Field& item : items) PMU_TRY(read_target(item, targets.emplace_back()));
  // One without labels takes every cgroup, so none need wait for its names.
  if (std::ranges::any_of(targets, &LabelPairs::empty)) targets.clear();
  return {};
}

bool has_events(const CountingSettings& counting, Scope scope) {
  return std::ranges::count(counting.groups, scope, &GroupRequest::scope) > 0;
}

Result<> read_counting(const Field& root, CaptureRequest& request) {
  const auto sections = counting_sections(root);
  PMU_TRY(sections);
  auto config = read_config(*sections, kBodyName);
  PMU_TRY(config);
  request.counting = std::move(config->counting);
  request.warnings = std::move(config->warnings);

  const bool names_cgroups = root.find("cgroups") || root.find("target");
  if (request.ports && sections->children.empty() && !names_cgroups) request.counting.groups = {};
  const bool only_waits = names_cgroups && request.counting.groups.empty() && !request.ports;
  request.counts_cgroups =
      only_waits || has_events(request.counting, Scope::kCore) || !request.counting.metrics.empty();
  // Samples have no pairs and no histogram.
  request.counting.scheduler = {};
  CgroupSettings& cgroups = request.counting.cgroups;
  if (!names_cgroups) cgroups.filter.include = {*Pattern::compile("/", Pattern::Extent::kWhole)};
  // A removed cgroup has one last sample, and no zeros after it.
  cgroups.linger = {};
  // Samples go by id, and a late name is announced.
  request.counting.labels.wait = {};
  const auto target = root.find("target");
  return target ? read_targets(*target, cgroups.targets) : Result<>{};
}

Result<CaptureRequest> read_request_document(const Node& written) {
  CaptureRequest request{.document = *parse_body(kCaptureDefaults)};
  merge_document(request.document, written);
  ConfigSource source{.name = kBodyName};
  const Field root{request.document, source};
  PMU_TRY(root.expect_keys({"profiles", "metrics", "custom_metrics", "core", "uncore", "cgroups",
                            "labels", "overhead", "target", "infiniband", "interval", "duration",
                            "keepalive", "mode", "buffer", "split"}));
  PMU_TRY(read_times(root, request));
  PMU_TRY(read_output(root, request));
  if (const auto section = root.find("infiniband")) {
    PMU_TRY(read_ports(*section, request.ports.emplace()));
  }
  PMU_TRY(read_counting(root, request));
  for (std::size_t i = 0; i < kSampleSources.size(); ++i) {
    const auto section = root.find(name_of(kSampleSources.at(i)));
    if (section) PMU_TRY(read_source(*section, request.buffer, request.sources.at(i)));
  }
  request.warnings.insert(request.warnings.end(), source.warnings.begin(), source.warnings.end());
  return request;
}

}  // namespace

std::string_view name_of(CaptureMode mode) {
  return mode == CaptureMode::kFile ? "file" : "stream";
}

std::uint64_t CaptureRequest::buffer_bytes() const {
  if (mode == CaptureMode::kFile) return 0;
  const std::array<bool, kSampleSources.size()> used{
      counts_cgroups, has_events(counting, Scope::kUncore), ports.has_value()};
  std::uint64_t own = 0;
  std::uint64_t shared = 0;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    if (!used.at(i)) continue;
    if (sources.at(i).buffer) {
      own += sources.at(i).buffer->size;
    } else {
      shared = buffer.size;
    }
  }
  return own + shared;
}

Result<CaptureRequest> parse_capture_request(std::string_view text) {
  return change_capture_request({.document = {.kind = Node::Kind::kMap}}, text);
}

Result<CaptureRequest> change_capture_request(const CaptureRequest& request,
                                              std::string_view changes) {
  const auto body = parse_body(changes);
  PMU_TRY(body);
  // Merging drops every null, so none is left to remove a default.
  Node document = request.document;
  merge_document(document, *body);
  return read_request_document(document);
}

Result<std::optional<Duration>> parse_keepalive(std::string_view text) {
  const auto body = parse_body(text);
  PMU_TRY(body);
  ConfigSource source{.name = kBodyName};
  const Field root{*body, source};
  PMU_TRY(root.expect_keys({"keepalive", "timeout"}));
  // The answer has no place for a warning, and a client that believes in its timeout loses data.
  if (!source.warnings.empty()) return source.warnings.front();
  const auto field = root.find("keepalive") ? root.find("keepalive") : root.find("timeout");
  if (!field) return std::optional<Duration>{};
  const auto keepalive = read_keepalive(*field);
  PMU_TRY(keepalive);
  return std::optional{*keepalive};
}

}  // namespace pmu
