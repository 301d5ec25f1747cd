#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "captures/session/sampler.h"
#include "web/client/client.h"

namespace pmu {

struct RecordProgress {
  bool ended = false;
  std::string reason;
  std::optional<Error> failure;
  /// Empty if the exporter no longer knows.
  std::optional<std::uint64_t> samples;
  std::uint64_t size = 0;
  std::uint64_t skipped_ticks = 0;
  /// What is not counted and why, and other warnings.
  std::vector<std::string> warnings;
  std::vector<EventStatus> events;
  std::vector<HostMetric> metrics;
  /// The events that leave out the kernel only because counting it is not allowed.
  std::set<std::string> user_space_only;
  std::vector<Subject> subjects;
  /// Set by `finish`: the files here, oldest first.
  std::vector<std::string> paths;
};

/// A capture that has been created, here or in an exporter.
class RecordBackend {
 public:
  virtual ~RecordBackend() = default;

  virtual Result<> start() = 0;
  virtual Result<RecordProgress> poll() = 0;
  /// Stops it if it still runs, and leaves its files here. It gives up when `cancel` can be read.
  virtual Result<RecordProgress> finish(int cancel) = 0;
  /// In mode `stream`: those that have come since the last call. It is an error if any was lost.
  virtual Result<std::vector<Sample>> take_samples() = 0;
};

/// Decodes a stream's lines. `last_seq` is that of the sample before them, and moves on.
Result<std::vector<Sample>> decode_samples(std::string_view lines, std::uint64_t& last_seq);

/// `path` is empty in mode `stream`, here and below.
Result<std::unique_ptr<RecordBackend>> record_here(CaptureRequest request,
                                                   CaptureEnvironment environment,
                                                   const std::string& path);

/// The exporter writes the file, and loses its copy only when ours has been verified.
Result<std::unique_ptr<RecordBackend>> record_in_exporter(const std::string& body,
                                                          const ClientSettings& settings,
                                                          const std::string& path);

}  // namespace pmu
