#include "cli/commands.h"

namespace pmu {

std::unique_ptr<Command> make_ib_command() {
  return nullptr;
}

}  // namespace pmu
