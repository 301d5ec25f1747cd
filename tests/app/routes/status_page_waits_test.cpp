#include "app/routes/status_page_waits.h"

#include <gmock/gmock.h>

#include "support/exporter.h"
#include "views/activity/scrapes.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

std::string section_for(const std::function<std::string(double)>& scrape_at) {
  return html_waits(WaitStatus{}, activity_of(scrape_at));
}

TEST(StatusPageWaits, NameBothSidesAsTextNotMarkup) {
  const std::string html = section_for([](double t) {
    return waits_text(R"(id="/<v>")", {{"contention", 0.4 * t}, {"system", 0.1 * t}}) +
           pair_text("/<v>", R"(/\"<c>)", 0.4 * t, R"(,culprit_name="<n>")");
  });
  EXPECT_THAT(html, AllOf(HasSubstr(R"(<b>/&#60;v&#62;</b> waits <b class="warn">500 ms</b>)"),
                          HasSubstr("80% of it because of <b>&#60;n&#62;</b>"),
                          HasSubstr(R"(title="/&#34;&#60;c&#62;")"), HasSubstr("(system tasks)"),
                          Not(testing::ContainsRegex("<[vcn]>"))));
}

TEST(StatusPageWaits, LeadWithTheLimitOfAThrottledWorkload) {
  const std::string html = section_for([](double t) {
    return waits_text(R"(id="/a")", {{"contention", 0.5 * t}, {"throttled", 1.5 * t}}) +
           pair_text("/a", "/hog", 0.5 * t);
  });
  EXPECT_THAT(html.substr(0, html.find("<table")),
              AllOf(HasSubstr("2.0 s"), HasSubstr("75%"), HasSubstr("own CPU limit"),
                    Not(HasSubstr("/hog"))));
}

TEST(StatusPageWaits, ListTheWorstFive) {
  const std::string html = section_for([](double t) {
    std::string text;
    for (int i = 1; i <= 7; ++i) {
      text += waits_text(fmt::format(R"(id="/w{}")", i), {{"system", 0.1 * i * t}});
    }
    return text;
  });
  EXPECT_EQ(count_of("<td>/w", html), 5);
  EXPECT_THAT(html, AllOf(HasSubstr("<b>/w7</b>"), HasSubstr("5 of 7"), Not(HasSubstr("/w2"))));
}

TEST(StatusPageWaits, GiveNoAllClearWithoutAMeasuredWorkload) {
  EXPECT_THAT(section_for([](double t) { return waits_text(R"(id="/")", {{"contention", t}}); }),
              AllOf(HasSubstr("No workload was measured"), Not(HasSubstr("held up"))));
}

}  // namespace
}  // namespace pmu::test
