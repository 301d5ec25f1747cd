#include "base/log.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "base/clock.h"
#include "support/process.h"

namespace pmu::test {
namespace {

TEST(Log, DropsAFloodOfOneLevelAndSaysHowMuch) {
  const TempTree files;
  std::FILE* stream = std::fopen(files.path("log").c_str(), "we");
  const Log log{LogLevel::kInfo, LogFormat::kLogfmt, stream};
  const auto text = [&] { return content_of(files.path("log")); };

  const Instant start = Clock::now();
  for (int i = 0; i < 20000; ++i) log.write(LogLevel::kWarn, "flood");
  const auto lines = static_cast<double>(std::ranges::count(text(), '\n'));
  EXPECT_GE(lines, 2000);
  EXPECT_LE(lines, 2001 + 10 * to_seconds(Clock::now() - start));

  log.write(LogLevel::kError, "other", {{"long", std::string(100000, 'x')}});
  EXPECT_TRUE(text().ends_with("msg=other long=" + std::string(2048, 'x') + "...\n"));
  EXPECT_TRUE(eventually([&] {
    log.write(LogLevel::kWarn, "flood");
    return text().find("lines_dropped=") != std::string::npos;
  }));
  std::fclose(stream);
}

}  // namespace
}  // namespace pmu::test
