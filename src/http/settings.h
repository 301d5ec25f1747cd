#pragma once

#include <string>
#include <vector>

#include "http/listen_address.h"

namespace pmu {

struct HttpSettings {
  std::vector<ListenAddress> addresses;
  /// TLS and basic auth; empty for neither.
  std::string config_file;
};

}  // namespace pmu
