#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/result.h"
#include "events/request.h"

namespace pmu {

using Profiles = std::map<std::string, std::vector<GroupRequest>>;

/// The profiles of config/profiles.yaml, by name.
Result<Profiles> embedded_profiles();

}  // namespace pmu
