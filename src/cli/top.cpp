#include "cli/commands.h"

namespace pmu {

std::unique_ptr<Command> make_top_command() {
  return nullptr;
}

}  // namespace pmu
