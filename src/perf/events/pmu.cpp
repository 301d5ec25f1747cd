#include "perf/events/pmu.h"

#include <fmt/ranges.h>
#include <fnmatch.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

/// The readable files of a directory, by lower-case name.
std::map<std::string, std::string> read_values(const std::string& directory) {
  std::map<std::string, std::string> values;
  const auto names = list_directory(directory);
  if (!names) return values;
  const std::string prefix = directory + "/";
  for (const std::string& name : *names) {
    if (auto value = read_value(prefix + name)) values[to_lower(name)] = std::move(*value);
  }
  return values;
}

std::map<std::string, Alias> read_aliases(const std::string& directory) {
  const auto files = read_values(directory);
  std::map<std::string, Alias> aliases;
  for (const auto& [name, terms] : files) {
    if (name.ends_with(".scale") || name.ends_with(".unit") || name.ends_with(".per-pkg") ||
        name.ends_with(".snapshot")) {
      continue;
    }
    Alias alias{.terms = terms};
    if (const auto unit = files.find(name + ".unit"); unit != files.end()) {
      alias.unit = unit->second;
    }
    if (const auto scale = files.find(name + ".scale"); scale != files.end()) {
      const auto factor = parse_real(scale->second);
      alias.scale = factor.value_or(1);
      if (!factor) alias.unit.clear();
    }
    aliases[name] = std::move(alias);
  }
  return aliases;
}

std::optional<Pmu> read_pmu(const std::string& devices, const std::string& name) {
  const std::string directory = devices + "/" + name;
  const auto type = read_number(directory + "/type");
  if (!type || *type > UINT32_MAX) return std::nullopt;
  Pmu pmu{.name = name,
          .type = static_cast<std::uint32_t>(*type),
          .formats = read_values(directory + "/format"),
          .aliases = read_aliases(directory + "/events"),
          .slots = parse_integer(read_value(directory + "/caps/slots").value_or("")).value_or(0),
          .other_name = read_value(directory + "/alias").value_or("")};
  const auto cpus = read_value(directory + "/cpus");
  const auto cpumask = read_value(directory + "/cpumask");
  if (cpus || name == "cpu") {
    pmu.kind = Pmu::Kind::kCpu;
  } else if (cpumask) {
    pmu.kind = Pmu::Kind::kUncore;
  }
  if (const auto& list = cpus ? cpus : cpumask)
    pmu.cpus = parse_cpu_list(*list).value_or(CpuList{});
  return pmu;
}

/// A number or an address.
bool is_instance_number(std::string_view text) {
  return parse_unsigned(text, 16).has_value();
}

bool is_instance_of(std::string_view name, std::string_view family) {
  if (family.empty() || !equal_ignoring_case(name.substr(0, family.size()), family)) return false;
  const auto parts = split(name.substr(family.size()), '_');
  // `ddrc0` is a `ddrc`, but `imc_10` is no `imc_1`.
  const bool joins = parts[0].empty() || (parse_unsigned(parts[0]) &&
                                          !parse_unsigned(family.substr(family.size() - 1)));
  return joins && std::all_of(parts.begin() + 1, parts.end(), is_instance_number);
}

std::string_view without_uncore(std::string_view name) {
  constexpr std::string_view kPrefix = "uncore_";
  return name.substr(equal_ignoring_case(name.substr(0, kPrefix.size()), kPrefix) ? kPrefix.size()
                                                                                  : 0);
}

bool matches(std::string_view name, std::string_view wanted) {
  if (wanted.find(',') == std::string_view::npos) {
    return is_glob(wanted) ? matches_glob(wanted, name) : is_instance_of(name, wanted);
  }
  return matches_glob(fmt::format("{}[0-9]*", fmt::join(split(wanted, ','), "[0-9]*_")), name);
}

}  // namespace

bool is_glob(std::string_view text) {
  return text.find_first_of("*?[") != std::string_view::npos;
}

bool matches_glob(std::string_view glob, std::string_view text) {
  return ::fnmatch(std::string{glob}.c_str(), std::string{text}.c_str(), FNM_CASEFOLD) == 0;
}

std::string_view Pmu::family() const {
  const std::string_view whole = other_name.empty() ? name : other_name;
  const std::size_t last = whole.rfind('_');
  const std::string_view suffix = last == std::string_view::npos ? "" : whole.substr(last + 1);
  // Two letters alone are rather a word, as in `amd_df`.
  const bool numbered =
      is_instance_number(suffix) &&
      (suffix.size() > 2 || suffix.find_first_of("0123456789") != std::string_view::npos);
  return numbered ? whole.substr(0, last) : whole;
}

bool Pmu::answers_to(std::string_view wanted) const {
  if (wanted == "default_core") return kind == Kind::kCpu;
  const auto is_meant = [&](std::string_view own) {
    // `uncore_*` must not take in every other PMU.
    return !own.empty() &&
           (matches(own, wanted) ||
            matches(without_uncore(own), is_glob(wanted) ? wanted : without_uncore(wanted)));
  };
  return is_meant(name) || is_meant(other_name);
}

std::vector<Pmu> read_pmus(const std::string& sysfs) {
  const std::string devices = sysfs + "/bus/event_source/devices";
  std::vector<Pmu> pmus;
  const auto names = list_directory(devices);
  if (!names) return pmus;
  for (const std::string& name : *names) {
    if (auto pmu = read_pmu(devices, name)) pmus.push_back(std::move(*pmu));
  }
  return pmus;
}

}  // namespace pmu
