#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "base/os/poll.h"
#include "captures/session/announcer.h"
#include "captures/session/outputs.h"

namespace pmu {

/// 128 random bits, in hexadecimal.
Result<std::string> new_capture_id();

/// A sampler with its thread and its output. It needs no server. Safe from any thread.
///
///     created ──start──► running ──stop, duration, full buffer, quota──► stopped
///                           └──────write error─────────────────────────► failed
class Capture {
 public:
  /// Opens the counters, or leaves nothing behind. Only mode `file` uses `file`.
  static Result<std::unique_ptr<Capture>> create(std::string id, CaptureRequest request,
                                                 CaptureEnvironment environment, FileTarget file);
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;
  ~Capture() { close("shutdown"); }

  /// Whatever happens after it returns is counted. `changes` are merged into the request. After an
  /// error all is as it was.
  Result<> start(std::string_view changes = {});
  /// Returns once the last sample is out and the file is finished. A capture may have ended by
  /// itself a moment before, so that is no error.
  Result<> stop(const std::string& reason = "request");
  /// Stops it in any state, and frees its samples.
  void close(const std::string& reason);
  /// Says whether it has ended by the deadline.
  bool wait_until(Instant deadline) const;

  /// The counts are at most a tenth of a second old.
  [[nodiscard]] CaptureStatus status() const;
  [[nodiscard]] Feed& data() { return data_; }
  [[nodiscard]] Feed& events() { return announcer_.feed(); }

  void set_keepalive(Duration keepalive);
  /// When its keep-alive runs out, if nobody has used it since that instant.
  [[nodiscard]] Instant lapses_at(Instant last_use) const;
  /// When it ended, if it has left files.
  [[nodiscard]] std::optional<Instant> files_finished_at() const;

 private:
  Capture(std::string id, CaptureEnvironment environment, FileTarget file, Wakeup wakeup);

  Result<> begin(CaptureRequest request, bool changed);
  void adopt(CaptureRequest request, std::unique_ptr<Sampler> sampler);
  [[nodiscard]] Result<> admit(const CaptureRequest& request) const;
  Result<std::unique_ptr<SampleOutput>> open_output(const CaptureRequest& request,
                                                    const Sampler& sampler, std::int64_t start_ns);
  void halt_thread();
  void idle();
  void run();
  std::optional<CaptureEnd> deliver(const SampleBatch& batch);
  void note_progress(bool last);
  void finish(const CaptureEnd& end);
  [[nodiscard]] CaptureState state() const;

  const std::string id_;
  const CaptureEnvironment environment_;
  const FileTarget file_;
  Feed data_;

  /// Held through `start`, `stop` and `close`, which alone touch `thread_`.
  std::mutex control_;
  std::jthread thread_;
  Wakeup wakeup_;
  std::atomic<bool> halting_ = false;
  /// Written before `halting_` is set.
  std::string halt_reason_;
  CaptureRequest request_;

  // These belong to the thread while there is one.
  std::unique_ptr<Sampler> sampler_;
  std::unique_ptr<SampleOutput> output_;
  SampleBatch first_batch_;
  Instant end_at_;
  Announcer announcer_;
  std::uint64_t announced_loss_ = 0;
  Instant announce_loss_at_;

  mutable std::mutex mutex_;
  mutable std::condition_variable ended_;
  CaptureStatus status_;
  /// Whether it was started with a duration.
  bool timed_ = false;
  std::optional<Instant> ended_at_;
};

}  // namespace pmu
