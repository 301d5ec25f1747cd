#include <fmt/core.h>

#include "base/numbers.h"
#include "base/text.h"
#include "perf/events/generic_events.h"
#include "perf/events/hosts.h"
#include "support/process.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

TEST(EventName, LeavesOutTheLevelsThatAModifierDoesNotName) {
  const Exclusions user_only{.kernel = true, .hypervisor = true};
  EXPECT_EQ(request("cycles").name.exclude, Exclusions{});
  EXPECT_EQ(request("cycles:u").name.exclude, user_only);
  EXPECT_EQ(request("cpu/event=1/u").name.exclude, user_only);
  EXPECT_EQ(request("cycles:k").name.exclude, (Exclusions{.user = true, .hypervisor = true}));
  EXPECT_EQ(request("cycles:u:k").name.exclude, Exclusions{.hypervisor = true});
  EXPECT_EQ(request("uncore_imc/unc_m_cas_count:rd").name.exclude, Exclusions{});
}

TEST(EventName, IsLabelledAsCadvisorDoes) {
  EXPECT_EQ(request("page-faults:u").label, "page-faults:u");
  EXPECT_EQ(request("cpu/event=0xd1,name=l3_miss/").label, "l3_miss");
  EXPECT_EQ(request("cpu/mem-loads/").label, "cpu/mem-loads/");
  EXPECT_EQ(request("uncore_imc/UNC_M_CAS_COUNT:RD", Scope::kUncore).label, "UNC_M_CAS_COUNT:RD");
  EXPECT_EQ(request("power/energy-pkg/", Scope::kUncore).label, "energy-pkg");
  EXPECT_EQ(request("amd_df/event=7/", Scope::kUncore).label, "amd_df/event=7/");
}

TEST(EventName, SaysWhatIsMalformed) {
  const std::map<std::string, std::string> causes{{"", "is empty"},
                                                  {"cycles,instructions", "not one event"},
                                                  {"cpu/event=0x3c", "closing slash"},
                                                  {"cpu/umask=zz/", "not a 64-bit number"},
                                                  {"cpu/edge,/", "a term is empty"},
                                                  {"cpu/event=1/x", "not a modifier"},
                                                  {"/cycles/", "not one event"},
                                                  {"cpu/name=/", "name= is empty"}};
  for (const auto& [text, cause] : causes) {
    EXPECT_THAT(message_of(parse_event_name(text)), HasSubstr(cause)) << text;
  }
}

TEST(GenericEvents, CoverEveryCacheOperationAndResult) {
  const auto caches = words("L1-dcache L1-icache LLC dTLB iTLB branch node");
  const auto operations = words("load store prefetch");
  for (std::uint64_t cache = 0; cache < caches.size(); ++cache) {
    for (std::uint64_t operation = 0; operation < operations.size(); ++operation) {
      const std::string name = fmt::format("{}-{}", caches[cache], operations[operation]);
      const std::uint64_t config = cache | operation << 8;
      EXPECT_EQ(find_generic_event(name + (operation == 2 ? "es" : "s")),
                (GenericEvent{3, config}));
      EXPECT_EQ(find_generic_event(name + "-misses"), (GenericEvent{3, config | 1 << 16}));
    }
  }
  for (const char* name : {"LLC-", "LLC-loads-", "LLC-load-store", "cycles-x", "r", "rxyz"}) {
    EXPECT_EQ(find_generic_event(name), std::nullopt) << name;
  }
}

/// The first attribute that `perf stat -vv` prints. It leaves out a field that is 0.
GenericEvent as_perf_encodes(const std::string& name) {
  const std::string log = run({"perf", "stat", "-vv", "-e", name, "true"}).err;
  const std::size_t start = log.find("perf_event_attr:");
  if (start == std::string::npos) throw std::runtime_error{"perf does not take " + name + log};
  GenericEvent event;
  for (const auto line :
       split(std::string_view{log}.substr(start, log.find("---", start) - start), '\n')) {
    const auto fields = words(line);
    const std::uint64_t value = fields.size() > 1 ? parse_integer(fields[1]).value_or(0) : 0;
    if (line.starts_with("  type ")) event.type = static_cast<std::uint32_t>(value);
    // The upper half names a kind of core.
    if (line.starts_with("  config ")) event.config = value & UINT32_MAX;
  }
  return event;
}

TEST(GenericEvents, AreEncodedAsPerfEncodesThem) {
  auto names = words(
      "cpu-cycles branch-instructions idle-cycles-frontend idle-cycles-backend faults cs "
      "migrations "
      "L1-dcache-loads l1d-store-miss L1-data-speculative-read-misses L1-icache-load-misses "
      "l1-i-prefetch LLC-stores L2-write-misses d-tlb-read-refs Data-TLB-misses iTLB-loads "
      "Instruction-TLB-load-miss branch-load-misses bpu-access btb node-prefetch-misses r1a8");
  const std::vector<DescribedName> listed = generic_event_names();
  for (const DescribedName& event : listed) names.emplace_back(event.name);
  for (const std::string_view name : names) {
    EXPECT_EQ(find_generic_event(name), as_perf_encodes(std::string{name})) << name;
  }
  // perf 6.1 takes the result before the operation too, and 7.2 does not.
  EXPECT_EQ(find_generic_event("iTLB-miss-load"), as_perf_encodes("iTLB-load-miss"));
}

}  // namespace
}  // namespace pmu::test
