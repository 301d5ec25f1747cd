#include "captures/record/record_process.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <cstdio>

#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

double timeval_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + (static_cast<double>(time.tv_usec) / 1e6);
}

void wait_for_release(int gate) {
  if (char byte = 0; ::read(gate, &byte, 1) != 1) ::_exit(1);
}

/// `child` is given the descriptor on which it is released.
Result<std::unique_ptr<HeldCommand>> fork_held(const std::string& name,
                                               const std::function<void(int gate)>& child) {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) return errno_error("cannot run " + name, errno);
  const Fd waiting(ends[0]);
  Fd gate(ends[1]);
  const pid_t pid = ::fork();
  if (pid < 0) return errno_error("cannot run " + name, errno);
  if (pid > 0) return std::make_unique<HeldCommand>(pid, std::move(gate));
  gate = Fd();
  child(waiting.get());
  ::_exit(0);
}

[[noreturn]] void become_command(std::vector<std::string>& words, int gate, const sigset_t& mask) {
  // As this program was given it: what it has set for libpfm would mislead a command that uses
  // PAPI.
  const auto given = read_file("/proc/self/environ");
  std::vector<std::string> variables;
  for (const std::string_view variable : split(given ? std::string_view{*given} : "", '\0')) {
    if (!variable.empty()) variables.emplace_back(variable);
  }
  const std::vector<char*> environment = pointers_to(variables);
  const std::vector<char*> arguments = pointers_to(words);
  wait_for_release(gate);
  ::sigprocmask(SIG_SETMASK, &mask, nullptr);
  ::execvpe(arguments.front(), arguments.data(), given ? environment.data() : environ);
  const int number = errno;
  std::fprintf(stderr, "error: %s\n",
               errno_error("cannot run " + words.front(), number).message().c_str());
  ::_exit(number == ENOENT ? 127 : 126);
}

}  // namespace

Result<RecordSignals> RecordSignals::create() {
  sigset_t taken;
  sigemptyset(&taken);
  for (const int number : {SIGINT, SIGTERM, SIGQUIT, SIGCHLD}) sigaddset(&taken, number);
  // Under nohup, a hang-up must not end the recording.
  struct sigaction hang_up{};
  ::sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&taken, SIGHUP);
  // Were it ignored, the command's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);

  // These two only stand for a failed write, which is reported where it happens.
  sigset_t blocked = taken;
  for (const int number : {SIGPIPE, SIGXFSZ}) sigaddset(&blocked, number);
  sigset_t former;
  ::sigprocmask(SIG_BLOCK, &blocked, &former);
  Fd fd(::signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!fd) return errno_error("cannot wait for signals", errno);
  return RecordSignals(std::move(fd), former);
}

std::optional<RecordSignals::Interruption> RecordSignals::take() const {
  for (signalfd_siginfo info{}; ::read(fd_.get(), &info, sizeof info) > 0;) {
    const auto number = static_cast<int>(info.ssi_signo);
    if (number == SIGCHLD) continue;
    // A hang-up may go to the session's leader alone.
    return Interruption{.number = number,
                        .from_terminal = info.ssi_code == SI_KERNEL && number != SIGHUP};
  }
  return std::nullopt;
}

Result<std::unique_ptr<HeldCommand>> HeldCommand::fork(std::vector<std::string> words,
                                                       const sigset_t& mask) {
  return fork_held(words.front(), [&](int gate) { become_command(words, gate, mask); });
}

Result<std::unique_ptr<HeldCommand>> HeldCommand::fork(const std::string& name,
                                                       const std::function<void()>& body) {
  // An exception must not unwind into the child's copy of the parent's destructors.
  return fork_held(name, [&](int gate) noexcept {
    wait_for_release(gate);
    body();
  });
}

HeldCommand::~HeldCommand() {
  gate_ = Fd();
  if (!status_) ::waitpid(pid_, nullptr, 0);
}

void HeldCommand::release() {
  // If this fails the child has died already, and `status` tells how.
  [[maybe_unused]] const ssize_t written = ::write(gate_.get(), "", 1);
  gate_ = Fd();
}

std::optional<int> HeldCommand::status() {
  rusage usage{};
  if (int raw = 0; !status_ && ::wait4(pid_, &raw, WNOHANG, &usage) == pid_) {
    cpu_seconds_ = {timeval_seconds(usage.ru_utime), timeval_seconds(usage.ru_stime)};
    status_ = WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
  }
  return status_;
}

}  // namespace pmu
