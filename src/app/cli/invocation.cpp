#include "app/cli/invocation.h"

#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "app/cli/capture_flags.h"
#include "app/cli/command_table.h"
#include "app/cli/completions.h"
#include "app/cli/describe.h"
#include "app/cli/help.h"
#include "app/cli/man_page.h"
#include "base/numbers.h"
#include "base/os/cpu_identity.h"
#include "base/version.h"

namespace pmu {
namespace {

template <typename Value>
Value or_reject(const std::string& flag, Result<Value> parsed) {
  if (!parsed) throw CLI::ValidationError(flag, parsed.error().message());
  return *std::move(parsed);
}

class AppFlags final : public Flags {
 public:
  explicit AppFlags(CLI::App& app) : app_(app) {}

  void toggle(const std::string& name, bool& target, const std::string& help) override {
    app_.add_flag(name, target, help);
  }

  void value(const std::string& name, Parse parse, const std::string& help,
             const std::string& shown_default) override {
    app_.add_option_function<std::string>(name, rejecting(name, std::move(parse)), help)
        ->default_str(shown_default);
  }

  void repeated(const std::string& name, Parse parse, const std::string& help) override {
    const auto take = [one =
                           rejecting(name, std::move(parse))](const std::vector<std::string>& all) {
      for (const std::string& text : all) one(text);
    };
    app_.add_option_function<std::vector<std::string>>(name, take, help)
        ->allow_extra_args(!name.starts_with('-'))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }

 private:
  static std::function<void(const std::string&)> rejecting(const std::string& name, Parse parse) {
    return [name, parse = std::move(parse)](const std::string& text) {
      const auto parsed = parse(text);
      if (!parsed) throw CLI::ValidationError(name, parsed.error().message());
    };
  }

  void choose(const std::string& name, const std::vector<std::string>& names, std::size_t initial,
              const std::string& help, std::function<void(std::size_t)> take) override {
    const auto find = [names, take = std::move(take)](const std::string& chosen) {
      take(std::ranges::find(names, chosen) - names.begin());
    };
    app_.add_option_function<std::string>(name, find, help)
        ->transform(CLI::IsMember(names, CLI::ignore_case))
        ->option_text(fmt::format("{}", fmt::join(names, "|")))
        ->default_str(names.at(initial));
  }

