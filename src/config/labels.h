#pragma once

#include "document/field.h"
#include "identity/settings.h"

namespace pmu {

/// Reads the section `labels` over what `settings` has.
Result<> read_labels(const Field& section, LabelSettings& settings);

}  // namespace pmu
