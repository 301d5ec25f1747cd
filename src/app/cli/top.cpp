#include <fmt/core.h>

#include <cstdio>

#include "app/cli/client_flags.h"
#include "app/cli/commands.h"
#include "app/cli/top_source.h"
#include "base/display/text.h"
#include "base/numbers.h"
#include "views/top/line_printer.h"
#include "views/top/screen.h"

namespace pmu {
namespace {

constexpr std::chrono::milliseconds kShortestTopInterval{100};

Flags::Parse whole_number_into(std::uint64_t& target) {
  return [&target](const std::string& text) -> Result<> {
    const auto number = parse_unsigned(text);
    if (!number) return Error{.cause = "it is not a whole number", .remedy = "give 0 for no limit"};
    target = *number;
    return {};
  };
}

Error nothing_to_show(const Tally& tally) {
  return {.what = "there is nothing to show",
          .cause = tally.uncounted.empty()
                       ? "no core event is configured, and waits are not measured"
                       : "not counted: " + describe_uncounted(tally),
          .remedy = "`pmu-exporter check` on that host says why, and what to do"};
}

Result<> check_sort(const std::string& sort, const Tally& tally) {
  const Activity empty = activity_between(tally, tally);
  if (sort.empty() || sort == "name" || empty.find_figure(sort)) return {};
  std::string known;
  for (const Figure& figure : empty.figures) known += for_terminal(figure.key) + ", ";
  return Error{.what = "--sort",
               .cause = fmt::format("there is no column \"{}\" here", sort),
               .remedy = fmt::format("use one of {}name", known)};
}

class TopCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    counted_.declare(flags);
    declare_client_flags(flags, client_, "Read this exporter, in place of counting here");
    flags.choice("--format", format_, {"text", "csv", "json"}, "Output format");
    flags.duration("--interval", interval_, "The time between updates", "2s");
    flags.value("--count", whole_number_into(count_), "Print this many updates and exit", "");
    flags.value("--rows", whole_number_into(rows_), "Print at most this many rows an update", "");
    flags.text("--sort", choice_.sort, "cpus, wait, ipc, an event, name, or another column");
    flags.toggle("--reverse", choice_.reversed, "Lowest first");
    flags.text("--filter", choice_.filter, "Only cgroups with this text in their name or path");
    flags.toggle("--all", choice_.all, "Every cgroup, not only containers, jobs and services");
  }

  [[nodiscard]] EventChoices chosen_events() const override { return counted_; }

  ExitStatus run(const Invocation& invocation, const Log& /*log*/) override {
    if (interval_ < kShortestTopInterval) {
      return fail({.what = "--interval",
                   .cause = "it is under 100ms",
                   .remedy = "use `pmu-exporter record` for a closer look"},
                  ExitStatus::kUsage);
    }
    if (client_.url && !counted_.empty()) {
      return fail({.what = "-e and -M cannot go with --url",
                   .cause = "top shows what that exporter's config counts",
                   .remedy = "use `pmu-exporter stat --url`, or change that config"},
                  ExitStatus::kUsage);
    }
    const bool live = format_ == TopFormat::kText && count_ == 0 && has_screen();
    const Result<Fd> signals = live ? take_screen_signals() : Fd{};
    if (!signals) return fail(signals.error());
    const auto source = client_.url ? remote_top_source(client_) : local_top_source(invocation);
    if (!source) return fail(source.error());

    auto first = take_tally(source->scrape);
    if (!first) return fail(first.error());
    if (first->events.empty() && !first->has_waits) return fail(nothing_to_show(*first));
    if (const auto known = check_sort(choice_.sort, *first); !known) {
      return fail(known.error(), ExitStatus::kUsage);
    }
    TopPacer pacer{source->scrape, *std::move(first), interval_};
    return live ? show(std::move(pacer), *source, *signals) : print(pacer);
  }

 private:
  [[nodiscard]] ExitStatus show(TopPacer pacer, const TopSource& source, const Fd& signals) const {
    auto wakeup = Wakeup::create();
    if (!wakeup) return fail(wakeup.error());
    TopView view{source.name, choice_};
    TopFeed feed{std::move(pacer), *std::move(wakeup)};
    const auto shown = run_screen(view, feed, signals);
    source.cancel();
    return shown ? ExitStatus::kSuccess : fail(shown.error());
  }

  /// A scrape that fails is reported, and the next is tried.
  ExitStatus print(TopPacer& pacer) const {
    LinePrinter printer{format_};
    ExitStatus status = ExitStatus::kSuccess;
    std::string uncounted;
    for (std::uint64_t done = 0; (count_ == 0 || done < count_) && pacer.wait({}); ++done) {
      const auto update = pacer.read();
      if (!update) {
        status = fail(update.error());
        continue;
      }
      if (update->uncounted != uncounted && !update->uncounted.empty()) {
        fmt::print(stderr, "warning: not counted: {}; `pmu-exporter check` says why\n",
                   update->uncounted);
      }
      uncounted = update->uncounted;
      auto rows = choose_rows(update->activity, choice_);
      if (rows_ > 0 && rows.size() > rows_) rows.resize(rows_);
      const std::string text =
          printer.print(update->activity, rows, std::chrono::system_clock::now());
      // `main` reports it.
      if (std::fputs(text.c_str(), stdout) < 0 || std::fflush(stdout) != 0) break;
    }
    return status;
  }

  EventChoices counted_;
  ClientSettings client_;
  TopFormat format_ = TopFormat::kText;
  Duration interval_ = std::chrono::seconds{2};
  std::uint64_t count_ = 0;
  std::uint64_t rows_ = 0;
  RowChoice choice_;
};

}  // namespace

std::unique_ptr<Command> make_top_command() {
  return std::make_unique<TopCommand>();
}

}  // namespace pmu
