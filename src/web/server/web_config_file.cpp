#include "web/server/web_config_file.h"

#include <sys/stat.h>

#include <algorithm>

#include "base/os/files.h"
#include "web/http/small_file.h"

namespace pmu {
namespace {

/// A file that is caught half written must not open the door.
Result<> check_change(const WebConfig& old, const WebConfig& next, const std::string& path) {
  const auto refusal = [&](std::string cause) {
    return Error{Reason::kInvalidInput, path, std::move(cause),
                 "restart the exporter if that is meant"};
  };
  if (old.tls && !next.tls) return refusal("the change would turn TLS off");
  if (old.requires_credentials() && !next.requires_credentials()) {
    return refusal("the change would let in clients without credentials");
  }
  return {};
}

}  // namespace

Result<WebConfigFile> WebConfigFile::open(std::string path) {
  WebConfigFile file{std::move(path)};
  if (file.path_.empty()) return file;
  auto config = file.load();
  PMU_TRY(config);
  file.config_ = std::make_shared<WebConfig>(*std::move(config));
  return file;
}

std::shared_ptr<const WebConfig> WebConfigFile::refresh(const Log& log) {
  const auto unchanged = [](const auto& entry) { return stamp_of(entry.first) == entry.second; };
  if (Clock::now() < retry_ && std::ranges::all_of(stamps_, unchanged)) return config_;

  auto next = load();
  const auto allowed = next ? check_change(*config_, *next, path_) : next.error();
  if (allowed) {
    config_ = std::make_shared<WebConfig>(*std::move(next));
    retry_ = Instant::max();
    last_failure_.clear();
    log.write(LogLevel::kInfo, "reloaded the web config", {{"file", path_}});
    log_warnings(log);
    return config_;
  }
  retry_ = Clock::now() + std::chrono::seconds{1};
  const std::string failure = allowed.error().message();
  if (std::exchange(last_failure_, failure) != failure) {
    log.write(LogLevel::kError, allowed.error(), {{"effect", "the old web config stays in force"}});
  }
  return config_;
}

void WebConfigFile::log_warnings(const Log& log) const {
  for (const Error& warning : config_->warnings) log.write(LogLevel::kWarn, warning);
}

WebConfigFile::Stamp WebConfigFile::stamp_of(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return {};
  return {status.st_dev, status.st_ino, status.st_size,
          status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec};
}

Result<std::string> WebConfigFile::read(const std::string& path) {
  // Taken first, so that a change during the read shows as one.
  const Stamp stamp = stamps_[path] = stamp_of(path);
  // A pipe would be empty the second time, and an empty config lets anyone in.
  if (stamp == Stamp{} && path_exists(path)) {
    return Error{Reason::kInvalidInput, path, "it is not a regular file",
                 "give a file that can be read again"};
  }
  return read_small_file(path);
}

Result<WebConfig> WebConfigFile::load() {
  stamps_.clear();
  const auto text = read(path_);
  PMU_TRY(text);
  const std::string directory = path_.substr(0, path_.rfind('/') + 1);
  return parse_web_config(*text, path_, [&](const std::string& name) {
    return read(name.starts_with('/') ? name : directory + name);
  });
}

}  // namespace pmu
