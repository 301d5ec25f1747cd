#include "base/os/process.h"
#include "captures/record/record_backend.h"
#include "captures/session/capture.h"

namespace pmu {
namespace {

class OwnCapture final : public RecordBackend {
 public:
  explicit OwnCapture(std::unique_ptr<Capture> capture) : capture_(std::move(capture)) {}

  Result<> start() override { return capture_->start(); }

  Result<RecordProgress> poll() override {
    const CaptureStatus status = capture_->status();
    RecordProgress progress{.ended = status.ended(),
                            .reason = status.reason,
                            .failure = status.error,
                            .samples = status.samples,
                            .skipped_ticks = status.skipped_ticks,
                            .events = status.events,
                            .metrics = status.metrics};
    for (const auto& entry : status.subjects) progress.subjects.push_back(entry.second);
    for (const Error& warning : status.warnings) progress.warnings.push_back(warning.message());
    for (const EventStatus& event : status.events) {
      if (event.problem) progress.warnings.push_back(event.problem->message());
    }
    for (const HostMetric& metric : status.metrics) {
      if (metric.problem) progress.warnings.push_back(metric.problem->message());
    }
    if (status.waits && status.waits->problem) {
      progress.warnings.push_back(status.waits->problem->message());
    }
    for (const CapturePart& part : status.parts) {
      progress.size += part.size;
      progress.paths.push_back(part.path);
    }
    return progress;
  }

  Result<RecordProgress> finish(int /*cancel*/) override {
    PMU_TRY(capture_->stop());
    return poll();
  }

  Result<std::vector<Sample>> take_samples() override {
    std::string lines;
    for (std::uint64_t after = last_seq_;;) {
      const Feed::Piece piece = capture_->data().read(after, Clock::now());
      if (piece.lines.empty()) return decode_samples(lines, last_seq_);
      lines += piece.lines;
      after = piece.last;
    }
  }

 private:
  std::unique_ptr<Capture> capture_;
  std::uint64_t last_seq_ = 0;
};

}  // namespace

Result<std::unique_ptr<RecordBackend>> record_here(CaptureRequest request,
                                                   CaptureEnvironment environment,
                                                   const std::string& path) {
  raise_descriptor_limit();
  const auto id = new_capture_id();
  PMU_TRY(id);
  auto capture = Capture::create(*id, std::move(request), std::move(environment), {.path = path});
  PMU_TRY(capture);
  return std::unique_ptr<RecordBackend>{std::make_unique<OwnCapture>(*std::move(capture))};
}

}  // namespace pmu
