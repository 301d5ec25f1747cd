#include "captures/file/decoding.h"

#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <vector>

namespace pmu {
namespace {

using Body = nlohmann::ordered_json;

/// Copying and printing a JSON tree recurse.
constexpr int kMaxBodyDepth = 64;

template <typename Take>
bool take_body(std::string_view json, const Take& take) {
  bool too_deep = false;
  const auto limit = [&](int depth, Body::parse_event_t /*event*/, const Body& /*value*/) {
    too_deep = too_deep || depth > kMaxBodyDepth;
    return !too_deep;
  };
  try {
    const Body body = Body::parse(json, limit);
    return !too_deep && body.is_object() && take(body);
  } catch (const Body::exception&) {
    return false;
  }
}

/// The library would convert a negative or fractional number without a word.
template <typename Integer>
bool take_whole(const Body& number, Integer& target) {
  if (!number.is_number_unsigned() || !std::in_range<Integer>(number.get<std::uint64_t>())) {
    return false;
  }
  target = number.get<Integer>();
  return true;
}

bool take_source(const Body& body, SampleSource& target) {
  const auto source = parse_sample_source(body.at("source").get_ref<const std::string&>());
  if (source) target = *source;
  return source.has_value();
}

const Body::object_t& members(const Body& body, const char* key) {
  return body.at(key).get_ref<const Body::object_t&>();
}

bool from_base64(const std::string& text, std::string& bytes) {
  const std::size_t padding = text.size() - (text.find_last_not_of('=') + 1);
  if (text.size() % 4 != 0 || padding > 2) return false;
  const std::vector<unsigned char> in(text.begin(), text.end());
  std::vector<unsigned char> out(in.size() / 4 * 3);
  if (!in.empty() &&
      std::cmp_not_equal(EVP_DecodeBlock(out.data(), in.data(), static_cast<int>(in.size())),
                         out.size())) {
    return false;
  }
  bytes.assign(out.begin(), out.end() - static_cast<std::ptrdiff_t>(padding));
  return true;
}

}  // namespace

bool decode(std::string_view json, CaptureHeader& header) {
  return take_body(json, [&](const Body& body) {
    const Body& host = body.at("host");
    header = {.capture = body.value("capture", ""),
              .host = {.name = host.value("name", ""),
                       .kernel = host.value("kernel", ""),
                       .architecture = host.value("architecture", ""),
                       .cpu_vendor = host.value("cpu_vendor", ""),
                       .cpu_model = host.value("cpu_model", ""),
                       .cpuid = host.value("cpuid", "")},
              .config = body.at("config").dump(),
              .producer = body.value("producer", "")};
    if (host.contains("virtualized")) header.host.virtualized = host["virtualized"].get<bool>();
    for (const Body& metric : body.value("metrics", Body::array())) {
      header.metrics.push_back(
          {metric.value("name", ""), metric.value("unit", ""), metric.value("expr", "")});
    }
    return take_whole(body.at("start_ns"), header.start_ns) &&
           (!body.contains("part") || take_whole(body["part"], header.part)) &&
           (!host.contains("cpus") || take_whole(host["cpus"], header.host.cpus.emplace()));
  });
}

bool decode(std::string_view json, Subject& subject) {
  return take_body(json, [&](const Body& body) {
    subject = {.id = body.at("id").get<std::string>()};
    for (const auto& [name, value] : members(body, "labels")) {
      subject.labels[name] = value.get<std::string>();
    }
    for (const auto& [event, unit] : members(body, "units")) {
      subject.units[event] = {.name = unit.at("name").get<std::string>(),
                              .scale = unit.at("scale").get<double>()};
    }
    return take_source(body, subject.source);
  });
}

bool decode(std::string_view json, Notice& notice) {
  return take_body(json, [&](const Body& body) {
    notice = {.reason = body.at("reason").get<std::string>(),
              .message = body.at("message").get<std::string>()};
    return take_whole(body.at("time_ns"), notice.time_ns);
  });
}

bool decode(std::string_view json, AttachmentPiece& piece) {
  return take_body(json, [&](const Body& body) {
    piece = {.name = body.at("name").get<std::string>(), .last = body.at("last").get<bool>()};
    return take_whole(body.at("offset"), piece.offset) &&
           from_base64(body.at("base64").get_ref<const std::string&>(), piece.bytes);
  });
}

bool decode(std::string_view json, Ending& ending) {
  return take_body(json, [&](const Body& body) {
    ending = {.continued = body.at("continued").get<bool>(), .reason = body.value("reason", "")};
    return take_whole(body.at("samples"), ending.samples);
  });
}

bool has_unknown_source(std::string_view json) {
  return take_body(json, [](const Body& body) {
    SampleSource source{};
    return !take_source(body, source);
  });
}

std::optional<std::uint64_t> decode_version(std::string_view json) {
  std::uint64_t version = 0;
  if (take_body(json, [&](const Body& body) { return take_whole(body.at("version"), version); })) {
    return version;
  }
  return std::nullopt;
}

}  // namespace pmu
