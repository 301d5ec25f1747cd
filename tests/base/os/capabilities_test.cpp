#include "base/os/capabilities.h"

#include <gtest/gtest.h>
#include <linux/capability.h>

namespace pmu::test {
namespace {

TEST(Capabilities, AWideOneIsKeptOnlyWhereNoNarrowOneDoes) {
  const auto kept = [](CapabilitySet held, bool paranoid, bool writes) {
    return capability_names(needed_capabilities(held, {paranoid, writes}));
  };
  const CapabilitySet all = CapabilitySet{}.set();
  EXPECT_EQ(needed_capabilities(all, {false, false}).count(), 3);
  EXPECT_EQ(kept(all, false, false), "CAP_PERFMON CAP_BPF CAP_DAC_READ_SEARCH");
  EXPECT_EQ(kept(all, true, true),
            "CAP_PERFMON CAP_BPF CAP_SYS_ADMIN CAP_DAC_READ_SEARCH CAP_DAC_OVERRIDE");
  // Root before Linux 5.8, and a container that was given these two.
  EXPECT_EQ(kept(all >> (64 - CAP_PERFMON), false, false), "CAP_SYS_ADMIN CAP_DAC_READ_SEARCH");
  EXPECT_EQ(kept(CapabilitySet{}.set(CAP_SYS_ADMIN).set(CAP_DAC_OVERRIDE), false, false),
            "CAP_SYS_ADMIN CAP_DAC_OVERRIDE");
  EXPECT_EQ(kept({}, true, true), "none");
}

TEST(Capabilities, EnteringNamespacesKeepsTwoMore) {
  const Duties duties{.paranoid = false, .writes_for_others = false, .enters_namespaces = true};
  EXPECT_EQ(capability_names(needed_capabilities(CapabilitySet{}.set(), duties)),
            "CAP_PERFMON CAP_BPF CAP_SYS_ADMIN CAP_DAC_READ_SEARCH CAP_SYS_PTRACE");
}

}  // namespace
}  // namespace pmu::test
