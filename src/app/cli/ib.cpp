#include <fmt/ranges.h>

#include <algorithm>
#include <thread>

#include "app/cli/commands.h"
#include "app/cli/ib_output.h"
#include "base/display/text.h"
#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLongestFabricRead = 30s;

/// A wanted name is a port's, or an adapter's for all of its ports. A device that could not be read
/// stands under its own name for each of them.
bool names_port(std::string_view wanted, std::string_view port) {
  const auto device = [](std::string_view name) { return name.substr(0, name.rfind(':')); };
  return wanted == port || wanted == device(port) || device(wanted) == port;
}

/// Keeps the meters fed between reports, so that a reset costs little of an interval and a 32-bit
/// counter cannot go round unseen.
void sample_until(Fabric& fabric, Instant end, Duration interval) {
  const Duration step = std::clamp<Duration>(interval / 10, 10ms, 200ms);
  Duration cost{};
  // With many slow ports, this yields to the firmware's other users.
  for (Instant next{}; (next = Clock::now() + std::max(step, 10 * cost)) + step / 2 < end;) {
    std::this_thread::sleep_until(next);
    (void)fabric.read(Depth::kBytes, end);
    cost = Clock::now() - next;
  }
  std::this_thread::sleep_until(end);
}

class IbCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.repeated("-N", std::bind_front(&IbCommand::parse_names, this),
                   "What to show: adapter:port, adapter or total, separated by commas");
    flags.toggle("--full", full_, "Show every port, and the total");
    flags.choice("--format", format_, {"text", "csv", "json"}, "Output format");
    flags.value("DELAY", std::bind_front(&IbCommand::parse_delay, this),
                "Seconds between reports; without it, one report of one second", "");
    flags.value("COUNT", std::bind_front(&IbCommand::parse_count, this),
                "How many reports; without it, until interrupted", "");
  }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    const ExporterSettings& settings = invocation.exporter;
    Fabric fabric{settings.host.paths.sysfs, settings.devices};
    auto before = fabric.read(Depth::kSysfs, Clock::now() + kLongestFabricRead);
    if (!before) return fail(before.error());
    if (before->adapters.empty() && before->unread.empty()) return fail_without_adapters(settings);
    if (const auto known = check_names(*before); !known) {
      return fail(known.error(), ExitStatus::kUsage);
    }
    const Duration interval = delay_.value_or(1s);
    const std::uint64_t reports = count_.value_or(delay_ ? UINT64_MAX : 1);
    Instant end = Clock::now();
    for (std::uint64_t report = 0; report < reports; ++report) {
      // After a stop or a slow read it does not hurry to catch up.
      end = std::max(end + interval, Clock::now() + interval / 2);
      sample_until(fabric, end, interval);
      auto after = fabric.read(Depth::kSysfs, Clock::now() + kLongestFabricRead);
      if (!after) return fail(after.error());
      print_rates(wanted_of(rates_between(*before, *after)), format_, report == 0);
      if (std::fflush(stdout) != 0) break;
      before = std::move(after);
    }
    return ExitStatus::kSuccess;
  }

 private:
  Result<> parse_names(const std::string& list) {
    for (const std::string_view name : split(list, ',')) {
      if (!trim(name).empty()) names_.emplace_back(trim(name));
    }
    return {};
  }

  Result<> parse_delay(const std::string& text) {
    const auto delay = parse_duration(parse_real(text) ? text + "s" : text);
    if (!delay || *delay < 10ms || *delay > 24h) {
      return Error{.cause = fmt::format("\"{}\" is not a delay", text),
                   .remedy = "give seconds, from 0.01 to 86400"};
    }
    delay_ = *delay;
    return {};
  }

  Result<> parse_count(const std::string& text) {
    count_ = parse_unsigned(text);
    if (count_ > 0) return {};
    return Error{.cause = fmt::format("\"{}\" is not a count", text), .remedy = "give 1 or more"};
  }

  static ExitStatus fail_without_adapters(const ExporterSettings& settings) {
    const Filter& devices = settings.devices;
    fmt::print(
        stderr, "There is no InfiniBand, RoCE or EFA adapter in {}/class/infiniband{}.\n",
        settings.host.paths.sysfs,
        devices.include.empty() && devices.exclude.empty() ? "" : " that the device filters admit");
    return ExitStatus::kFailure;
  }

  Result<> check_names(const FabricReading& reading) const {
    std::vector<std::string> known;
    for (const PortRates& port : rates_between({}, reading)) known.push_back(port.port);
    known.emplace_back("total");
    for (const std::string& name : names_) {
      const auto matches = [&](const std::string& port) { return names_port(name, port); };
      if (std::ranges::any_of(known, matches)) continue;
      return Error{.what = "-N",
                   .cause = for_terminal(fmt::format("there is no port \"{}\"", name)),
                   .remedy = for_terminal(fmt::format("use {}", fmt::join(known, ", ")))};
    }
    return {};
  }

  [[nodiscard]] std::vector<PortRates> wanted_of(std::vector<PortRates> ports) const {
    ports.push_back(sum_of(ports));
    if (full_) return ports;
    if (names_.empty()) return {ports.back()};
    std::vector<PortRates> wanted;
    for (const std::string& name : names_) {
      const std::size_t before = wanted.size();
      std::ranges::copy_if(ports, std::back_inserter(wanted),
                           [&](const PortRates& port) { return names_port(name, port.port); });
      if (wanted.size() == before) wanted.push_back({.port = name, .note = "gone"});
    }
    return wanted;
  }

  std::vector<std::string> names_;
  bool full_ = false;
  RateFormat format_ = RateFormat::kText;
  std::optional<Duration> delay_;
  std::optional<std::uint64_t> count_;
};

}  // namespace

std::unique_ptr<Command> make_ib_command() {
  return std::make_unique<IbCommand>();
}

}  // namespace pmu
