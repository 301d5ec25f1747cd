#include "captures/file/encoding.h"

#include <openssl/evp.h>

#include <nlohmann/json.hpp>
#include <vector>

#include "base/text.h"

namespace pmu {
namespace {

using OrderedJson = nlohmann::ordered_json;

void put_known(OrderedJson& object, const char* key, const std::string& text) {
  if (!text.empty()) object[key] = to_valid_utf8(text);
}

std::string to_base64(std::string_view bytes) {
  const std::vector<unsigned char> in(bytes.begin(), bytes.end());
  std::vector<unsigned char> out(((in.size() + 2) / 3 * 4) + 1);
  const int length = EVP_EncodeBlock(out.data(), in.data(), static_cast<int>(in.size()));
  return {out.begin(), out.begin() + length};
}

}  // namespace

std::string to_json(const CaptureHeader& header) {
  OrderedJson body{{"version", kCaptureFormatVersion}};
  put_known(body, "producer", header.producer);
  put_known(body, "capture", header.capture);
  if (header.part != 0) body["part"] = header.part;
  body["start_ns"] = header.start_ns;
  OrderedJson host = OrderedJson::object();
  put_known(host, "name", header.host.name);
  put_known(host, "kernel", header.host.kernel);
  put_known(host, "architecture", header.host.architecture);
  put_known(host, "cpu_vendor", header.host.cpu_vendor);
  put_known(host, "cpu_model", header.host.cpu_model);
  put_known(host, "cpuid", header.host.cpuid);
  if (header.host.cpus) host["cpus"] = *header.host.cpus;
  if (header.host.virtualized) host["virtualized"] = *header.host.virtualized;
  body["host"] = host;
  const auto config = OrderedJson::parse(header.config, nullptr, false);
  body["config"] = config.is_object() ? config : OrderedJson::object();
  for (const auto& [name, unit, expr] : header.metrics) {
    body["metrics"].push_back({{"name", to_valid_utf8(name)},
                               {"unit", to_valid_utf8(unit)},
                               {"expr", to_valid_utf8(expr)}});
  }
  return body.dump();
}

std::string to_json(const Subject& subject) {
  OrderedJson body{{"source", name_of(subject.source)},
                   {"id", to_valid_utf8(subject.id)},
                   {"labels", OrderedJson::object()},
                   {"units", OrderedJson::object()}};
  for (const auto& [name, value] : subject.labels) {
    body["labels"][to_valid_utf8(name)] = to_valid_utf8(value);
  }
  for (const auto& [event, unit] : subject.units) {
    body["units"][to_valid_utf8(event)] = {{"name", to_valid_utf8(unit.name)},
                                           {"scale", unit.scale}};
  }
  return body.dump();
}

std::string to_json(const Notice& notice) {
  return OrderedJson{{"time_ns", notice.time_ns},
                     {"reason", to_valid_utf8(notice.reason)},
                     {"message", to_valid_utf8(notice.message)}}
      .dump();
}

std::string to_json(const AttachmentPiece& piece) {
  return OrderedJson{{"name", to_valid_utf8(piece.name)},
                     {"offset", piece.offset},
                     {"last", piece.last},
                     {"base64", to_base64(piece.bytes)}}
      .dump();
}

std::string to_json(const Ending& ending) {
  OrderedJson body{{"samples", ending.samples}, {"continued", ending.continued}};
  put_known(body, "reason", ending.reason);
  return body.dump();
}

}  // namespace pmu
