#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "infiniband/fabric.h"

namespace pmu {

/// What a port did between two readings.
struct PortRates {
  /// `mlx5_0:1`
  std::string port;
  /// In bytes a second, by `kDirections`.
  std::array<std::optional<double>, 2> rates;
  std::optional<double> link_rate;
  /// The error counters that rose, by file.
  std::vector<std::string> rising_errors;
  /// Why a rate is missing or rests on part of the time: `saturated`, `reset`, `no counter`, `new`,
  /// `hung`, `deadline` or `partial`. Otherwise empty.
  std::string note;
};

std::string port_name(const Adapter& adapter, const Port& port);

/// For each port of `after`, and for each device that it could not read, under the device's name.
std::vector<PortRates> rates_between(const FabricReading& before, const FabricReading& after);

/// The port `total`. Its note is `partial` if it lacks some port's rate.
PortRates sum_of(std::span<const PortRates> ports);

}  // namespace pmu