  CLI::App& app_;
};

void add_web_flags(CLI::App& app, WebSettings& web) {
  web = {.http = {.addresses = {{.port = 9792}}}, .telemetry_path = "/metrics"};
  app.add_option_function<std::vector<std::string>>(
         "--web.listen-address",
         [&web](const std::vector<std::string>& texts) {
           web.http.addresses.clear();
           for (const std::string& text : texts) {
             web.http.addresses.push_back(
                 or_reject("--web.listen-address", parse_listen_address(text)));
           }
         },
         "host:port, [::1]:port or unix:PATH; may be repeated")
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->delimiter(',')
      ->default_str(web.http.addresses[0].text());
  app.add_option("--web.config.file", web.http.config_file,
                 "TLS and basic auth, in the Prometheus exporter-toolkit's format");
  app.add_flag("--web.enable-lifecycle", web.enable_lifecycle, "Allow POST /-/reload");
  app.add_option("--web.telemetry-path", web.telemetry_path, "Where the metrics are served")
      ->check([](const std::string& path) {
        return path.starts_with('/') && !path.starts_with("/-/")
                   ? ""
                   : "give a path that starts with / and not with /-/";
      });
}

void add_device_flag(CLI::App& app, const std::string& flag, std::vector<Pattern>& patterns,
                     const std::string& help) {
  app.add_option_function<std::string>(
      flag,
      [&patterns, flag](const std::string& text) {
        if (text.empty()) return;
        patterns = {or_reject(flag, Pattern::compile(text, Pattern::Extent::kAnywhere))};
      },
      help);
}

void add_resctrl_flags(Flags& flags, resctrl::Settings& settings) {
  flags.text("--path.resctrl", settings.path, "Where the host's resctrl is mounted");
  const auto parse_interval = [&settings](const std::string& text) -> Result<> {
    const auto interval = parse_duration(text);
    PMU_TRY(interval);
    if (*interval < std::chrono::milliseconds{100} || *interval > std::chrono::hours{24}) {
      return Error{.cause = "it is out of range", .remedy = "give 100ms to 24h"};
    }
    settings.interval = *interval;
    return {};
  };
  flags.value("--collector.resctrl.interval", parse_interval,
              "How often threads are checked, and scarce ids go to busier workloads", "1m");
  const auto parse_limit = [&settings](const std::string& text) -> Result<> {
    settings.max_groups = parse_unsigned(text);
    if (settings.max_groups || text == "auto") return {};
    return Error{.cause = "it is not a whole number", .remedy = "give one, or auto"};
  };
  flags.value("--collector.resctrl.max-groups", parse_limit,
              "Make no group while all tools together have this many", "auto");
}

void add_counting_flags(CLI::App& app, ExporterSettings& settings) {
  HostSettings& host = settings.host;
  const auto add_path = [&](const std::string& flag, std::string& path, const std::string& help) {
    app.add_option(flag, path, help)->check(CLI::ExistingDirectory);
  };
  add_path("--path.sysfs", host.paths.sysfs, "The host's /sys");
  add_path("--path.procfs", host.paths.procfs, "The host's /proc");
  add_path("--path.cgroupfs", host.paths.cgroupfs,
           "The cgroup tree, or a directory of mounts; by default found from the mount table");
  add_path("--path.rootfs", host.names.rootfs, "The host's /, for its log directories and sockets");
  app.add_option("--runtime.socket", host.names.sockets,
                 "A CRI, Docker or Podman socket, in place of the usual ones; may be repeated")
      ->transform([](const std::string& text) {
        return text.starts_with("unix://") ? text.substr(std::strlen("unix://")) : text;
      })
      ->allow_extra_args(false)
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
      ->delimiter(',')
      ->default_str("");
  app.add_flag("--slurm.array-ids", host.names.reads_array_ids,
               "Label array jobs, from their environment; needs CAP_SYS_PTRACE");
  add_path("--path.event-tables", host.paths.event_tables,
           "Event names, laid out as intel/perfmon or as the kernel's pmu-events");
  app.add_option("--cpuid", host.cpuid, "Resolve events as on this CPU: GenuineIntel-6-8F-8")
      ->check([](const std::string& text) {
        return normalize_cpuid(text) ? ""
                                     : "write VENDOR-FAMILY-MODEL-STEPPING, as in "
                                       "GenuineIntel-6-8F-8, or an Arm MIDR, as in 0x410fd4f0";
      });

  app.add_option("--pause.file", host.pause_file,
                 "While this file exists, release the hardware counters");
  AppFlags flags{app};
  flags.choice("--engine", host.engine, {"auto", "shared", "per-cgroup"},
               "How cgroups are counted; auto prefers shared");
  app.add_option("--engine.per-cgroup.max-events", host.max_open_events,
                 "The most events that the per-cgroup engine holds open")
      ->check(CLI::Range(1, INT_MAX));

  settings.collectors.declare(flags);
  add_resctrl_flags(flags, host.resctrl);
  Filter& devices = settings.devices;
  add_device_flag(app, "--collector.infiniband.device-include", devices.include,
                  "Read only the devices that match this regular expression");
  add_device_flag(app, "--collector.infiniband.device-exclude", devices.exclude,
                  "Never read the devices that match this regular expression");
}

/// The arguments of the commands that only describe the program.
struct Question {
  std::string topic;
  bool man = false;
  std::string shell;
};

void add_commands(CLI::App& app, Invocation& invocation, Question& question) {
  std::vector<std::string> names;
  for (const CommandEntry& entry : command_table()) {
    names.push_back(entry.name);
    CLI::App* subcommand = app.add_subcommand(entry.name, entry.summary);
    if (!entry.make) continue;
    const std::shared_ptr<Command> command = entry.make();
    if (!invocation.command) invocation.command = command;
    subcommand->callback([&invocation, command] { invocation.command = command; });
    AppFlags flags{*subcommand};
    command->declare(flags);
  }
  CLI::App* help = app.get_subcommand("help");
  help->add_option("COMMAND", question.topic, "The command to explain")
      ->option_text(fmt::format("{}", fmt::join(names, "|")));
  help->add_flag("--man", question.man, "Print the man page, in roff");
  app.get_subcommand("completion")
      ->add_option("SHELL", question.shell, "bash, zsh or fish")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}))
      ->option_text("bash|zsh|fish");
}

std::string chosen_command(const CLI::App& app) {
  const auto chosen = app.get_subcommands();
  return chosen.empty() ? "" : chosen.front()->get_name();
}

const CommandUsage* find_command(const Usage& usage, const std::string& name) {
  const auto found = std::ranges::find(usage.commands, name, &CommandUsage::name);
  return found == usage.commands.end() ? nullptr : &*found;
}

ExitStatus print_answer(const std::string& text) {
  if (std::fputs(text.c_str(), stdout) >= 0 && std::fflush(stdout) == 0)
    return ExitStatus::kSuccess;
  return fail(errno_error("cannot write the output", errno));
}

