#include "perf/events/current_perf.h"

#include <sys/syscall.h>

#include <map>

#include "base/numbers.h"
#include "base/text.h"
#include "support/process.h"
#include "support/seccomp.h"

namespace pmu::test {
namespace {

/// A software event with this number, plus its index, goes before each spelling.
constexpr std::uint64_t kFirstMarker = 1'000'000;

using PrintedFields = std::map<std::string, std::uint64_t, std::less<>>;

/// Reads `  config   0x3 (NAME)` and `  { bp_addr, config1 }   0x10`.
void read_printed_field(std::string_view line, PrintedFields& fields) {
  const auto parts = words(line);
  const auto value = std::ranges::find_if(
      parts, [](std::string_view part) { return parse_integer(part).has_value(); });
  if (value == parts.end() || value == parts.begin()) return;
  fields[std::string{parts[0] == "{" ? *(value - 2) : parts[0]}] = *parse_integer(*value);
}

void add_printed_call(PrintedFields& fields, int cpu, OpenCalls& opened) {
  OpenCall call{.cpu = cpu,
                .type = static_cast<std::uint32_t>(fields["type"]),
                .config = {fields["config"], fields["config1"], fields["config2"]},
                .breakpoint_type = static_cast<std::uint32_t>(fields["bp_type"])};
  for (const auto& [name, value] : fields) {
    if (name.starts_with("exclude_")) call.exclusions.insert(name);
  }
  opened.calls.insert(call);
  opened.pinned |= fields.contains("pinned");
  opened.exclusive |= fields.contains("exclusive");
}

/// perf prints each perf_event_attr without its zeros, and then the call.
std::vector<OpenCalls> read_perfs_log(std::string_view log, std::size_t spellings) {
  std::vector<OpenCalls> all(spellings);
  PrintedFields fields;
  std::size_t current = 0;
  for (const std::string_view line : split(log, '\n')) {
    if (line.starts_with("perf_event_attr:")) fields.clear();
    if (line.starts_with("  ")) read_printed_field(line, fields);
    if (!line.starts_with("sys_perf_event_open: pid -1 ")) continue;
    if (fields["type"] == 1 && fields["config"] >= kFirstMarker) {
      current = fields["config"] - kFirstMarker;
    } else {
      add_printed_call(fields, std::stoi(std::string{words(line).at(4)}), all.at(current));
    }
  }
  return all;
}

}  // namespace

std::string to_text(const OpenCalls& opened) {
  std::string text =
      fmt::format("{}{}", opened.pinned ? " pinned" : "", opened.exclusive ? " exclusive" : "");
  for (const OpenCall& call : opened.calls) {
    text += fmt::format("\n  CPU {}: type {}, {:#x}, breakpoint {}; {}", call.cpu, call.type,
                        fmt::join(call.config, " "), call.breakpoint_type,
                        fmt::join(call.exclusions, " "));
  }
  return text;
}

CurrentPerf::CurrentPerf() {
  const std::string root = PMU_SOURCE_DIR "/build/tools/perf";
  const std::string script = PMU_SOURCE_DIR "/scripts/apt-unpack";
  const Outcome unpacked =
      run({"sh", "-c",
           R"sh("$0" --suite forky "$(dpkg --print-architecture)" "$1" linux-perf &&
                ls "$1"/usr/lib/*-linux-gnu/ld-linux*)sh",
           script, root});
  if (unpacked.status != 0) throw std::runtime_error{"no current perf: " + unpacked.err};
  // It needs the C library that came with it.
  const std::string loader{trim(unpacked.out)};
  command_ = {loader, "--library-path", loader.substr(0, loader.rfind('/')),
              root + "/usr/bin/perf"};
}

std::string CurrentPerf::version() const {
  return std::string{trim(run(command_ + Arguments{"version"}).out)};
}

std::vector<OpenCalls> CurrentPerf::calls_for(const Machine& machine,
                                              std::span<const std::string> spellings) const {
  Arguments command =
      Arguments{"env", "PERF_CPUID=" + machine.cpuid, "SYSFS_PATH=" + machine.sysfs.root(),
                "TRACEFS_PATH=" + machine.sysfs.path("kernel/tracing")} +
      command_ + Arguments{"stat", "-a", "-vv"};
  for (std::size_t i = 0; i < spellings.size(); ++i) {
    command.insert(command.end(), {"-e", fmt::format("software/config={}/", kFirstMarker + i), "-e",
                                   spellings[i]});
  }
  // Each call returns descriptor 0 and does nothing. So this kernel never sees another machine's
  // events, and perf has no cause to fall back on other attributes.
  const Outcome outcome = under_seccomp(SYS_perf_event_open, SECCOMP_RET_ERRNO, [&] {
    return run(Arguments{"sh", "-c", R"(exec "$@" true </dev/null)", "sh"} + command);
  });
  if (outcome.err.find("sys_perf_event_open: pid -1 ") == std::string::npos) {
    const std::size_t shown = std::min<std::size_t>(outcome.err.size(), 2000);
    throw std::runtime_error{"perf opened nothing: " +
                             outcome.err.substr(outcome.err.size() - shown)};
  }
  return read_perfs_log(outcome.err, spellings.size());
}

}  // namespace pmu::test
