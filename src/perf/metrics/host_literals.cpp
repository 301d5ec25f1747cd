#include "perf/metrics/host_literals.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "base/numbers.h"
#include "base/os/cpu_identity.h"
#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

/// How many different values these files of the online CPUs' topology have together.
double count_places(const Catalog& catalog, const HostPaths& paths, std::string_view files) {
  std::set<std::string> places;
  for (const int cpu : catalog.online) {
    std::string place;
    for (const std::string_view file : words(files)) {
      const auto path =
          fmt::format("{}/devices/system/cpu/cpu{}/topology/{}", paths.sysfs, cpu, file);
      place += read_value(path).value_or("") + " ";
    }
    places.insert(std::move(place));
  }
  return static_cast<double>(places.size());
}

Result<double> count_present_cpus(const Catalog& catalog, const HostPaths& paths) {
  const auto text = read_value(paths.sysfs + "/devices/system/cpu/present");
  return static_cast<double>(
      (text ? parse_cpu_list(*text) : std::nullopt).value_or(catalog.online).size());
}

Result<double> read_tsc_frequency(const Catalog& catalog, const HostPaths& paths) {
  // On x86 the kernel sets BogoMIPS to twice the frequency that it found for the counter.
  constexpr std::string_view kField = "bogomips";
  const auto cpuinfo = read_file(proc_file(paths.procfs, "cpuinfo"), 1 << 16);
  if (cpuinfo && !is_arm_cpuid(catalog.cpuid)) {
    for (const std::string_view line : split(*cpuinfo, '\n')) {
      if (!line.starts_with(kField)) continue;
      const auto bogomips = parse_real(trim(line.substr(line.find(':') + 1)));
      if (bogomips && *bogomips > 0) return *bogomips * 1e6 / 2;
    }
  }
  return Error{.reason = Reason::kNotSupported,
               .cause = "the kernel does not tell the frequency of the time stamp counter",
               .remedy = "write the number in a formula of custom_metrics"};
}

Result<double> read_slots(const Catalog& catalog, const HostPaths& /*paths*/) {
  for (const Pmu& pmu : catalog.pmus) {
    if (pmu.kind == Pmu::Kind::kCpu && pmu.slots > 0) return static_cast<double>(pmu.slots);
  }
  return Error{.reason = Reason::kNotSupported,
               .cause = "the PMU does not tell its slots in caps/slots",
               .remedy = "write the number in a formula of custom_metrics"};
}

struct LiteralSource {
  std::string_view name;
  Result<double> (*read)(const Catalog&, const HostPaths&);
};

constexpr auto kLiteralSources = std::to_array<LiteralSource>({
    // A cgroup has neither whole cores nor whole CPUs.
    {"core_wide", [](const Catalog&, const HostPaths&) -> Result<double> { return 0.0; }},
    {"target_cpu", [](const Catalog&, const HostPaths&) -> Result<double> { return 0.0; }},
    {"has_pmem",
     [](const Catalog&, const HostPaths& paths) -> Result<double> {
       return path_exists(paths.sysfs + "/firmware/acpi/tables/NFIT") ? 1.0 : 0.0;
     }},
    {"num_cores",
     [](const Catalog& catalog, const HostPaths& paths) -> Result<double> {
       return count_places(catalog, paths, "thread_siblings_list");
     }},
    {"num_cpus", count_present_cpus},
    {"num_cpus_online",
     [](const Catalog& catalog, const HostPaths&) -> Result<double> {
       return static_cast<double>(catalog.online.size());
     }},
    {"num_dies",
     [](const Catalog& catalog, const HostPaths& paths) -> Result<double> {
       return count_places(catalog, paths, "physical_package_id die_id");
     }},
    {"num_packages",
     [](const Catalog& catalog, const HostPaths& paths) -> Result<double> {
       return count_places(catalog, paths, "physical_package_id");
     }},
    {"slots", read_slots},
    {"smt_on",
     [](const Catalog& catalog, const HostPaths&) -> Result<double> {
       return catalog.smt ? 1.0 : 0.0;
     }},
    {"system_tsc_freq", read_tsc_frequency},
});

}  // namespace

HostLiterals read_host_literals(const Catalog& catalog, const HostPaths& paths) {
  HostLiterals literals;
  for (const LiteralSource& source : kLiteralSources) {
    literals.emplace(source.name, source.read(catalog, paths));
  }
  return literals;
}

Result<> check_literal(std::string_view name) {
  std::vector<std::string_view> known;
  for (const LiteralSource& source : kLiteralSources) known.push_back(source.name);
  if (std::ranges::count(known, name) > 0) return {};
  return Error{.reason = Reason::kNotSupported,
               .cause = fmt::format("there is no constant #{}", name),
               .remedy = fmt::format("use one of #{}", fmt::join(known, ", #"))};
}

bool is_cpu_of(const Catalog& catalog, const std::string& id) {
  if (!cpuid_matches(id, catalog.cpuid)) return false;
  if (!is_arm_cpuid(id)) return true;
  const std::uint64_t midr = parse_integer(id).value_or(0);
  // `r0p2`
  const auto numbers = split(catalog.revision, 'p');
  if (numbers.size() != 2) return true;
  const std::pair own{parse_unsigned(numbers[0].substr(1)).value_or(0),
                      parse_unsigned(numbers[1]).value_or(0)};
  return own >= std::pair{midr >> 20 & 0xf, midr & 0xf};
}

}  // namespace pmu
