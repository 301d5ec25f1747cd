#pragma once

#include <string>
#include <vector>

#include "base/flags.h"
#include "counting/settings/settings.h"

namespace pmu {

/// The flags of `record` that say what to capture. An empty one is not given.
struct RecordChoices {
  std::string request_file;
  std::string interval;
  std::string duration;
  std::string split_size;
  std::string split_keep;
  std::vector<std::string> profiles;
  std::vector<std::string> events;
  std::vector<std::string> uncore_events;
  std::vector<std::string> cgroups;
  std::vector<std::string> targets;
  std::vector<std::string> or_targets;
  std::vector<std::string> ports;
  bool streams = false;

  /// Those that `stat` has too: what to count, of whom, and for how long.
  void declare_subjects(Flags& flags);
  void declare(Flags& flags);
};

/// Appends each value of a flag to `values`.
Flags::Parse collect_into(std::vector<std::string>& values);

struct RecordBody {
  /// The body of a capture, in mode `file` unless it streams.
  std::string json;
  /// Whether the flags or the request file say which cgroups to count.
  bool chooses_cgroups = false;
};

/// The flags beat the request file, which beats the config file. `host` tells which of the
/// events are uncore ones.
Result<RecordBody> make_record_body(const RecordChoices& choices, const std::string& config_file,
                                    const HostSettings& host = {});

}  // namespace pmu
