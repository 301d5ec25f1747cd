#include "app/cli/ib_output.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "base/display/text.h"

namespace pmu {
namespace {

std::optional<double> share_of_link(const PortRates& port, std::size_t direction) {
  if (!port.rates[direction] || !port.link_rate) return std::nullopt;
  return *port.rates[direction] / *port.link_rate;
}

/// Both rates, then both shares of the link.
std::array<std::string, 4> figures(const PortRates& port, const std::string& missing) {
  const auto text = [&](std::optional<double> value, int decimals) {
    return value ? fmt::format("{:.{}f}", *value, decimals) : missing;
  };
  return {text(port.rates[0], 0), text(port.rates[1], 0), text(share_of_link(port, 0), 4),
          text(share_of_link(port, 1), 4)};
}

std::string errors_of(const PortRates& port) {
  // Spaces part the names, and some of irdma's have spaces of their own.
  std::vector<std::string> names = port.rising_errors;
  for (std::string& name : names) std::ranges::replace(name, ' ', '_');
  return fmt::format("{}", fmt::join(names, " "));
}

void print_rates_as_json(const PortRates& port, double time) {
  std::vector<std::string> errors;
  for (const std::string& file : port.rising_errors) errors.push_back(json_string(file));
  const auto [received, sent, receive_share, send_share] = figures(port, "null");
  fmt::print(R"({{"time": {:.3f}, "port": {}, "receive_bytes_per_second": {}, )"
             R"("send_bytes_per_second": {}, "receive_link_share": {}, "send_link_share": {}, )"
             R"("rising_errors": [{}], "note": {}}})"
             "\n",
             time, json_string(port.port), received, sent, receive_share, send_share,
             fmt::join(errors, ", "), json_string(port.note));
}

void print_rates_as_text(std::span<const PortRates> ports, std::time_t time, bool first) {
  std::size_t width = 12;
  for (const PortRates& port : ports) width = std::max(width, port.port.size());
  const auto print = [&](std::string_view when, std::string_view port, std::string_view received,
                         std::string_view sent, std::string_view remark) {
    fmt::print("{:8}  {:{}}  {}  {}{}\n", when, port, width, received, sent, remark);
  };
  if (first) print("TIME", "PORT", "   RECEIVE   LINK", "      SEND   LINK", "");
  for (const PortRates& port : ports) {
    const auto cells = [&](std::size_t direction) {
      const auto& rate = port.rates[direction];
      const auto share = share_of_link(port, direction);
      return fmt::format("{:>10} {:>6}", rate ? in_bytes(*rate) + "/s" : "-",
                         share ? fmt::format("{:.1f}%", *share * 100) : "-");
    };
    std::string remark = port.note.empty() ? "" : "  (" + port.note + ")";
    if (!port.rising_errors.empty()) remark += "  ! errors: " + for_terminal(errors_of(port));
    print(fmt::format("{:%H:%M:%S}", fmt::localtime(time)), for_terminal(port.port), cells(0),
          cells(1), remark);
  }
}

}  // namespace

void print_rates(std::span<const PortRates> ports, RateFormat format, bool first) {
  const double time = to_seconds(std::chrono::system_clock::now().time_since_epoch());
  if (format == RateFormat::kText) {
    print_rates_as_text(ports, static_cast<std::time_t>(time), first);
    return;
  }
  if (format == RateFormat::kCsv && first) {
    fmt::print(
        "time,port,receive_bytes_per_second,send_bytes_per_second,receive_link_share,"
        "send_link_share,rising_errors,note\n");
  }
  for (const PortRates& port : ports) {
    if (format == RateFormat::kJson) {
      print_rates_as_json(port, time);
    } else {
      fmt::print("{:.3f},{},{},{},{}\n", time, csv_text(port.port),
                 fmt::join(figures(port, ""), ","), csv_text(errors_of(port)), port.note);
    }
  }
}

}  // namespace pmu
