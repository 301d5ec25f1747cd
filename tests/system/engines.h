#pragma once

#include <gmock/gmock.h>

#include "support/exporter.h"
#include "support/loads.h"
#include "support/privileged.h"

namespace pmu::test {

/// What every engine must do alike.
class EachEngine : public Privileged, public testing::WithParamInterface<const char*> {
 protected:
  [[nodiscard]] static Exporter::Options with_engine(const std::string& config) {
    return {.config = config.empty() ? "" : config + "\noverhead: {budget: off}",
            .flags = {std::string{"--engine="} + GetParam()}};
  }
};

/// The page faults of a forked load that are not the pages that it touches.
inline constexpr double kStrayFaults = PMU_SANITIZED ? 250 : 100;

}  // namespace pmu::test
