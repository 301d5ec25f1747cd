#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "captures/file/writer.h"
#include "captures/session/request.h"
#include "counting/monitor/snapshot.h"

namespace pmu {

enum class CaptureState { kCreated, kRunning, kStopped, kFailed };

std::string_view name_of(CaptureState state);

struct CaptureStatus {
  std::string id;
  CaptureState state = CaptureState::kCreated;
  CaptureMode mode = CaptureMode::kStream;
  /// Why it ended.
  std::string reason;
  /// Why it failed.
  std::optional<Error> error;
  /// The text of a JSON object.
  std::string settings = "{}";
  /// Since the Unix epoch.
  std::optional<std::int64_t> start_ns;
  std::optional<std::int64_t> stop_ns;
  /// Empty when only the files are left. The members down to `subjects` are then unknown.
  std::optional<Duration> keepalive;
  std::uint64_t samples = 0;
  std::uint64_t lost = 0;
  std::uint64_t skipped_ticks = 0;
  std::vector<EventStatus> events;
  std::vector<HostMetric> metrics;
  /// Empty if it counts no cgroup, or the scheduler collector is off.
  std::optional<WaitStatus> waits;
  std::vector<Error> warnings;
  std::map<std::pair<SampleSource, std::string>, Subject> subjects;
  std::vector<CapturePart> parts;

  [[nodiscard]] bool ended() const { return state > CaptureState::kRunning; }
};

/// The error for a call that the capture's state or mode does not allow.
Error wrong_state(std::string_view action, std::string cause, std::string remedy);

}  // namespace pmu
