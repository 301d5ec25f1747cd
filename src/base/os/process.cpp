#include "base/os/process.h"

#include <malloc.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <ctime>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

std::optional<double> clock_seconds(clockid_t clock) {
  timespec time{};
  if (::clock_gettime(clock, &time) != 0) return std::nullopt;
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// From the kernel's own whole seconds, so that it is the same at every scrape.
std::optional<double> boot_time_seconds() {
  constexpr std::string_view kKey = "\nbtime ";
  const auto text = read_file("/proc/stat");
  const std::size_t at = text ? text->find(kKey) : std::string::npos;
  if (at == std::string::npos) return std::nullopt;
  const std::string_view rest = std::string_view{*text}.substr(at + kKey.size());
  return parse_real(rest.substr(0, rest.find('\n')));
}

void read_stat(ProcessUsage& usage) {
  const auto text = read_value("/proc/self/stat");
  if (!text) return;
  // proc(5) numbers the fields from 1. The second is the name, which may hold spaces.
  const auto fields = words(std::string_view{*text}.substr(text->rfind(')') + 1));
  const auto field = [&](std::size_t number, double unit) -> std::optional<double> {
    const auto value = number - 3 < fields.size() ? parse_real(fields[number - 3]) : std::nullopt;
    if (!value) return std::nullopt;
    return *value * unit;
  };
  usage.threads = field(20, 1);
  usage.virtual_bytes = field(23, 1);
  usage.resident_bytes = field(24, static_cast<double>(::sysconf(_SC_PAGESIZE)));
  const auto since_boot = field(22, 1 / static_cast<double>(::sysconf(_SC_CLK_TCK)));
  const auto boot = boot_time_seconds();
  if (since_boot && boot) usage.start_time_seconds = *boot + *since_boot;
}

}  // namespace

ProcessUsage read_process_usage() {
  ProcessUsage usage{.cpu_seconds = clock_seconds(CLOCK_PROCESS_CPUTIME_ID)};
  read_stat(usage);
  if (const auto open = count_open_descriptors()) {
    usage.open_descriptors = static_cast<double>(*open);
  }
  if (rlimit limit{}; ::getrlimit(RLIMIT_NOFILE, &limit) == 0) {
    usage.max_descriptors = static_cast<double>(limit.rlim_cur);
  }
  return usage;
}

std::optional<std::size_t> count_open_descriptors() {
  // Since Linux 6.2 the directory's size is the count, which saves listing thousands of entries.
  struct stat status{};
  if (::stat("/proc/self/fd", &status) == 0 && status.st_size > 0) return status.st_size;
  const auto names = list_directory("/proc/self/fd");
  if (!names) return std::nullopt;
  return names->size() - 1;  // less the one that lists them
}

std::size_t raise_descriptor_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit raised{.rlim_cur = limit.rlim_max, .rlim_max = limit.rlim_max};
  return ::setrlimit(RLIMIT_NOFILE, &raised) == 0 ? raised.rlim_cur : limit.rlim_cur;
}

void keep_heap_small() {
#ifdef __GLIBC__
  // Otherwise each HTTP worker keeps an arena as large as the largest scrape that it served.
  ::mallopt(M_ARENA_MAX, 1);
#endif
}

void release_free_memory() {
#ifdef __GLIBC__
  ::malloc_trim(0);
#endif
}

}  // namespace pmu
