#include "os/directory.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {
namespace {

constexpr int kAsDirectory = O_RDONLY | O_DIRECTORY | O_CLOEXEC;

using ValueBuffer = std::array<char, 256>;

/// sysfs gives a value in one read.
std::string_view read_at(const Fd& directory, const char* name, ValueBuffer& buffer) {
  if (!directory) return {};
  const Fd file{::openat(directory.get(), name, O_RDONLY | O_CLOEXEC)};
  if (!file) return {};
  const ssize_t length = ::read(file.get(), buffer.data(), buffer.size());
  if (length <= 0 || static_cast<std::size_t>(length) == buffer.size()) return {};
  return trim({buffer.data(), static_cast<std::size_t>(length)});
}

}  // namespace

Directory::Directory(const std::string& path) : fd_(::open(path.c_str(), kAsDirectory)) {}

Directory::Directory(const Directory& parent, const char* name)
    : fd_(parent ? ::openat(parent.fd_.get(), name, kAsDirectory) : -1) {}

std::vector<std::string> Directory::names() const {
  std::vector<std::string> names;
  if (!fd_) return names;
  ::lseek(fd_.get(), 0, SEEK_SET);
  alignas(dirent64) std::array<char, 8192> buffer;
  for (ssize_t length = 0; (length = ::getdents64(fd_.get(), buffer.data(), buffer.size())) > 0;) {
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
  return std::string{read_at(fd_, name, buffer)};
}

std::optional<std::uint64_t> Directory::number(const char* name) const {
  ValueBuffer buffer;
  return parse_integer(read_at(fd_, name, buffer));
}

std::string Directory::link_name(const char* name) const {
  std::array<char, PATH_MAX> buffer;
  const ssize_t length = ::readlinkat(fd_.get(), name, buffer.data(), buffer.size());
  const std::string_view path{buffer.data(),
                              static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
  return std::string{path.substr(path.rfind('/') + 1)};
}

std::uint64_t Directory::inode() const {
  struct stat status {};
  return ::fstat(fd_.get(), &status) == 0 ? status.st_ino : 0;
}

}  // namespace pmu
