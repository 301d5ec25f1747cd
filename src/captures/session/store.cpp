#include "captures/session/store.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <filesystem>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"
#include "captures/file/host.h"
#include "captures/file/reader.h"
#include "captures/session/capture_limits.h"
#include "captures/session/sizes.h"

namespace pmu {
namespace {

/// With less room than this, a capture would end with its header.
constexpr std::uint64_t kLeastRoom = 8 << 10;

/// The id and part number in `ID.pmu` or `ID.0003.pmu`.
std::optional<std::pair<std::string, std::uint64_t>> parse_file_name(std::string_view name) {
  constexpr std::size_t kIdLength = 32;
  const auto pieces = split(name, '.');
  const std::string id{pieces[0]};
  if (id.size() != kIdLength || id.find_first_not_of("0123456789abcdef") != std::string::npos) {
    return std::nullopt;
  }
  const std::uint64_t number = pieces.size() == 3 ? parse_unsigned(pieces[1]).value_or(0) : 0;
  if (name != capture_part_path(id + std::string{kCaptureExtension}, number)) return std::nullopt;
  return std::pair{id, number};
}

Error no_room(std::string cause, std::string_view remedy) {
  return {.reason = Reason::kLimit,
          .what = "there is no room for a capture's file",
          .cause = std::move(cause),
          .remedy = fmt::format("DELETE finished captures{}", remedy)};
}

}  // namespace

std::string default_captures_directory() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::string{value != nullptr && *value == '/' ? value : ""};
  };
  if (const std::string state = variable("STATE_DIRECTORY"); !state.empty()) {
    return state.substr(0, state.find(':')) + "/captures";
  }
  std::string base = "/var/lib";
  if (::geteuid() != 0 && ::access("/var/lib/pmu-exporter", W_OK) != 0) {
    if (const std::string home = variable("HOME"); home.size() > 1) base = home + "/.local/state";
    if (const std::string state = variable("XDG_STATE_HOME"); !state.empty()) base = state;
  }
  return base + "/pmu-exporter/captures";
}

FileTarget CaptureStore::hold(const std::string& id) {
  const std::lock_guard lock{mutex_};
  held_[id] = 0;
  return {.path = fmt::format("{}/{}{}", settings_.directory, id, kCaptureExtension),
          .admit = [this] { return admit(); },
          .fits = [this, id](std::uint64_t size) { return fits(id, size); }};
}

void CaptureStore::release(const std::string& id) {
  const std::lock_guard sweeping{sweep_mutex_};
  const std::lock_guard lock{mutex_};
  if (const auto entry = held_.extract(id)) released_size_ += entry.mapped();
}

std::vector<CaptureStatus> CaptureStore::list() const {
  std::vector<CaptureStatus> all;
  for (const auto& [id, stored] : scan()) {
    if (!is_held(id)) all.push_back(describe(id, stored));
  }
  return all;
}

std::optional<CaptureStatus> CaptureStore::find(const std::string& id) const {
  if (id.empty() || is_held(id)) return std::nullopt;
  const auto found = scan(id);
  if (found.empty()) return std::nullopt;
  return describe(id, found.begin()->second);
}

Result<bool> CaptureStore::remove(const std::string& id) {
  if (id.empty() || is_held(id)) return false;
  bool removed = false;
  for (const auto& [same_id, stored] : scan(id)) {
    for (const CapturePart& part : stored.parts) {
      if (::unlink(part.path.c_str()) == 0) {
        removed = true;
      } else if (errno != ENOENT) {
        return errno_error("cannot remove " + part.path, errno, "check --captures.dir");
      }
    }
  }
  sweep();
  return removed;
}

std::uint64_t CaptureStore::sweep() {
  const std::lock_guard sweeping{sweep_mutex_};
  std::uint64_t size = 0;
  std::size_t count = 0;
  for (const auto& [id, stored] : scan()) {
    if (is_held(id)) continue;
    const bool expired = Duration{unix_time_ns() - stored.modified_ns} >= settings_.retention;
    for (const CapturePart& part : stored.parts) {
      if (!expired || ::unlink(part.path.c_str()) != 0) size += part.size;
    }
    if (!expired) ++count;
  }
  const std::lock_guard lock{mutex_};
  released_size_ = size;
  released_count_ = count;
  for (const auto& [id, held] : held_) size += held;
  return size;
}

