#include "infiniband/port_rates.h"

#include <algorithm>
#include <map>

#include "infiniband/values.h"

namespace pmu {
namespace {

std::vector<std::string> rising_errors(const Port& before, const Port& after) {
  std::vector<std::string> files;
  const auto compare = [&](const std::string& file, auto old_value, auto new_value) {
    if (old_value && new_value > old_value && counts_errors(file)) files.push_back(file);
  };
  for (std::size_t i = 0; i < kStandardCounters.size(); ++i) {
    compare(kStandardCounters[i].file, before.standard[i], after.standard[i]);
  }
  for (const auto& [file, value] : after.hw) compare(file, before.hw_counter(file), value);
  return files;
}

void compare(const Port& before, const Port& after, PortRates& rates) {
  rates.rising_errors = rising_errors(before, after);
  for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
    const Traffic& first = before.traffic[direction];
    const Traffic& last = after.traffic[direction];
    const double seconds = to_seconds(last.measured_time - first.measured_time);
    if (last.resets != first.resets) rates.note = "reset";
    if (last.saturated) rates.note = "saturated";
    if (seconds <= 0) {
      if (rates.note.empty()) rates.note = "no counter";
      continue;
    }
    // A counter that the kernel caches moves in steps, which would read as more than a full link.
    const double rate = static_cast<double>(last.measured_bytes - first.measured_bytes) / seconds;
    rates.rates[direction] = std::min(rate, rates.link_rate.value_or(rate));
  }
}

/// mlx5 gives a bond the rate of one of its links.
std::optional<double> link_rate_of(const Adapter& adapter, const Port& port) {
  const bool bond = adapter.name.find("bond") != std::string::npos;
  return !bond && port.rate_bytes_per_second > 0 ? port.rate_bytes_per_second : std::nullopt;
}

}  // namespace

std::string port_name(const Adapter& adapter, const Port& port) {
  return adapter.name + ":" + port.number;
}

std::vector<PortRates> rates_between(const FabricReading& before, const FabricReading& after) {
  std::vector<PortRates> all;
  std::map<std::string, const Port*> earlier;
  for (const auto& adapter : before.adapters) {
    for (const Port& port : adapter->ports) earlier[port_name(*adapter, port)] = &port;
  }
  for (const auto& adapter : after.adapters) {
    for (const Port& port : adapter->ports) {
      PortRates& rates = all.emplace_back(
          PortRates{.port = port_name(*adapter, port), .link_rate = link_rate_of(*adapter, port)});
      if (const auto found = earlier.find(rates.port); found != earlier.end()) {
        compare(*found->second, port, rates);
      } else {
        rates.note = "new";
      }
    }
  }
  for (const auto& [device, reason] : after.unread) {
    all.push_back({.port = device, .note = std::string{reason}});
  }
  return all;
}

PortRates sum_of(std::span<const PortRates> ports) {
  PortRates total{.port = "total", .link_rate = 0};
  for (const PortRates& port : ports) {
    for (std::size_t direction = 0; direction < kDirections.size(); ++direction) {
      std::optional<double>& sum = total.rates[direction];
      if (const auto& rate = port.rates[direction]) {
        sum = sum.value_or(0) + *rate;
      } else {
        total.note = "partial";
      }
    }
    if (total.link_rate && (port.rates[0] || port.rates[1])) {
      total.link_rate =
          port.link_rate ? std::optional{*total.link_rate + *port.link_rate} : std::nullopt;
    }
    for (const std::string& file : port.rising_errors) {
      total.rising_errors.push_back(port.port + "/" + file);
    }
  }
  if (total.link_rate == 0) total.link_rate.reset();
  return total;
}

}  // namespace pmu
