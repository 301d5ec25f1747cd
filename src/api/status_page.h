#pragma once

#include <string>

#include "collectors/scraper.h"
#include "http/message.h"

namespace pmu {

/// The page at `/`. Safe from any thread.
class StatusPage {
 public:
  StatusPage(std::string telemetry_path, Monitor& /*monitor*/, Scraper& /*scraper*/)
      : telemetry_path_(std::move(telemetry_path)) {}

  [[nodiscard]] HttpResponse respond() const {
    return HttpResponse::text(200, "Metrics are at " + telemetry_path_ + "\n");
  }

 private:
  std::string telemetry_path_;
};

}  // namespace pmu
