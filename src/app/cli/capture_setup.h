#pragma once

#include "app/cli/invocation.h"
#include "app/cli/record_request.h"
#include "captures/session/environment.h"
#include "captures/session/request.h"

namespace pmu {

// What `record` and `stat` share.

struct ComposedCapture {
  RecordBody body;
  CaptureRequest request;
};

Result<ComposedCapture> compose_capture(RecordChoices choices, const Invocation& invocation);

CaptureEnvironment capture_environment(const ExporterSettings& settings);

/// Refuses a command that does not come after `--`.
Result<> check_command_words(const std::vector<std::string>& positional,
                             const std::vector<std::string>& after_dashes);

}  // namespace pmu
