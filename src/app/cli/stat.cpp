#include <fmt/ranges.h>

#include <cerrno>
#include <cstdio>

#include "app/cli/capture_setup.h"
#include "app/cli/client_flags.h"
#include "app/cli/commands.h"
#include "base/numbers.h"
#include "captures/stat/stat_watch.h"
#include "captures/stat/task_counters.h"

namespace pmu {
namespace {

class StatCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.repeated("COMMAND", collect_into(positional_), "After --: a command to count");
    choices_.declare_subjects(flags);
    flags.toggle("-a,--all-cpus", whole_machine_, "The whole machine, even with a command");
    const auto parse_interval = [this](const std::string& text) -> Result<> {
      choices_.interval = parse_unsigned(text) ? text + "ms" : text;
      PMU_TRY(parse_duration(choices_.interval));
      return {};
    };
    flags.value("-I,--interval-print", parse_interval,
                "Print the counts of each interval; a bare number is milliseconds", "");
    flags.choice("--format", json_, {"text", "json"},
                 "Text goes to the standard error, and JSON to the standard output");
    flags.text("-o,--output", path_, "Write to this file instead");
    declare_client_flags(flags, client_, "Count in this exporter, in place of here");
  }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    if (const auto usage = compose(invocation); !usage)
      return fail(usage.error(), ExitStatus::kUsage);
    const auto counted = count(invocation);
    const ExitStatus status = counted ? ExitStatus::kSuccess : fail(counted.error());
    return command_status_ != 0 ? static_cast<ExitStatus>(command_status_) : status;
  }

 private:
  Result<> compose(const Invocation& invocation) {
    PMU_TRY(check_command_words(positional_, invocation.after_dashes));
    prints_intervals_ = !choices_.interval.empty();
    if (!prints_intervals_) choices_.interval = "1s";
    // perf needs -a beside a cgroup.
    if (whole_machine_ && choices_.cgroups.empty() && choices_.targets.empty() &&
        choices_.or_targets.empty())
      choices_.cgroups.emplace_back("/");
    choices_.streams = true;
    auto composed = compose_capture(choices_, invocation);
    PMU_TRY(composed);
    capture_ = *std::move(composed);
    return {};
  }

  Result<> count(const Invocation& invocation) {
    const std::vector<std::string>& words = invocation.after_dashes;
    const auto signals = RecordSignals::create();
    PMU_TRY(signals);
    auto command = words.empty() ? std::unique_ptr<HeldCommand>{}
                                 : HeldCommand::fork(words, signals->former_mask());
    PMU_TRY(command);
    StatRun run{.command = command->get(),
                .command_line = fmt::format("{}", fmt::join(words, " "))};
    if (prints_intervals_) run.interval = capture_.request.of(SampleSource::kCore).interval;
    RecordConsole console(true, true);
    PMU_TRY(add_sources(invocation, run, console));

    const std::unique_ptr<FILE, int (*)(FILE*)> file{
        path_.empty() ? nullptr : std::fopen(path_.c_str(), "we"), std::fclose};
    if (!file && !path_.empty()) return errno_error("cannot create " + path_, errno);
    FILE* const standard = json_ ? stdout : stderr;
    Result<> written;
    bool needs_heading = prints_intervals_ && !json_;
    run.print = [&, output = file ? file.get() : standard](const StatReport& report) {
      std::string text = json_ ? stat_json(report) : stat_text(report);
      if (std::exchange(needs_heading, false)) text.insert(0, stat_interval_heading());
      if (std::fputs(text.c_str(), output) < 0 || std::fflush(output) != 0) {
        written = errno_error("cannot write the output", errno);
        std::clearerr(output);
      }
      return static_cast<bool>(written);
    };
    const auto watched = watch_stat(run, *signals, console);
    if (*command) command_status_ = (*command)->status().value_or(0);
    return watched ? written : watched;
  }

  Result<> add_sources(const Invocation& invocation, StatRun& run, RecordConsole& console) const {
    const auto add = [&](Result<std::unique_ptr<RecordBackend>> source) -> Result<> {
      PMU_TRY(source);
      run.sources.push_back(*std::move(source));
      return {};
    };
    if (client_.url) return add(record_in_exporter(capture_.body.json, client_, ""));
    CaptureRequest request = capture_.request;
    CaptureEnvironment environment = capture_environment(invocation.exporter);
    environment.host.scopes.scheduler = false;
    if (run.command != nullptr && !capture_.body.chooses_cgroups) {
      auto task = count_task({run.command->pid(), request.counting, run.interval, request.duration},
                             environment.host);
      PMU_TRY(task);
      if (task->source) run.sources.push_back(std::move(task->source));
      // As in perf, uncore events are counted for their sockets while the command runs.
      if (!task->for_sockets) return {};
      request.counting = *task->for_sockets;
      request.counts_cgroups = environment.host.scopes.core = false;
    }
    auto added = add(record_here(std::move(request), std::move(environment), ""));
    if (added || run.sources.empty() || added.error().reason == Reason::kUnknownEvent) return added;
    // The command's own events can do without the sockets'.
    console.complain("warning: " + added.error().message());
    return {};
  }

  RecordChoices choices_;
  ClientSettings client_;
  std::vector<std::string> positional_;
  std::string path_;
  bool whole_machine_ = false;
  bool json_ = false;

  ComposedCapture capture_;
  bool prints_intervals_ = false;
  int command_status_ = 0;
};

}  // namespace

std::unique_ptr<Command> make_stat_command() {
  return std::make_unique<StatCommand>();
}

}  // namespace pmu
