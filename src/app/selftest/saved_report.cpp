#include "app/selftest/saved_report.h"

#include <glob.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <fstream>

#include "base/os/files.h"

namespace pmu::selftest {
namespace {

namespace fs = std::filesystem;

/// Only what is listed is copied, so that nothing which tells one machine from another is.
constexpr std::array kDescriptions{
    "bus/event_source/devices/*/{type,alias,cpus,cpumask,identifier,perf_event_mux_interval_ms}",
    "bus/event_source/devices/*/{format,events,caps}/*",
    "devices/system/cpu/{online,possible,isolated,nohz_full,smt/active}",
    "devices/system/cpu/cpu[0-9]*/topology/{physical_package_id,die_id,thread_siblings_list}",
    "devices/system/cpu/cpu[0-9]*/regs/identification/midr_el1",
    "devices/system/cpu/cpu[0-9]*/cache/index*/{level,type,size,coherency_line_size}",
    "devices/system/node/{has_memory,node[0-9]*/cpulist}",
};

/// The paths below `root` that match, without the root.
std::vector<std::string> matches_below(const std::string& root, const char* pattern) {
  std::string escaped;
  for (const char letter : root) {
    if (letter != '/') escaped += '\\';
    escaped += letter;
  }
  glob_t found{};
  ::glob((escaped + '/' + pattern).c_str(), GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths;
  for (std::size_t i = 0; i < found.gl_pathc; ++i) {
    paths.push_back(fs::path{found.gl_pathv[i]}.lexically_relative(root));
  }
  ::globfree(&found);
  return paths;
}

Result<> write_file(const fs::path& path, const std::string& content) {
  std::error_code failure;
  fs::create_directories(path.parent_path(), failure);
  if (!failure && std::ofstream{path} << content << std::flush) return {};
  return errno_error("cannot write " + path.string(), failure ? failure.value() : errno,
                     "give --save a place that can be written");
}

}  // namespace

Result<> check_save_directory(const std::string& directory) {
  const std::string what = "cannot save to " + directory;
  const std::string remedy = "give --save a new or empty directory that you can write";
  fs::path existing = fs::absolute(directory);
  if (path_exists(existing)) {
    const auto names = list_directory(existing);
    if (!names || !names->empty()) {
      return Error{
          .what = what, .cause = names ? "it is not empty" : names.error().cause, .remedy = remedy};
    }
  }
  while (!path_exists(existing)) existing = existing.parent_path();
  if (::access((existing / "").c_str(), W_OK) != 0) return errno_error(what, errno, remedy);
  return {};
}

Result<> save_report(const std::string& directory, const std::string& json,
                     const std::string& sysfs) {
  PMU_TRY(write_file(fs::path{directory} / kReportFile, json));
  for (const char* pattern : kDescriptions) {
    for (const std::string& name : matches_below(sysfs, pattern)) {
      // The exporter takes a file that it cannot read as absent, so the copy lacks it too.
      const auto content = read_file(fs::path{sysfs} / name);
      if (content) PMU_TRY(write_file(fs::path{directory} / name, *content));
    }
  }
  return {};
}

}  // namespace pmu::selftest
