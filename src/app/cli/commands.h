#pragma once

#include <memory>

#include "app/cli/event_choices.h"
#include "app/cli/invocation.h"
#include "base/flags.h"

namespace pmu {

class Command {
 public:
  virtual ~Command() = default;

  virtual void declare(Flags& /*flags*/) {}
  /// Whether errors are log lines, for a collector, or sentences, for a person.
  [[nodiscard]] virtual bool logs() const { return false; }
  /// What is to take the place of the config file's events and metrics.
  [[nodiscard]] virtual EventChoices chosen_events() const { return {}; }
  /// The invocation's config file has been read and found valid.
  virtual ExitStatus run(const Invocation& invocation, const Log& log) = 0;
};

std::unique_ptr<Command> make_serve_command();
std::unique_ptr<Command> make_scrape_command();
std::unique_ptr<Command> make_check_command();
std::unique_ptr<Command> make_selftest_command();
std::unique_ptr<Command> make_events_command();
std::unique_ptr<Command> make_rules_command();
std::unique_ptr<Command> make_stat_command();
std::unique_ptr<Command> make_top_command();
std::unique_ptr<Command> make_ib_command();
std::unique_ptr<Command> make_record_command();
std::unique_ptr<Command> make_report_command();

/// Prints the error for a person, and returns the status.
ExitStatus fail(const Error& error, ExitStatus status = ExitStatus::kFailure);

}  // namespace pmu
