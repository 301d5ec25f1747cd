#pragma once

#include <initializer_list>
#include <string>
#include <utility>

namespace pmu::test {

/// A directory of files that goes away with the test.
class TempTree {
 public:
  using Files = std::initializer_list<std::pair<std::string, std::string>>;

  TempTree(Files files = {});
  TempTree(const TempTree&) = delete;
  TempTree& operator=(const TempTree&) = delete;
  ~TempTree();

  /// Makes the directories on the way, and returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;
  /// Writes the files below `directory`.
  void write(const std::string& directory, Files files) const;

  [[nodiscard]] const std::string& root() const { return root_; }
  [[nodiscard]] std::string path(const std::string& name) const { return root_ + "/" + name; }

 private:
  std::string root_;
};

/// A path in the outside test data, which a test skips without.
std::string shared_data(const std::string& name);

/// The file's content; empty if it cannot be read.
std::string content_of(const std::string& path);

}  // namespace pmu::test