std::map<std::string, CaptureStore::Stored> CaptureStore::scan(const std::string& only) const {
  std::map<std::string, Stored> found;
  const auto names = list_directory(settings_.directory);
  if (!names) return found;
  for (const std::string& name : *names) {
    const auto parsed = parse_file_name(name);
    if (!parsed || (!only.empty() && parsed->first != only)) continue;
    const std::string path = settings_.directory + "/" + name;
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    Stored& stored = found[parsed->first];
    const auto size = static_cast<std::uint64_t>(status.st_size);
    stored.parts.push_back({.number = parsed->second, .path = path, .size = size});
    stored.size += size;
    stored.modified_ns = std::max<std::int64_t>(
        stored.modified_ns, status.st_mtim.tv_sec * 1'000'000'000 + status.st_mtim.tv_nsec);
  }
  for (auto& [id, stored] : found) std::ranges::sort(stored.parts, {}, &CapturePart::number);
  return found;
}

bool CaptureStore::is_held(const std::string& id) const {
  const std::lock_guard lock{mutex_};
  return held_.contains(id);
}

CaptureStatus CaptureStore::describe(const std::string& id, const Stored& stored) {
  CaptureStatus status{
      .id = id, .mode = CaptureMode::kFile, .stop_ns = stored.modified_ns, .parts = stored.parts};
  std::optional<Ending> ending;
  for (CapturePart& part : status.parts) {
    const auto file = peek_capture(part.path);
    ending = file && file->state == FileState::kComplete ? file->ending : std::nullopt;
    if (!file) continue;
    part.sha256 = file->sha256;
    status.settings = file->header.config;
    status.start_ns = file->header.start_ns;
  }
  const bool whole = ending && !ending->continued;
  status.state = whole ? CaptureState::kStopped : CaptureState::kFailed;
  status.reason = whole ? ending->reason : "cut";
  if (!whole) {
    status.error = {.what = "the capture's file is cut",
                    .cause = "the disk was full or the exporter was killed",
                    .remedy = "`pmu-exporter report` reads its complete samples"};
  }
  return status;
}

Result<> CaptureStore::admit() {
  const std::string& directory = settings_.directory;
  std::error_code ignored;
  // The files tell what other tenants do.
  if (std::filesystem::create_directories(directory, ignored)) ::chmod(directory.c_str(), S_IRWXU);
  struct statvfs disk{};
  if (::access((directory + "/.").c_str(), W_OK) != 0 || ::statvfs(directory.c_str(), &disk) != 0) {
    Error error = errno_error("cannot write to " + directory, errno,
                              "give --captures.dir a writable directory, or use mode stream");
    error.reason = Reason::kSystem;
    return error;
  }
  const std::uint64_t used = sweep();
  if (used + kLeastRoom > settings_.max_size) {
    return no_room(
        fmt::format("{} bytes are used of the quota of {}", used, format_size(settings_.max_size)),
        ", or raise --captures.max-size");
  }
  // A file system without a size reports no blocks at all.
  if (disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < kLeastRoom) {
    return no_room(fmt::format("the disk of {} is full", directory), ", or free some of it");
  }
  const std::lock_guard lock{mutex_};
  if (released_count_ < kMaxStoredCaptures) return {};
  return no_room(fmt::format("the limit of {} stored captures is reached", kMaxStoredCaptures), "");
}

bool CaptureStore::fits(const std::string& id, std::uint64_t size) {
  const std::lock_guard lock{mutex_};
  std::uint64_t total = released_size_ + size;
  for (const auto& [other, held] : held_) total += other == id ? 0 : held;
  if (total > settings_.max_size) return false;
  held_[id] = size;
  return true;
}

}  // namespace pmu
