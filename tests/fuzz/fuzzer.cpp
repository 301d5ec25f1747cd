// The entry points for libFuzzer: pmu-fuzz --TARGET CORPUS [FLAG...]

#include <fmt/core.h>

#include <filesystem>
#include <fstream>

#include "fuzz/targets.h"

namespace {

pmu::test::FuzzTarget& chosen_target() {
  static pmu::test::FuzzTarget target;
  return target;
}

}  // namespace

/// Puts the target's seeds in the corpus. Without a known target, it lists them and exits.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::vector<std::string> words{*arguments, *arguments + *count};
  for (const auto& target : pmu::test::fuzz_targets()) {
    if (words.size() < 3 || words[1] != fmt::format("--{}", target.name)) continue;
    chosen_target() = target;
    for (std::size_t i = 0; i < target.seeds.size() && std::filesystem::is_directory(words[2]);
         ++i) {
      std::ofstream{fmt::format("{}/seed-{}", words[2], i)} << target.seeds[i];
    }
    return 0;
  }
  for (const auto& target : pmu::test::fuzz_targets()) fmt::print("{}\n", target.name);
  std::exit(words.size() == 1 ? 0 : 2);
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  chosen_target().feed({bytes, size});
  return 0;
}
