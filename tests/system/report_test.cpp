#include <gmock/gmock.h>

#include "support/browser.h"
#include "support/capture_files.h"
#include "support/exporter.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;
using testing::Not;

Outcome run_report(const Arguments& arguments) {
  return run(Arguments{PMU_EXPORTER, "report"} + arguments);
}

TEST(ReportCommand, VerifiesSummarizesAndExtracts) {
  const TempTree tree;
  const Outcome outcome = run_report({"--extract", tree.path("new/place"), version_1_file()});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr(", complete\nSHA-256 "));
  EXPECT_EQ(content_of(tree.path("new/place/run.log")), "started\n");

  const Outcome again = run_report({"--extract", tree.path("new/place"), version_1_file()});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.err, HasSubstr("File exists"));
}

TEST(ReportCommand, SaysInEveryFormatThatAFileIsCutOrDamaged) {
  const std::string bytes = content_of(version_1_file());
  std::string changed = bytes;
  changed[bytes.size() / 2] ^= 1;
  const TempTree tree{{"cut", bytes.substr(0, bytes.size() / 2)}, {"damaged", changed}};
  for (const std::string state : {"cut", "damaged"}) {
    for (const std::string format : {"text", "csv", "json", "trace", "html"}) {
      const Outcome outcome = run_report({"--format", format, tree.path(state)});
      EXPECT_EQ(outcome.status, 1) << format;
      EXPECT_THAT(outcome.err, HasSubstr(" is " + state + ": "));
      EXPECT_THAT(outcome.out, HasSubstr("shop/web-0/app"));
    }
  }
}

TEST(ReportCommand, RefusesBadUsage) {
  EXPECT_EQ(run_report({}).status, 2);
  EXPECT_EQ(run_report({"--match=(", version_1_file()}).status, 2);
  EXPECT_EQ(run_report({"--from=2s", "--to=1s", version_1_file()}).status, 2);
  EXPECT_THAT(run_report({"/no/such.pmu"}).err, HasSubstr("cannot read /no/such.pmu"));
}

TEST(ReportCommand, PageShowsMarkupInANameAsText) {
  if (!has_browser()) GTEST_SKIP() << "NOT TESTED: Chromium is not installed";
  const TempTree tree{{"report.html", run_report({"--format=html", version_1_file()}).out}};
  const LoadedPage page = load_page(tree.path("report.html"));
  EXPECT_THAT(page.dom, HasSubstr("/&lt;script&gt;"));
  EXPECT_THAT(page.dom, Not(HasSubstr("<script")));
  EXPECT_THAT(page.dom, HasSubstr("<h2>shop/web-0/app</h2>"));
  EXPECT_EQ(count_of("over time", page.dom), 9);
  EXPECT_EQ(page.console, "");
}

}  // namespace
}  // namespace pmu::test
