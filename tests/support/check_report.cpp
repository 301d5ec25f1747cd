#include "support/check_report.h"

#include <nlohmann/json.hpp>

namespace pmu::test {
namespace {

nlohmann::json element_of(const std::string& report, const char* array, const char* key,
                          const std::string& value) {
  const auto parsed = nlohmann::json::parse(report);
  for (const auto& element : parsed.at(array)) {
    if (element.at(key) == value) return element;
  }
  throw std::runtime_error{"check says nothing of " + value + ":\n" + report};
}

}  // namespace

CheckReport::CheckReport(const Exporter::Options& options, const std::string& program) {
  const TempTree files;
  Arguments command = options.wrapper + Arguments{program, "check", "--format=json"};
  if (!options.config.empty()) {
    command.push_back("--config.file=" + files.write("config.yaml", options.config));
  }
  outcome_ = run(command + options.flags);
  if (outcome_.out.empty()) throw std::runtime_error{"check printed no report:\n" + outcome_.err};
}

Finding CheckReport::finding(const std::string& topic) const {
  const auto found = element_of(outcome_.out, "findings", "topic", topic);
  return {found.at("level"), found.at("summary"), found.at("remedy"), found.at("command")};
}

std::string CheckReport::reason(const std::string& event) const {
  return element_of(outcome_.out, "events", "name", event).at("reason");
}

std::string CheckReport::engine() const {
  return nlohmann::json::parse(outcome_.out).at("engine");
}

int CheckReport::number(const std::string& object, const std::string& key) const {
  return nlohmann::json::parse(outcome_.out).at(object).at(key);
}

Arguments as_nobody(const std::string& capabilities) {
  Arguments user{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"};
  if (capabilities.empty()) return user;
  return user + Arguments{"--inh-caps=" + capabilities, "--ambient-caps=" + capabilities};
}

}  // namespace pmu::test
