#pragma once

#include <string>

namespace pmu::test {

/// What headless Chromium made of a page.
struct LoadedPage {
  /// The document as HTML, after its scripts have run. Text shows `<` as `&lt;`.
  std::string dom;
  /// A line for each console message, uncaught exception and Content-Security-Policy violation.
  std::string console;
  /// The bytes of a PNG file.
  std::string screenshot;
};

struct Window {
  int width = 1280;
  int height = 1000;
};

/// Whether Chromium is on PATH.
bool has_browser();

/// Loads a URL, or a file by its absolute path. No host name resolves. Throws if the browser fails.
/// If PMU_SCREENSHOTS names a directory, the picture is also left there, named after the test.
LoadedPage load_page(const std::string& url_or_path, Window window = {});

}  // namespace pmu::test
