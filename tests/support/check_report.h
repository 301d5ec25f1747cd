#pragma once

#include <string>

#include "support/exporter.h"

namespace pmu::test {

struct Finding {
  std::string level;
  std::string summary;
  std::string remedy;
  std::string command;
};

/// What `check --format=json` says. A key that it lacks throws.
class CheckReport {
 public:
  explicit CheckReport(const Exporter::Options& options, const std::string& program = PMU_EXPORTER);

  [[nodiscard]] int status() const { return outcome_.status; }
  [[nodiscard]] std::string text() const { return outcome_.out + outcome_.err; }
  [[nodiscard]] Finding finding(const std::string& topic) const;
  /// Why the event is not counted; empty if it is.
  [[nodiscard]] std::string reason(const std::string& event) const;
  [[nodiscard]] std::string engine() const;
  [[nodiscard]] int number(const std::string& object, const std::string& key) const;

 private:
  Outcome outcome_;
};

/// A wrapper that runs a command as an ordinary user with these capabilities: `+perfmon,+bpf`.
Arguments as_nobody(const std::string& capabilities = "");

}  // namespace pmu::test
