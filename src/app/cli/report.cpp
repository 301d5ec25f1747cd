#include <fmt/core.h>

#include <cstdio>

#include "app/cli/commands.h"
#include "base/display/text.h"
#include "captures/report/extraction.h"
#include "captures/report/facts.h"
#include "captures/report/formats.h"

namespace pmu {
namespace {

class ReportCommand final : public Command {
 public:
  void declare(Flags& flags) override {
    flags.repeated(
        "FILE",
        [this](const std::string& path) -> Result<> {
          paths_.push_back(path);
          return {};
        },
        "A capture file, or parts of a split one");
    flags.choice("--format", format_, {"text", "csv", "json", "trace", "html"},
                 "trace is for Perfetto, and html is one page of plots");
    flags.toggle("--summary", summary_, "With csv: the summary in place of the samples");
    flags.toggle("--waits", waits_,
                 "With csv: rows for waits too, which the other formats always have");
    flags.toggle("--samples", samples_, "With json: the samples as well as the summary");
    flags.value(
        "--match",
        [this](const std::string& text) -> Result<> {
          auto pattern = Pattern::compile(text, Pattern::Extent::kAnywhere);
          PMU_TRY(pattern);
          selection_.match = *std::move(pattern);
          return {};
        },
        "Only the names or ids that contain this regular expression", "");
    flags.duration("--from", selection_.from, "Only from this long after the start", "");
    flags.duration("--to", selection_.to, "Only up to this long after the start", "");
    flags.text("--extract", directory_, "Write the attachments to this directory");
  }

  ExitStatus run(const Invocation& /*invocation*/, const Log& /*log*/) override {
    if (const auto usage = check_usage(); !usage) return fail(usage.error(), ExitStatus::kUsage);
    const auto input = ReportInput::open(paths_);
    if (!input) return fail(input.error());
    const auto summary = summarize(*input, selection_);
    if (!summary) return fail(summary.error());
    if (const auto written = write(*input, *summary); !written) return fail(written.error());
    std::fflush(stdout);

    ExitStatus status = directory_.empty() ? ExitStatus::kSuccess : extract(*input);
    if (summary->samples == 0) fmt::print(stderr, "warning: there are no samples to show\n");
    for (const std::string& fault : faults_of(*summary))
      status = fail({.what = for_terminal(fault)});
    return status;
  }

 private:
  enum class Format { kText, kCsv, kJson, kTrace, kHtml };

  [[nodiscard]] Result<> check_usage() const {
    if (paths_.empty()) return Error{.what = "no file is given", .remedy = "write `report FILE`"};
    if (selection_.to <= selection_.from) return Error{.what = "--to must be later than --from"};
    if (summary_ && samples_) return Error{.what = "--summary and --samples exclude each other"};
    if (samples_ && format_ == Format::kText) {
      return Error{.what = "the text format has no samples", .remedy = "add --format=csv or json"};
    }
    return {};
  }

  [[nodiscard]] Result<> write(const ReportInput& input, const CaptureSummary& summary) const {
    const Sink out = [](std::string_view text) {
      std::fwrite(text.data(), 1, text.size(), stdout);
    };
    const CsvRows rows = waits_ ? CsvRows::kEventsAndWaits : CsvRows::kEvents;
    switch (format_) {
      case Format::kText:
        write_text_summary(summary, out);
        break;
      case Format::kCsv:
        if (!summary_) return write_csv_samples(input, summary, out, rows);
        write_csv_summary(summary, out, rows);
        break;
      case Format::kJson:
        return write_json_report(input, summary, samples_, out);
      case Format::kTrace:
        return write_trace(input, summary, out);
      case Format::kHtml:
        return write_html_report(input, summary, out);
    }
    return {};
  }

  [[nodiscard]] ExitStatus extract(const ReportInput& input) const {
    const auto outcomes = extract_attachments(input, directory_);
    if (outcomes.empty()) fmt::print(stderr, "warning: there are no attachments\n");
    ExitStatus status = ExitStatus::kSuccess;
    for (const auto& path : outcomes) {
      if (path) {
        fmt::print(stderr, "extracted {}\n", *path);
      } else {
        status = fail(path.error());
      }
    }
    return status;
  }

  std::vector<std::string> paths_;
  Format format_ = Format::kText;
  bool summary_ = false;
  bool samples_ = false;
  bool waits_ = false;
  ReportSelection selection_;
  std::string directory_;
};

}  // namespace

std::unique_ptr<Command> make_report_command() {
  return std::make_unique<ReportCommand>();
}

}  // namespace pmu
