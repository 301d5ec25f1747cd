#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>

#include "app/cli/capture_setup.h"
#include "app/cli/client_flags.h"
#include "app/cli/commands.h"
#include "captures/file/host.h"
#include "captures/record/record_cgroup.h"
#include "captures/record/record_files.h"
#include "captures/record/record_watch.h"
#include "captures/stat/stat_watch.h"

namespace pmu {
namespace {

constexpr std::size_t kMostTotalsShown = 10;

class RecordCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.repeated("COMMAND", collect_into(positional_), "After --: a command to record");
    flags.text("-o,--output", path_, "The file to write; by default capture-DATE-TIME.pmu");
    flags.toggle("--force", force_, "Replace that file if it exists");
    choices_.declare(flags);
    flags.repeated("--attach", collect_into(attachments_),
                   "A file to store in it at the end; may be repeated");
    flags.toggle("-q,--quiet", quiet_, "Print only warnings and errors");
    declare_client_flags(flags, client_, "Record in this exporter, and fetch the file from it");
  }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    words_ = invocation.after_dashes;
    if (path_.empty()) path_ = default_record_path();
    if (const auto usage = check_usage(invocation); !usage)
      return fail(usage.error(), ExitStatus::kUsage);
    RecordConsole console(quiet_, !words_.empty());
    const auto recorded = record(invocation, console);
    if (!recorded) complain(console, recorded.error());
    if (command_status_ != 0) return static_cast<ExitStatus>(command_status_);
    return failed_ ? ExitStatus::kFailure : ExitStatus::kSuccess;
  }

 private:
  Result<> check_usage(const Invocation& invocation) {
    PMU_TRY(check_command_words(positional_, words_));
    PMU_TRY(check_attachments(attachments_, !words_.empty()));
    return compose(invocation);
  }

  Result<> compose(const Invocation& invocation) {
    auto composed = compose_capture(choices_, invocation);
    PMU_TRY(composed);
    body_ = std::move(composed->body);
    request_ = std::move(composed->request);
    return {};
  }

  Result<> record(const Invocation& invocation, RecordConsole& console) {
    PMU_TRY(check_writable(path_));
    const auto old_files = files_in_the_way(path_, request_.split.size != 0);
    if (!old_files.empty() && !force_) {
      return Error{.what = old_files.front() + " exists",
                   .remedy = "choose another with --output, or add --force"};
    }
    const auto signals = RecordSignals::create();
    PMU_TRY(signals);
    std::unique_ptr<CommandCgroup> cgroup;
    auto command = words_.empty() ? std::unique_ptr<HeldCommand>{}
                                  : HeldCommand::fork(words_, signals->former_mask());
    PMU_TRY(command);
    if (*command && !client_.url && !body_.chooses_cgroups) {
      cgroup = isolate(**command, invocation, console);
      if (cgroup) own_cgroup_ = cgroup->id();
      PMU_TRY(compose(invocation));
    }

    const auto backend = create_backend(invocation, cgroup != nullptr);
    PMU_TRY(backend);
    for (const std::string& path : old_files) ::unlink(path.c_str());
    PMU_TRY((*backend)->start());
    if (const auto progress = (*backend)->poll())
      console.show({.ended = true, .warnings = progress->warnings});
    console.say(
        fmt::format("Recording to {}{}", path_, *command ? "" : "; Ctrl-C stops and keeps it"));
    if (*command) (*command)->release();
    watch_recording(**backend, command->get(), *signals, client_.timeout, console);

    std::optional<Notice> outcome;
    if (*command) {
      command_status_ = (*command)->status().value_or(0);
      outcome = {
          .time_ns = unix_time_ns(),
          .reason = "command",
          .message = fmt::format("{} ended with status {}", words_.front(), command_status_)};
    }
    // Only a signal from now on gives up the fetch.
    while (signals->take()) continue;
    auto result = (*backend)->finish(signals->descriptor());
    PMU_TRY(result);
    conclude(*std::move(result), outcome, console);
    return {};
  }

  /// Chooses the command's own cgroup, or failing that the whole machine.
  std::unique_ptr<CommandCgroup> isolate(const HeldCommand& command, const Invocation& invocation,
                                         RecordConsole& console) {
    auto cgroup =
        CommandCgroup::create(invocation.exporter.host.paths, command.pid(), words_.front());
    choices_.cgroups = {cgroup ? (*cgroup)->id() : "/"};
    if (cgroup) return *std::move(cgroup);
    console.complain(fmt::format("warning: counting the whole machine, not only {}: {}",
                                 words_.front(), cgroup.error().message()));
    return nullptr;
  }

  [[nodiscard]] Result<std::unique_ptr<RecordBackend>> create_backend(const Invocation& invocation,
                                                                      bool has_own_cgroup) const {
    if (client_.url) return record_in_exporter(body_.json, client_, path_);
    CaptureEnvironment environment = capture_environment(invocation.exporter);
    // The command's cgroup is made in the tree with perf_event.
    environment.host.follows_slurm = !has_own_cgroup;
    return record_here(request_, environment, path_);
  }

  void conclude(RecordProgress result, const std::optional<Notice>& outcome,
                RecordConsole& console) {
    console.show(result);
    if (result.failure) {
      complain(console, *result.failure);
    } else if (result.reason != "duration" && result.reason != "request") {
      complain(console, {.what = "the capture stopped early", .cause = result.reason});
    }
    if (result.paths.empty()) return;
    for (const Error& error : add_to_recording(result.paths.back(), outcome, attachments_)) {
      complain(console, error);
    }
    if (result.skipped_ticks > 0) {
      console.say(fmt::format("Readings that came too late: {}; their counts are in longer samples",
                              result.skipped_ticks));
    }
    result.size = 0;
    for (const std::string& path : result.paths) {
      std::error_code gone;
      if (const auto size = std::filesystem::file_size(path, gone); !gone) result.size += size;
    }
    if (!quiet_) print_totals(result, console);
    console.say(fmt::format("Wrote {}{}: {}", result.paths.front(),
                            result.paths.size() > 1 ? " to " + result.paths.back() : "",
                            describe_progress(result)));
  }

  void print_totals(const RecordProgress& result, RecordConsole& console) {
    auto reports = stat_of_recording(result);
    if (!reports) return complain(console, reports.error());
    if (reports->size() > kMostTotalsShown) {
      return console.say(
          fmt::format("`pmu-exporter report` has the totals of all {} targets", reports->size()));
    }
    for (StatReport& report : *reports) {
      if (report.target.subject.id == own_cgroup_)
        report.target.name = fmt::format("{}", fmt::join(words_, " "));
      console.say_lines(stat_text(report));
    }
  }

  void complain(RecordConsole& console, const Error& error) {
    console.complain("error: " + error.message());
    failed_ = true;
  }

  RecordChoices choices_;
  ClientSettings client_;
  std::string path_;
  std::vector<std::string> attachments_;
  std::vector<std::string> positional_;
  bool force_ = false;
  bool quiet_ = false;

  std::vector<std::string> words_;
  std::optional<std::string> own_cgroup_;
  RecordBody body_;
  CaptureRequest request_;
  int command_status_ = 0;
  bool failed_ = false;
};

}  // namespace

std::unique_ptr<Command> make_record_command() {
  return std::make_unique<RecordCommand>();
}

}  // namespace pmu
