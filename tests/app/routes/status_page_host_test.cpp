#include <gmock/gmock.h>

#include "base/text.h"
#include "support/exporter.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

std::string page_with(const Arguments& wrapper) {
  const Exporter exporter{{.flags = {"--no-collector.core"}, .wrapper = wrapper}};
  return http_get(exporter.port(), "/").body;
}

TEST(StatusPageHost, IsNamedInTheHeadingAndTheTitle) {
  const std::string name{trim(run({"uname", "-n"}).out)};
  const std::string page = page_with({"env", "-u", "NODE_NAME"});
  EXPECT_THAT(page, HasSubstr("<h1>pmu-exporter on " + name + "</h1>"));
  EXPECT_THAT(page, HasSubstr("<title>" + name));
}

TEST(StatusPageHost, IsTheNodeInAPod) {
  EXPECT_THAT(page_with({"env", "NODE_NAME=<node-7>"}), HasSubstr("on &#60;node-7&#62;</h1>"));
}

}  // namespace
}  // namespace pmu::test
