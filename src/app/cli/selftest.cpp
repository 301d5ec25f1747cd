#include "app/selftest/selftest.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "app/cli/commands.h"
#include "app/selftest/report_json.h"
#include "app/selftest/report_text.h"
#include "app/selftest/saved_report.h"
#include "base/text.h"

namespace pmu {
namespace {

class SelftestCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.repeated(
        "--profile", [this](const std::string& list) { return choose_profiles(list); },
        "Profiles to check, with commas between them; by default all");
    flags.choice("--format", json_, {"text", "json"}, "Output format");
    flags.text("--save", directory_,
               "A new directory for the results and this host's PMU and CPU descriptions");
  }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    if (!directory_.empty()) {
      const auto usable = selftest::check_save_directory(directory_);
      if (!usable) return fail(usable.error(), ExitStatus::kUsage);
    }
    auto profiles = embedded_profiles();
    if (!profiles) return fail(profiles.error());
    std::erase_if(*profiles, [this](const Profile& profile) {
      return !chosen_.empty() && !chosen_.contains(profile.name);
    });

    // The report replaces the log.
    const Log quiet{LogLevel::kError, invocation.log_format};
    const ExporterSettings& settings = invocation.exporter;
    const auto report = selftest::measure(*profiles, settings.counting, settings.host, quiet);
    if (!report) return fail(report.error());
    const auto checks = selftest::judge(*report);
    const std::string json = selftest::format_json(*report, checks);
    fmt::print("{}", json_ ? json : selftest::format_text(*report, checks));

    if (!directory_.empty()) {
      const auto saved = selftest::save_report(directory_, json, settings.host.paths.sysfs);
      if (!saved) return fail(saved.error());
    }
    return count_of(selftest::Verdict::kFail, checks) == 0 ? ExitStatus::kSuccess
                                                           : ExitStatus::kMiscounted;
  }

 private:
  Result<> choose_profiles(const std::string& list) {
    const auto profiles = embedded_profiles();
    PMU_TRY(profiles);
    std::vector<std::string_view> names;
    for (const Profile& profile : *profiles) names.emplace_back(profile.name);
    for (const std::string_view word : split(list, ',')) {
      const std::string name = to_lower(trim(word));
      if (std::ranges::count(names, name) == 0) {
        const auto near = nearest(name, names);
        return Error{.what = fmt::format("there is no profile named \"{}\"", name),
                     .remedy = near ? fmt::format("did you mean {}?", *near)
                                    : fmt::format("choose from {}", fmt::join(names, ", "))};
      }
      chosen_.insert(name);
    }
    return {};
  }

  std::set<std::string> chosen_;
  bool json_ = false;
  std::string directory_;
};

}  // namespace

std::unique_ptr<Command> make_selftest_command() {
  return std::make_unique<SelftestCommand>();
}

}  // namespace pmu
