#pragma once

#include <string>

#include "collectors/scraper.h"
#include "http/message.h"

namespace pmu {

class Routes {
 public:
  Routes(std::string telemetry_path, const Monitor& monitor, Scraper& scraper)
      : telemetry_path_(std::move(telemetry_path)), monitor_(monitor), scraper_(scraper) {}

  HttpResponse operator()(const HttpRequest& request) const;

 private:
  [[nodiscard]] HttpResponse metrics(const HttpRequest& request) const;

  std::string telemetry_path_;
  const Monitor& monitor_;
  Scraper& scraper_;
};

}  // namespace pmu
