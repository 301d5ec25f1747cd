#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "support/exporter.h"

namespace pmu::test {

/// A request whose reply is read line by line, or never.
class OpenRequest {
 public:
  /// Returns once the reply's head has come. Each of `headers` ends with CRLF.
  OpenRequest(int port, const std::string& method, const std::string& target,
              const std::string& body = "", const std::string& headers = "");

  [[nodiscard]] int status() const { return reply_.status; }
  /// The next line of NDJSON; null at the end.
  nlohmann::json next();
  /// With the body that is still to come.
  Reply finish();

 private:
  bool receive();

  Fd socket_;
  Reply reply_;
};

std::vector<nlohmann::json> parse_lines(const std::string& ndjson);

/// The sum of one value over the samples of one id.
double sum_of(const std::vector<nlohmann::json>& samples, const std::string& id,
              const std::string& value);

/// The real binary with its captures API on. Paths are below /api/v1/captures.
class CaptureServer : public Exporter {
 public:
  /// Files go to `directory`, or else to one that goes with the server.
  explicit CaptureServer(Options options = {}, const std::string& directory = "");

  [[nodiscard]] const std::string& directory() const { return directory_; }
  [[nodiscard]] std::size_t capture_threads();

  [[nodiscard]] OpenRequest open(const std::string& path) const;
  [[nodiscard]] Reply call(const std::string& method, const std::string& path,
                           const std::string& body = "") const;

  // These throw unless the call succeeds. A capture is known by its path, `/ID`.
  [[nodiscard]] std::string create(const std::string& body) const;
  [[nodiscard]] std::string start_new(const std::string& body) const;
  nlohmann::json post(const std::string& path, const std::string& body = "") const;
  [[nodiscard]] nlohmann::json get(const std::string& path) const;
  /// A stream, to its end.
  [[nodiscard]] std::vector<nlohmann::json> lines(const std::string& path) const;
  /// Returns its last state.
  nlohmann::json wait_for_end(const std::string& capture) const;

 private:
  CaptureServer(Options options, std::unique_ptr<TempTree> own, const std::string& directory);
  [[nodiscard]] std::string expect_success(const std::string& method, const std::string& path,
                                           const std::string& body = "") const;

  std::unique_ptr<TempTree> own_directory_;
  std::string directory_;
};

}  // namespace pmu::test
