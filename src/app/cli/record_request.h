#pragma once

#include <string>
#include <vector>

#include "app/cli/event_choices.h"

namespace pmu {

/// The flags of `record` that say what to capture. An empty one is not given.
struct RecordChoices {
  std::string request_file;
  std::string interval;
  std::string duration;
  std::string split_size;
  std::string split_keep;
  std::vector<std::string> profiles;
  EventChoices counted;
  std::vector<std::string> cgroups;
  std::vector<std::string> targets;
  std::vector<std::string> or_targets;
  std::vector<std::string> ports;
  bool streams = false;

  /// Those that `stat` has too: what to count, of whom, and for how long.
  void declare_subjects(Flags& flags);
  void declare(Flags& flags);
};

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
