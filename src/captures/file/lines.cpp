#include "captures/file/lines.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>

#include "captures/file/framing.h"

namespace pmu {

Result<LineReader> LineReader::open(const std::string& path) {
  // Without O_NONBLOCK, a named pipe would hang here.
  Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!fd || ::fstat(fd.get(), &status) != 0) return errno_error("cannot read " + path, errno);
  if (!S_ISREG(status.st_mode)) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = "cannot read " + path,
                 .cause = "it is not a regular file"};
  }
  return LineReader(std::move(fd), path, static_cast<std::uint64_t>(status.st_size));
}

Result<std::string_view> LineReader::next() {
  constexpr std::uint64_t kReadSize = std::uint64_t{64} << 10U;
  std::size_t newline = buffer_.find('\n', start_);
  while (newline == std::string::npos && read_to_ < size_ &&
         buffer_.size() - start_ < kMaxRecordSize) {
    buffer_.erase(0, std::exchange(start_, 0));
    const std::size_t held = buffer_.size();
    buffer_.resize(held + std::min(kReadSize, size_ - read_to_));
    const ssize_t count =
        ::pread(fd_.get(), &buffer_[held], buffer_.size() - held, static_cast<off_t>(read_to_));
    if (count < 0) return errno_error("cannot read " + path_, errno);
    if (count == 0) size_ = read_to_;
    buffer_.resize(held + static_cast<std::size_t>(count));
    read_to_ += static_cast<std::uint64_t>(count);
    newline = buffer_.find('\n', held);
  }
  const std::size_t end = newline == std::string::npos ? buffer_.size() : newline + 1;
  const std::size_t start = std::exchange(start_, end);
  return std::string_view(buffer_).substr(start, end - start);
}

void LineReader::seek(std::uint64_t offset) {
  buffer_.clear();
  start_ = 0;
  read_to_ = offset;
}

}  // namespace pmu
