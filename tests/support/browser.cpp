#include "support/browser.h"

#include <fmt/core.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "base/text.h"
#include "support/process.h"

namespace pmu::test {
namespace {

std::string find_browser() {
  const char* path = std::getenv("PATH");
  for (const char* name : {"chromium", "chromium-browser", "google-chrome"}) {
    for (const std::string_view directory : split(path != nullptr ? path : "", ':')) {
      std::string program = fmt::format("{}/{}", directory, name);
      if (::access(program.c_str(), X_OK) == 0) return program;
    }
  }
  return {};
}

std::string console_lines(const std::string& log) {
  std::string lines;
  for (const std::string_view line : split(log, '\n')) {
    if (line.find(":CONSOLE") != std::string_view::npos) lines += fmt::format("{}\n", line);
  }
  return lines;
}

void keep_screenshot(const std::string& png) {
  const char* directory = std::getenv("PMU_SCREENSHOTS");
  const testing::TestInfo* test = testing::UnitTest::GetInstance()->current_test_info();
  if (directory == nullptr || test == nullptr) return;
  std::string name = fmt::format("{}.{}.png", test->test_suite_name(), test->name());
  std::ranges::replace(name, '/', '-');
  std::ofstream{fmt::format("{}/{}", directory, name), std::ios::binary} << png;
}

}  // namespace

bool has_browser() {
  return !find_browser().empty();
}

LoadedPage load_page(const std::string& url_or_path, Window window) {
  const std::string program = find_browser();
  if (program.empty()) throw std::runtime_error{"chromium is not on PATH"};
  const TempTree files;
  Arguments command{"env",
                    "HOME=" + files.root(),
                    "timeout",
                    "150",
                    program,
                    "--headless",
                    "--disable-gpu",
                    "--disable-quic",
                    "--no-first-run",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--disable-sync",
                    "--disable-dev-shm-usage",
                    "--no-proxy-server",
                    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                    "--hide-scrollbars",
                    "--enable-logging=stderr",
                    "--user-data-dir=" + files.path("profile"),
                    fmt::format("--window-size={},{}", window.width, window.height),
                    "--screenshot=" + files.path("page.png"),
                    "--dump-dom"};
  // Its sandbox refuses to start as root.
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  command.push_back(url_or_path.starts_with('/') ? "file://" + url_or_path : url_or_path);

  const Outcome outcome = run(command);
  LoadedPage page{.dom = outcome.out,
                  .console = console_lines(outcome.err),
                  .screenshot = content_of(files.path("page.png"))};
  if (outcome.status != 0 || page.dom.empty() || !page.screenshot.starts_with("\x89PNG")) {
    throw std::runtime_error{fmt::format("chromium did not load {} (exit status {}):\n{}",
                                         url_or_path, outcome.status, outcome.err)};
  }
  keep_screenshot(page.screenshot);
  return page;
}

}  // namespace pmu::test