ExitStatus print_help(const Usage& usage, const std::string& topic) {
  if (topic.empty()) return print_answer(program_help(usage));
  if (const CommandUsage* command = find_command(usage, topic))
    return print_answer(command_help(*command));
  return fail(unknown_argument(usage, nullptr, topic), ExitStatus::kUsage);
}

/// Empty if the command is not one of those that describe the program.
std::optional<ExitStatus> answer(const CLI::App& app, const Question& question) {
  const std::string command = chosen_command(app);
  if (command == "version") return print_answer(app.version() + '\n');
  if (command != "help" && command != "completion") return std::nullopt;
  const Usage usage = describe_usage(app);
  if (question.shell == "bash") return print_answer(bash_completion(usage));
  if (question.shell == "zsh") return print_answer(zsh_completion(usage));
  if (question.shell == "fish") return print_answer(fish_completion(usage));
  return question.man ? print_answer(man_page(usage)) : print_help(usage, question.topic);
}

/// Only the first is named, since the others may be its value or its command's flags.
ExitStatus refuse_leftovers(const CLI::App& app) {
  const Usage usage = describe_usage(app);
  const std::vector<std::string> left = app.remaining(true);
  const auto word = std::ranges::find_if(left, [](const auto& text) { return text != "--"; });
  return fail(unknown_argument(usage, find_command(usage, chosen_command(app)),
                               word != left.end() ? *word : "--"),
              ExitStatus::kUsage);
}

std::string variable_for(const std::string& flag) {
  std::string name = "PMU_EXPORTER_";
  for (const char letter : flag) {
    name += letter == '.' || letter == '-' ? '_' : static_cast<char>(std::toupper(letter));
  }
  return name;
}

/// CLI11 binds one variable to an option, but each alias and negation has its own here.
void apply_environment(CLI::App& app) {
  for (CLI::Option* option : app.get_options()) {
    if (option == app.get_help_ptr() || option == app.get_version_ptr()) continue;
    for (const std::string& flag : option->get_lnames()) {
      const std::string variable = variable_for(flag);
      const char* value = std::getenv(variable.c_str());
      if (option->count() > 0 || value == nullptr || *value == '\0') continue;
      try {
        option->add_result(option->get_expected_max() == 0 ? option->get_flag_value(flag, value)
                                                           : value);
        option->run_callback();
      } catch (const CLI::Error& error) {
        throw CLI::ValidationError(variable, error.what());
      }
    }
  }
  for (CLI::App* command : app.get_subcommands()) apply_environment(*command);
}

}  // namespace

std::variant<Invocation, ExitStatus> parse_invocation(int count, const char* const* arguments) {
  Invocation invocation;
  CLI::App app{"Exports perf_event counters per cgroup and per socket, and InfiniBand counters.",
               "pmu-exporter"};
  app.footer("Each flag has a variable: --log.level is PMU_EXPORTER_LOG_LEVEL. The flag wins.");
  app.fallthrough()->require_subcommand(0, 1);
  app.option_defaults()->always_capture_default()->take_last();
  app.set_version_flag("--version", fmt::format("pmu-exporter {}", version()));
  app.set_help_flag("-h,--help", "Show this help");

  app.add_option("--config.file,--perf_events_config", invocation.config_file,
                 "YAML, or cAdvisor's JSON");
  add_web_flags(app, invocation.web);
  AppFlags flags{app};
  flags.duration("--web.final-scrape-timeout", invocation.web.final_scrape_timeout,
                 "After SIGTERM, the longest wait for Prometheus to fetch the last totals", "0s");
  add_capture_flags(flags, invocation.web);
  add_counting_flags(app, invocation.exporter);
  flags.choice("--log.level", invocation.log_level, {"debug", "info", "warn", "error"},
               "The least severe messages to log");
  flags.choice("--log.format", invocation.log_format, {"logfmt", "json"}, "Log format");
  Question question;
  add_commands(app, invocation, question);

  try {
    app.parse(count, arguments);
    if (const auto status = answer(app, question)) return *status;
    apply_environment(app);
  } catch (const CLI::CallForHelp&) {
    return print_help(describe_usage(app), chosen_command(app));
  } catch (const CLI::ExtrasError&) {
    return refuse_leftovers(app);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::kSuccess : ExitStatus::kUsage;
  }
  const char* const* end = arguments + count;
  if (const auto* dashes = std::find(arguments, end, std::string_view{"--"}); dashes != end) {
    invocation.after_dashes.assign(dashes + 1, end);
  }
  invocation.exporter.host.scopes = invocation.exporter.collectors.scopes();
  return invocation;
}

}  // namespace pmu
