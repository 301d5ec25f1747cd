#include <gmock/gmock.h>

#include <future>
#include <set>

#include "support/browser.h"
#include "support/exporter.h"
#include "support/loads.h"
#include "support/privileged.h"

namespace pmu::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

using StatusPage = Privileged;

TEST_F(StatusPage, ShowsWhatIsCountedWhatIsNotAndTheBusiestInABrowser) {
  ASSERT_TRUE(has_browser()) << "scripts/install-deps test installs Chromium";
  const TestCgroup idle{top(), "a-quiet-one"};
  const TestCgroup hostile{top(), "<script>"};
  const TestCgroup quoted{top(), "\"><img src=x onerror=alert(1)>"};
  const Exporter exporter{{.config = config("task-clock, page-faults, cycles, page-fualts")}};
  exporter.wait_for(quoted);
  const auto load = hostile.start(spin(std::chrono::minutes{3}));

  const LoadedPage page = load_page("http://127.0.0.1:" + std::to_string(exporter.port()));
  EXPECT_EQ(page.console, "");
  EXPECT_THAT(page.dom, AllOf(Not(HasSubstr("<script")), Not(HasSubstr("<img"))));
  const std::size_t counted = page.dom.find("<h2>Counted");
  ASSERT_NE(counted, std::string::npos) << page.dom;
  EXPECT_THAT(page.dom.substr(0, counted),
              AllOf(HasSubstr("page-fualts"), HasSubstr("unknown_event"),
                    HasSubstr("did you mean page-faults"), Not(HasSubstr("task-clock"))));
  const std::string rest = page.dom.substr(counted);
  EXPECT_THAT(rest,
              AllOf(HasSubstr("<code>task-clock</code>"), Not(HasSubstr("page-fualts")),
                    HasSubstr("<td>" + top().id() + "/&lt;script&gt;</td>"), HasSubstr(idle.id())));
  EXPECT_LT(rest.find("&lt;script&gt;"), rest.find(idle.id()));
}

TEST_F(StatusPage, AllowsTheBrowserNoScriptAndNoRequest) {
  const Exporter exporter{{.config = config("task-clock"), .flags = {"--web.telemetry-path=/m"}}};
  const Reply reply = http_get(exporter.port(), "/");
  EXPECT_THAT(reply.head, AllOf(HasSubstr("text/html; charset=utf-8"),
                                HasSubstr("Content-Security-Policy: default-src 'none';"),
                                Not(HasSubstr("unsafe")), Not(HasSubstr("script-src"))));
  EXPECT_THAT(reply.body, AllOf(HasSubstr("href=\"./m\""), Not(HasSubstr("//")),
                                Not(HasSubstr("Not counted"))));
}

TEST_F(StatusPage, MeasuresOnceForManyViewers) {
  const TestCgroup busy{top(), "busy"};
  const Exporter exporter{{.config = config("task-clock, page-faults")}};
  exporter.wait_for(busy);
  const auto load = busy.start(steady_faults(100, std::chrono::milliseconds{7}));

  const auto start = std::chrono::steady_clock::now();
  std::vector<std::future<Reply>> views;
  views.reserve(8);
  for (int i = 0; i < 8; ++i) {
    views.push_back(std::async(std::launch::async, [&] { return http_get(exporter.port(), "/"); }));
  }
  std::set<std::string> measured;
  for (auto& view : views) {
    for (const Reply& reply : {view.get(), http_get(exporter.port(), "/")}) {
      EXPECT_EQ(reply.status, 200);
      if (reply.body.find("Measuring") == std::string::npos) measured.insert(reply.body);
    }
  }
  EXPECT_GE(measured.size(), 1);
  EXPECT_LE(measured.size(),
            1 + (std::chrono::steady_clock::now() - start) / std::chrono::seconds{5});
}

TEST_F(StatusPage, ExplainsDroppedCgroups) {
  const TestCgroup first{top(), "first"};
  const TestCgroup second{top(), "second"};
  const Exporter exporter{{.config = config("task-clock", "max: 1")}};
  EXPECT_THAT(http_get(exporter.port(), "/").body,
              AllOf(HasSubstr("2 cgroups"), HasSubstr("raise cgroups.max")));
}

}  // namespace
}  // namespace pmu::test
