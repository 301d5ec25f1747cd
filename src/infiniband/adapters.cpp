#include "infiniband/adapters.h"

#include "base/numbers.h"
#include "base/text.h"
#include "os/files.h"

namespace pmu {
namespace {

/// `4: ACTIVE`
std::optional<std::uint64_t> read_state(const std::string& path) {
  const std::string text = read_value(path).value_or("");
  return parse_unsigned(trim(split(text, ':').front()));
}

/// `2.5 Gb/sec (1X SDR)`
std::optional<double> read_rate(const std::string& path) {
  const std::string text = read_value(path).value_or("");
  const auto parts = words(text);
  const auto gigabits =
      parts.size() > 1 && parts[1] == "Gb/sec" ? parse_real(parts[0]) : std::nullopt;
  if (!gigabits || *gigabits < 0) return std::nullopt;
  return *gigabits * 1e9 / 8;
}

Port read_port(const std::string& ports, const std::string& number) {
  const std::string directory = ports + "/" + number + "/";
  Port port{.number = number,
            .state = read_state(directory + "state"),
            .physical_state = read_state(directory + "phys_state"),
            .rate_bytes_per_second = read_rate(directory + "rate")};
  for (std::size_t i = 0; i < kPortCounters.size(); ++i) {
    port.counters[i] = read_number(std::string{directory}.append(kPortCounters[i].file));
  }
  return port;
}

std::optional<Adapter> read_adapter(const std::string& root, const std::string& name) {
  const std::string directory = root + "/" + name;
  const auto numbers = list_directory(directory + "/ports");
  if (!numbers) return std::nullopt;
  Adapter adapter{.name = name,
                  .board_id = read_value(directory + "/board_id").value_or(""),
                  .firmware_version = read_value(directory + "/fw_ver").value_or(""),
                  .hca_type = read_value(directory + "/hca_type").value_or("")};
  for (const std::string& number : *numbers) {
    if (parse_unsigned(number)) adapter.ports.push_back(read_port(directory + "/ports", number));
  }
  return adapter;
}

}  // namespace

Result<std::vector<Adapter>> read_adapters(const std::string& sysfs, const Filter& devices) {
  const std::string root = sysfs + "/class/infiniband";
  std::vector<Adapter> adapters;
  const auto names = list_directory(root);
  if (!names && names.error().reason == Reason::kNotFound) return adapters;
  PMU_TRY(names);
  for (const std::string& name : *names) {
    if (!devices.admits(name)) continue;
    if (auto adapter = read_adapter(root, name)) adapters.push_back(std::move(*adapter));
  }
  return adapters;
}

}  // namespace pmu
