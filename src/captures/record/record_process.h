#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/os/fd.h"
#include "base/result.h"

namespace pmu {

/// Turns the signals that would end the program into something to read. Make it before any thread.
class RecordSignals {
 public:
  struct Interruption {
    int number;
    /// The terminal sends its signals to the command too.
    bool from_terminal;
  };

  static Result<RecordSignals> create();

  /// Readable after an interruption, and when a child has ended.
  [[nodiscard]] int descriptor() const { return fd_.get(); }
  [[nodiscard]] std::optional<Interruption> take() const;
  [[nodiscard]] const sigset_t& former_mask() const { return former_mask_; }

 private:
  RecordSignals(Fd fd, const sigset_t& former_mask)
      : fd_(std::move(fd)), former_mask_(former_mask) {}

  Fd fd_;
  sigset_t former_mask_;
};

/// Of a command and the children that it waited for, by the kernel's accounting.
struct CpuSeconds {
  double user = 0;
  double system = 0;
};

/// A child that runs its command only once it is released, so that all of the command is counted.
class HeldCommand {
 public:
  /// Call it before any thread exists.
  static Result<std::unique_ptr<HeldCommand>> fork(std::vector<std::string> words,
                                                   const sigset_t& mask);
  /// The same for a function of this program. It keeps the caller's blocked signals.
  static Result<std::unique_ptr<HeldCommand>> fork(const std::string& name,
                                                   const std::function<void()>& body);
  HeldCommand(pid_t pid, Fd gate) : pid_(pid), gate_(std::move(gate)) {}
  HeldCommand(const HeldCommand&) = delete;
  HeldCommand& operator=(const HeldCommand&) = delete;
  /// Waits for the child, which ends at once if it was never released.
  ~HeldCommand();

  [[nodiscard]] pid_t pid() const { return pid_; }
  void release();
  /// Once it has ended: as a shell gives it.
  std::optional<int> status();
  /// Once `status` has an answer.
  [[nodiscard]] CpuSeconds cpu_seconds() const { return cpu_seconds_; }

 private:
  pid_t pid_;
  Fd gate_;
  std::optional<int> status_;
  CpuSeconds cpu_seconds_;
};

}  // namespace pmu
