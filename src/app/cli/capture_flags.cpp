#include "app/cli/capture_flags.h"

#include "base/numbers.h"
#include "captures/session/sizes.h"

namespace pmu {

void add_capture_flags(Flags& flags, WebSettings& web) {
  flags.toggle("--web.enable-captures", web.captures.enabled, "Serve the captures API");
  flags.toggle("--web.allow-unauthenticated-captures", web.captures.allow_unauthenticated,
               "Allow that API on a non-loopback address without credentials");
  StoreSettings& store = web.captures.store;
  store.directory = default_captures_directory();
  const auto parse_directory = [&store](const std::string& text) -> Result<> {
    if (text.empty()) return Error{.cause = "it is empty", .remedy = "give a directory"};
    store.directory = text;
    return {};
  };
  flags.value("--captures.dir", parse_directory, "Where capture files go",
              "captures in the state directory");
  const auto parse_retention = [&store](const std::string& text) -> Result<> {
    const auto retention = parse_duration(text);
    PMU_TRY(retention);
    if (*retention < std::chrono::seconds{1}) {
      return Error{.cause = "files would go before they are fetched", .remedy = "give 1s or more"};
    }
    store.retention = *retention;
    return {};
  };
  flags.value("--captures.retention", parse_retention, "How long a finished capture file is kept",
              "24h");
  const auto parse_quota = [&store](const std::string& text) -> Result<> {
    const auto size = parse_size(text);
    PMU_TRY(size);
    store.max_size = *size;
    return {};
  };
  flags.value("--captures.max-size", parse_quota, "The quota for all capture files",
              format_size(store.max_size));
  const auto parse_memory = [&web](const std::string& text) -> Result<> {
    const auto size = parse_size(text);
    PMU_TRY(size);
    web.captures.max_memory = *size;
    return {};
  };
  flags.value("--captures.max-memory", parse_memory,
              "The most that the buffers of all captures may take",
              "half of the exporter's memory limit");
}

}  // namespace pmu
