#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/fd.h"

namespace pmu {

/// A directory of small sysfs values. It is held open, so a rename cannot mix two devices' files.
/// One that could not be opened is empty, as is every value that cannot be read.
class Directory {
 public:
  explicit Directory(const std::string& path);
  Directory(const Directory& parent, const char* name);

  explicit operator bool() const { return static_cast<bool>(fd_); }
  /// Sorted.
  [[nodiscard]] std::vector<std::string> names() const;
  /// Without the white space around it.
  [[nodiscard]] std::string text(const char* name) const;
  [[nodiscard]] std::optional<std::uint64_t> number(const char* name) const;
  /// The last part of the path that a symbolic link holds.
  [[nodiscard]] std::string link_name(const char* name) const;
  [[nodiscard]] std::uint64_t inode() const;

 private:
  Fd fd_;
};

}  // namespace pmu
