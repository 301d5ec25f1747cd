#pragma once

#include <string>

#include "perf/expression/formula.h"

namespace pmu {

/// A metric as one host counts it: the formula has only events' labels, numbers and the time.
struct NamedFormula {
  std::string name;
  /// The vendor's word for it, such as `%` or `MB/s`. May be empty.
  std::string unit;
  Formula formula;
};

}  // namespace pmu
