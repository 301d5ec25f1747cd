#include "cli/commands.h"

namespace pmu {

std::unique_ptr<Command> make_report_command() {
  return nullptr;
}

}  // namespace pmu
