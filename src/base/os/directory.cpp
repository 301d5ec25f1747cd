#include "base/os/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

constexpr int kAsDirectory = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

}  // namespace

Directory::Directory(const std::string& path)
    : fd_(::open(path.c_str(), kAsDirectory)), spent_(std::make_shared<SpentFiles>()) {}

Directory::Directory(const Directory& parent, const char* name)
    : fd_(parent.open(name, kAsDirectory)), spent_(parent.spent_) {}

Fd Directory::open(const char* name, int flags) const {
  if (!fd_) return {};
  Fd file{::openat(fd_.get(), name, flags)};
  if (file || (errno != EMFILE && errno != ENFILE)) return file;
  spent_->close();
  return Fd{::openat(fd_.get(), name, flags)};
}

/// sysfs gives a value in one read.
std::string_view Directory::read(const char* name, ValueBuffer& buffer) const {
  Fd file = open(name, O_RDONLY | O_CLOEXEC);
  if (!file) return {};
  const ssize_t length = ::read(file.get(), buffer.data(), buffer.size());
  spent_->add(std::move(file));
  if (length <= 0 || static_cast<std::size_t>(length) == buffer.size()) return {};
  return trim({buffer.data(), static_cast<std::size_t>(length)});
}

std::vector<std::string> Directory::names() const {
  std::vector<std::string> names;
  if (!fd_) return names;
  if (std::exchange(listed_, true)) ::lseek(fd_.get(), 0, SEEK_SET);
  alignas(dirent64) std::array<char, 8192> buffer;
  for (ssize_t length = 0;
       (length = ::syscall(SYS_getdents64, fd_.get(), buffer.data(), buffer.size())) > 0;) {
    for (ssize_t at = 0; at < length;) {
      const auto* entry = reinterpret_cast<const dirent64*>(&buffer[at]);
      const std::string_view name = entry->d_name;
      if (name != "." && name != "..") names.emplace_back(name);
      at += entry->d_reclen;
    }
  }
  std::ranges::sort(names);
  return names;
}

std::string Directory::text(const char* name) const {
  ValueBuffer buffer;
  return std::string{read(name, buffer)};
}

std::optional<std::uint64_t> Directory::number(const char* name) const {
  ValueBuffer buffer;
  return parse_integer(read(name, buffer));
}

std::string Directory::link_name(const char* name) const {
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = ::readlinkat(fd_.get(), name, buffer.data(), buffer.size());
  const std::string_view path{buffer.data(),
                              static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
  return std::string{path.substr(path.rfind('/') + 1)};
}

DirectoryStamp Directory::stamp() const {
  struct stat status{};
  if (!fd_ || ::fstat(fd_.get(), &status) != 0) return {};
  return {status.st_ino, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

}  // namespace pmu
