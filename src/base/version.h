#pragma once

#include <string_view>

namespace pmu {

std::string_view version();

}  // namespace pmu
