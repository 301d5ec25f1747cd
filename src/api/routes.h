#pragma once

#include <string>

#include "api/status_page.h"
#include "collectors/scraper.h"
#include "http/message.h"

namespace pmu {

class Routes {
 public:
  using Reload = std::function<Result<>()>;

  /// Without `reload`, its route is refused.
  Routes(std::string telemetry_path, Monitor& monitor, Scraper& scraper, Reload reload)
      : telemetry_path_(std::move(telemetry_path)),
        monitor_(monitor),
        scraper_(scraper),
        status_page_(telemetry_path_, monitor, scraper),
        reload_(std::move(reload)) {}

  HttpResponse operator()(const HttpRequest& request) const;

 private:
  [[nodiscard]] HttpResponse metrics(const HttpRequest& request) const;
  [[nodiscard]] HttpResponse reload(const HttpRequest& request) const;

  std::string telemetry_path_;
  const Monitor& monitor_;
  Scraper& scraper_;
  StatusPage status_page_;
  Reload reload_;
};

}  // namespace pmu
