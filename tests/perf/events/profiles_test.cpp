#include "perf/events/profiles.h"

#include <linux/perf_event.h>

#include <map>
#include <set>

#include "base/text.h"
#include "perf/events/profile_plans.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;

/// By label: terms `[weight*][stem>]name[|name]` in the vendor's names. `|` joins unit masks.
struct Meanings : std::map<std::string, std::string> {
  using map::map;

  friend Meanings operator+(Meanings left, const Meanings& right) {
    for (const auto& [label, terms] : right) left[label] = terms;
    return left;
  }
};

Meanings intel_core(bool avx512) {
  const std::string fp = "FP_ARITH_INST_RETIRED.>";
  return {{"dtlb-walks", "DTLB_LOAD_MISSES.WALK_COMPLETED DTLB_STORE_MISSES.WALK_COMPLETED"},
          {"itlb-walks", "ITLB_MISSES.WALK_COMPLETED"},
          {"flops",
           fmt::format("{0}SCALAR_SINGLE|SCALAR_DOUBLE 2*{0}128B_PACKED_DOUBLE "
                       "4*{0}128B_PACKED_SINGLE|256B_PACKED_DOUBLE 8*{0}256B_PACKED_SINGLE{1}",
                       fp, avx512 ? "|512B_PACKED_DOUBLE 16*" + fp + "512B_PACKED_SINGLE" : "")}};
}

Meanings intel_server() {
  return intel_core(true) + Meanings{{"local-dram-reads", "MEM_LOAD_L3_MISS_RETIRED.LOCAL_DRAM"},
                                     {"remote-dram-reads", "MEM_LOAD_L3_MISS_RETIRED.REMOTE_DRAM"},
                                     {"memory-read", "64*UNC_M_CAS_COUNT.RD"},
                                     {"memory-write", "64*UNC_M_CAS_COUNT.WR"}};
}

Meanings skylake_topdown() {
  return {{"topdown-slots", "4*CPU_CLK_UNHALTED.THREAD_P"},
          {"topdown-retiring", "UOPS_RETIRED.RETIRE_SLOTS"},
          {"topdown-frontend-bound", "IDQ_UOPS_NOT_DELIVERED.CORE"},
          {"topdown-bad-speculation",
           "UOPS_ISSUED.ANY -1*UOPS_RETIRED.RETIRE_SLOTS 4*INT_MISC.RECOVERY_CYCLES"},
          {"topdown-backend-bound",
           "4*CPU_CLK_UNHALTED.THREAD_P -1*IDQ_UOPS_NOT_DELIVERED.CORE -1*UOPS_ISSUED.ANY "
           "-4*INT_MISC.RECOVERY_CYCLES"}};
}

/// The tables lack the PERF_METRICS events, so their codes are the driver's.
Meanings icelake_topdown() {
  return {{"topdown-slots", "TOPDOWN.SLOTS"},
          {"topdown-retiring", "r8000"},
          {"topdown-bad-speculation", "r8100"},
          {"topdown-frontend-bound", "r8200"},
          {"topdown-backend-bound", "r8300"}};
}

Meanings sapphirerapids_topdown() {
  return icelake_topdown() + Meanings{{"topdown-heavy-operations", "r8400"},
                                      {"topdown-branch-mispredicts", "r8500"},
                                      {"topdown-fetch-latency", "r8600"},
                                      {"topdown-memory-bound", "r8700"}};
}

Meanings alderlake() {
  Meanings meanings = intel_core(false);
  meanings.erase("flops");
  return meanings +
         Meanings{
             {"topdown-slots", "TOPDOWN.SLOTS 5*cpu_atom/CPU_CLK_UNHALTED.CORE_P"},
             {"topdown-retiring", "cpu_core/config=0x8000/ TOPDOWN_RETIRING.ALL"},
             {"topdown-bad-speculation", "cpu_core/config=0x8100/ TOPDOWN_BAD_SPECULATION.ALL"},
             {"topdown-frontend-bound", "cpu_core/config=0x8200/ TOPDOWN_FE_BOUND.ALL"},
             {"topdown-backend-bound", "cpu_core/config=0x8300/ TOPDOWN_BE_BOUND.ALL"}};
}

Meanings sub_channels() {
  return {{"memory-read", "64*UNC_M_CAS_COUNT_SCH0.RD"},
          {"memory-write", "64*UNC_M_CAS_COUNT_SCH0.WR"},
          {"memory-read-sch1", "64*UNC_M_CAS_COUNT_SCH1.RD"},
          {"memory-write-sch1", "64*UNC_M_CAS_COUNT_SCH1.WR"}};
}

Meanings sierraforest() {
  return intel_core(false) + sub_channels() +
         Meanings{{"local-dram-reads", "MEM_LOAD_UOPS_L3_MISS_RETIRED.LOCAL_DRAM"},
                  {"flops", "FP_FLOPS_RETIRED.ALL"},
                  {"topdown-slots", "6*CPU_CLK_UNHALTED.CORE_P"},
                  {"topdown-retiring", "TOPDOWN_RETIRING.ALL_P"},
                  {"topdown-bad-speculation", "TOPDOWN_BAD_SPECULATION.ALL_P"},
                  {"topdown-frontend-bound", "TOPDOWN_FE_BOUND.ALL_P"},
                  {"topdown-backend-bound", "TOPDOWN_BE_BOUND.ALL_P"}};
}

Meanings zen(const std::string& misses, const std::string& hits) {
  return {{"llc-misses", misses},
          {"llc-references", misses + "|" + hits},
          {"flops", "fp_ret_sse_avx_ops.>add_sub_flops|mult_flops|div_flops|mac_flops"}};
}

Meanings zen2() {
  return zen("ls_refills_from_sys.ls_mabresp_>lcl_dram|rmt_cache|rmt_dram", "lcl_cache") +
         Meanings{{"dtlb-walks",
                   "ls_l1_d_tlb_miss.tlb_reload_>4k_l2_miss|coalesced_page_miss|2m_l2_miss|"
                   "1g_l2_miss"},
                  {"itlb-walks", "bp_l1_tlb_miss_l2_tlb_miss"},
                  {"local-dram-reads", "ls_refills_from_sys.ls_mabresp_lcl_dram"},
                  {"remote-dram-reads", "ls_refills_from_sys.ls_mabresp_rmt_dram"}};
}

Meanings zen3() {
  return zen2() +
         zen("ls_any_fills_from_sys.>ext_cache_local|mem_io_local|ext_cache_remote|mem_io_remote",
             "int_cache") +
         Meanings{{"local-dram-reads", "ls_dmnd_fills_from_sys.mem_io_local"},
                  {"remote-dram-reads", "ls_dmnd_fills_from_sys.mem_io_remote"}};
}

Meanings zen4_or_5(int width, const std::string& resyncs) {
  return zen("ls_any_fills_from_sys.>near_cache|far_cache|dram_io_all|alternate_memories",
             "local_ccx") +
         Meanings{
             {"dtlb-walks", "ls_l1_d_tlb_miss.all_l2_miss"},
             {"itlb-walks", "bp_l1_tlb_miss_l2_tlb_miss.all"},
             {"local-dram-reads", "ls_dmnd_fills_from_sys.dram_io_near"},
             {"remote-dram-reads", "ls_dmnd_fills_from_sys.dram_io_far"},
             {"ref-cycles", "ls_not_halted_p0_cyc.p0_freq_cyc"},
             {"topdown-slots",
              fmt::format("{}*ls_not_halted_cyc -1*de_no_dispatch_per_slot.smt_contention", width)},
             {"topdown-retiring", "ex_ret_ops"},
             {"topdown-bad-speculation", "de_src_op_disp.all -1*ex_ret_ops"},
             {"topdown-frontend-bound", "de_no_dispatch_per_slot.no_ops_from_frontend"},
             {"topdown-backend-bound", "de_no_dispatch_per_slot.backend_stalls"},
             {"topdown-fetch-latency",
              fmt::format("{0}*de_no_dispatch_per_slot.no_ops_from_frontend/cmask={0}/", width)},
             {"topdown-heavy-operations", "ex_ret_ucode_ops"},
             {"branch-misses", "ex_ret_brn_misp"},
             {"pipeline-flushes", "ex_ret_brn_misp " + resyncs},
             {"retire-stalls", "ex_no_retire.not_complete"},
             {"retire-stalls-on-load", "ex_no_retire.load_not_complete"},
             {"memory-read", "64*umc_cas_cmd.rd"},
             {"memory-write", "64*umc_cas_cmd.wr"}};
}

Meanings arm_core() {
  return {{"branches", "BR_RETIRED"},
          {"branch-misses", "BR_MIS_PRED_RETIRED"},
          {"dtlb-walks", "DTLB_WALK"},
          {"itlb-walks", "ITLB_WALK"}};
}

Meanings neoverse() {
  return arm_core() +
         Meanings{{"llc-misses", "LL_CACHE_MISS_RD"}, {"llc-references", "LL_CACHE_RD"}};
}

Meanings neoverse(int slots, const std::string& frontend, const std::string& backend) {
  return neoverse() + Meanings{{"topdown-slots", fmt::format("{}*CPU_CYCLES", slots)},
                               {"topdown-frontend-bound", "STALL_SLOT_FRONTEND " + frontend},
                               {"topdown-backend-bound", "STALL_SLOT_BACKEND " + backend}};
}

Meanings early_neoverse_n2() {
  return neoverse(5, "-1*CPU_CYCLES -5*BR_MIS_PRED", "-15*BR_MIS_PRED");
}

Meanings ampereone() {
  return arm_core() +
         Meanings{{"topdown-slots", "4*CPU_CYCLES"},
                  {"topdown-retiring", "OP_RETIRED"},
                  {"topdown-bad-speculation", "OP_SPEC -1*OP_RETIRED"},
                  {"topdown-frontend-bound", "4*CPU_CYCLES -1*OP_SPEC -1*STALL_SLOT_BACKEND"},
                  {"topdown-backend-bound", "STALL_SLOT_BACKEND"}};
}

constexpr const char* kNeoverseN2 = "0x410fd490";

struct FamilyCase {
  std::string family;
  std::string cpuid;
  Meanings meanings;
  /// For an Arm core that the tables lack: another, which has the same architectural events.
  std::string tables_of = cpuid;
};

std::vector<FamilyCase> family_cases() {
  return {
      {"skylake", "GenuineIntel-6-5E-3", intel_core(false) + skylake_topdown()},
      {"skylakex", "GenuineIntel-6-55-4", intel_server() + skylake_topdown()},
      {"cascadelakex", "GenuineIntel-6-55-7", intel_server() + skylake_topdown()},
      {"icelake", "GenuineIntel-6-7E-5", intel_core(true) + icelake_topdown()},
      {"tigerlake", "GenuineIntel-6-8C-1", intel_core(true) + icelake_topdown()},
      {"rocketlake", "GenuineIntel-6-A7-1", intel_core(true) + icelake_topdown()},
      {"icelakex", "GenuineIntel-6-6A-6", intel_server() + icelake_topdown()},
      {"alderlake", "GenuineIntel-6-97-2", alderlake()},
      {"sapphirerapids", "GenuineIntel-6-8F-8", intel_server() + sapphirerapids_topdown()},
      {"emeraldrapids", "GenuineIntel-6-CF-2", intel_server() + sapphirerapids_topdown()},
      {"graniterapids", "GenuineIntel-6-AD-1",
       intel_server() + sapphirerapids_topdown() + sub_channels()},
      {"sierraforest", "GenuineIntel-6-AF-3", sierraforest()},
      {"zen2", "AuthenticAMD-23-31-0", zen2()},
      {"zen3", "AuthenticAMD-25-1-1", zen3()},
      {"zen4", "AuthenticAMD-25-11-1", zen4_or_5(6, "resyncs_or_nc_redirects")},
      {"zen5", "AuthenticAMD-26-2-1", zen4_or_5(8, "bp_redirects.resync")},
      {"neoverse-n1", "0x413fd0c1", neoverse()},
      {"neoverse-v1", "0x411fd401", neoverse(8, "-32*BR_MIS_PRED", "")},
      {"neoverse-v2", "0x410fd4f1", neoverse(8, "-8*BR_MIS_PRED", "-24*BR_MIS_PRED")},
      {"neoverse-n2", "0x410fd492", early_neoverse_n2()},
      {"neoverse-n2", "0x410fd493", neoverse(5, "-5*BR_MIS_PRED", "-15*BR_MIS_PRED")},
      {"cobalt-100", "0x6d0fd490", early_neoverse_n2(), kNeoverseN2},
      // Linux 6.12's tables lack STALL_FRONTEND_FLUSH.
      {"neoverse-n3", "0x410fd8e0", neoverse(5, "-5*r8162", ""), kNeoverseN2},
      {"neoverse-v3", "0x410fd841", neoverse(10, "-10*r8162", ""), kNeoverseN2},
      {"ampereone", "0xc00fac30", ampereone()},
      {"ampereonex", "0xc00fac40", ampereone()},
  };
}

Plan plan_profiles(const Catalog& host, const std::vector<std::string>& names,
                   Scope scope = Scope::kCore, std::vector<GroupRequest> requests = {}) {
  Plan plan = unprobed_plan(host, names, scope, std::move(requests));
  assign_reporters(plan);
  return plan;
}

using TermsByLabel = std::map<std::string, std::multiset<std::string>>;

std::string term_text(double weight, const EventSpec& spec) {
  return fmt::format("{} * {} {:#x}", weight, spec.pmu, spec.config[0]);
}

/// What every profile reports, but for generic events and energy, whose codes the kernel picks.
TermsByLabel planned_terms(const Catalog& host) {
  TermsByLabel terms;
  for (const Profile& profile : value_of(embedded_profiles())) {
    const Plan plan = plan_profiles(host, {profile.name}, profile.scope);
    TermsByLabel own;
    for (const PlannedGroup& group : plan.groups) {
      for (const GroupMember& member : group.members) {
        const EventSpec& spec = member.spec;
        if (!member.reported || spec.type < PERF_TYPE_RAW || spec.pmu == "power") continue;
        own[plan.events[member.event].label].insert(
            term_text(static_cast<double>(spec.weight) * spec.scale, spec));
      }
    }
    for (const auto& [label, sum] : own) {
      EXPECT_EQ(terms.try_emplace(label, sum).first->second, sum) << label << " has two meanings";
    }
  }
  return terms;
}

std::vector<EventSpec> resolve_joined(const Catalog& host, Scope scope, std::string_view text) {
  const auto parts = split(text, '>');
  std::vector<EventSpec> joined;
  for (const std::string_view ending : split(parts.back(), '|')) {
    const std::string name = fmt::format("{}{}", parts.size() > 1 ? parts[0] : "", ending);
    const auto specs = value_of(resolve(host, scope, request(name, scope)));
    if (joined.empty()) joined = specs;
    for (std::size_t i = 0; i < specs.size(); ++i) joined.at(i).config[0] |= specs[i].config[0];
  }
  return joined;
}

TermsByLabel terms_in_tables(Catalog host, const Meanings& meanings) {
  for (Pmu& pmu : host.pmus) pmu.aliases.clear();
  host.name_sources.resize(1);
  TermsByLabel terms;
  for (const auto& [label, sum] : meanings) {
    const Scope scope = label.starts_with("memory") ? Scope::kUncore : Scope::kCore;
    for (const std::string_view term : words(sum)) {
      const auto factors = split(term, '*');
      const double weight = factors.size() > 1 ? std::stod(std::string{factors[0]}) : 1;
      for (const EventSpec& spec : resolve_joined(host, scope, factors.back())) {
        terms[label].insert(term_text(weight, spec));
      }
    }
  }
  return terms;
}

TEST(Profiles, MatchTheKernelsTablesOnEveryFamily) {
  const char* given = std::getenv("PMU_KERNEL_TABLES");
  const std::string tables = given != nullptr ? given : shared_data("pmu-events");
  if (!path_exists(tables)) GTEST_SKIP() << "NOT TESTED: " << tables << " is absent";
  for (const FamilyCase& one : family_cases()) {
    SCOPED_TRACE(one.family + " " + one.cpuid);
    Machine machine{one.family, one.cpuid, tables};
    machine.sysfs.write("devices/system/cpu/smt/active", "0\n");
    const TermsByLabel planned = planned_terms(machine.catalog());
    machine.cpuid = one.tables_of;
    EXPECT_EQ(planned, terms_in_tables(machine.catalog(), one.meanings));
  }
}

std::vector<std::string> given_labels(const Catalog& host, const std::vector<std::string>& names) {
  std::vector<std::string> labels;
  for (const PlannedEvent& event : plan_profiles(host, names).events) {
    if (!event.problem) labels.push_back(event.label);
  }
  return labels;
}

TEST(Profiles, TakeWhatSysfsListsOnAnArmCoreThatNobodyKnows) {
  const Machine machine{"neoverse-v3", "0x410fdff0"};
  EXPECT_THAT(given_labels(machine.catalog(), {"cache", "tlb", "topdown"}),
              ElementsAre("instructions", "llc-misses", "llc-references", "dtlb-walks",
                          "itlb-walks", "topdown-slots", "topdown-backend-bound"));
  EXPECT_EQ(event_of(plan_profiles(machine.catalog(), {"topdown"}), "topdown-slots")
                .encodings.at(0)
                .weight,
            10);

  machine.sysfs.write("bus/event_source/devices/armv8_pmuv3_0/caps/slots", "0x00000000\n");
  EXPECT_THAT(given_labels(machine.catalog(), {"topdown"}), ElementsAre("topdown-backend-bound"));
}

TEST(Profiles, ReadAnArmCoresRevisionFromSysfs) {
  const Machine machine{"neoverse-n2", ""};
  const auto frontend_terms = [&](const std::string& midr) {
    machine.sysfs.write("devices/system/cpu/cpu0/regs/identification/midr_el1", midr + "\n");
    return event_of(plan_profiles(machine.catalog(), {"topdown"}), "topdown-frontend-bound")
        .encodings.size();
  };
  EXPECT_EQ(frontend_terms("0x00000000410fd490"), 3);
  EXPECT_EQ(frontend_terms("0x00000000410fd493"), 2);
}

TEST(Profiles, GiveNoLabelThatOneKindOfCoreLacks) {
  const Machine machine{"neoverse-n1", "0x410fdff0"};
  machine.sysfs.write("bus/event_source/devices/armv8_pmuv3_0/cpus", "0-1\n");
  machine.sysfs.write("bus/event_source/devices/armv8_pmuv3_1",
                      {{"type", "9"},
                       {"cpus", "2-3"},
                       {"format/event", "config:0-15"},
                       {"events/dtlb_walk", "event=0x0034"}});
  EXPECT_THAT(given_labels(machine.catalog(), {"tlb"}), ElementsAre("instructions", "dtlb-walks"));

  // Meteor Lake has efficiency cores, and no recipe for them.
  EXPECT_THAT(given_labels(Machine{"alderlake", "GenuineIntel-6-AA-4"}.catalog(), {"topdown"}),
              testing::IsEmpty());
}

TEST(Profiles, CountOnAlderLakeWithoutEfficiencyCores) {
  const Machine machine{"alderlake", "GenuineIntel-6-97-5"};
  machine.sysfs.write("bus/event_source/devices",
                      {{"cpu_core/cpus", "0-3\n"}, {"cpu_atom/cpus", "\n"}});
  EXPECT_EQ(planned_terms(machine.catalog()),
            (TermsByLabel{{"dtlb-walks", {"1 * cpu_core 0xe12", "1 * cpu_core 0xe13"}},
                          {"itlb-walks", {"1 * cpu_core 0xe11"}},
                          {"topdown-slots", {"1 * cpu_core 0x400"}},
                          {"topdown-retiring", {"1 * cpu_core 0x8000"}},
                          {"topdown-bad-speculation", {"1 * cpu_core 0x8100"}},
                          {"topdown-frontend-bound", {"1 * cpu_core 0x8200"}},
                          {"topdown-backend-bound", {"1 * cpu_core 0x8300"}}}));
}

/// The groups of `memory-bandwidth` on an Arm server whose PMUs of these names have these files.
std::vector<std::string> memory_groups(const std::vector<std::string>& pmus,
                                       TempTree::Files files) {
  const Machine machine{"neoverse-n1", "0x413fd0c1"};
  for (const std::string& pmu : pmus) {
    const std::string directory = "bus/event_source/devices/" + pmu;
    machine.sysfs.write(directory,
                        {{"type", "20"}, {"cpumask", "0"}, {"format/event", "config:0-15"}});
    machine.sysfs.write(directory, files);
  }
  const Plan plan = plan_profiles(machine.catalog(), {"memory-bandwidth"}, Scope::kUncore);
  std::vector<std::string> groups;
  for (const PlannedGroup& group : plan.groups) {
    std::string& text = groups.emplace_back(group.pmu + ":");
    for (const GroupMember& member : group.members) {
      const EventSpec& spec = member.spec;
      text +=
          fmt::format(" {}={}*{:#x}", plan.events[member.event].label, spec.scale, spec.config[0]);
      if (spec.config[1] != 0) text += fmt::format(",{:#x}", spec.config[1]);
    }
  }
  return groups;
}

// The names and codes are those of drivers/perf.
TEST(Profiles, CountTheMemoryControllersOfArmServers) {
  EXPECT_THAT(memory_groups({"hisi_sccl1_ddrc0", "hisi_sccl3_ddrc2_1", "hisi_sccl1_l3c0"},
                            {{"events/flux_wr", "config=0x83"}, {"events/flux_rd", "config=0x84"}}),
              ElementsAre("hisi_sccl1_ddrc0: memory-read=32*0x84 memory-write=32*0x83",
                          "hisi_sccl3_ddrc2_1: memory-read=32*0x84 memory-write=32*0x83"));
  EXPECT_THAT(
      memory_groups({"ali_drw_4002a080"}, {{"events/hif_wr", "config=0x1"},
                                           {"events/hif_rd", "config=0x2"},
                                           {"events/hif_rmw", "config=0x3"}}),
      ElementsAre("ali_drw_4002a080: memory-read=64*0x2", "ali_drw_4002a080: memory-write=64*0x1",
                  "ali_drw_4002a080: memory-write-rmw=64*0x3"));
  EXPECT_THAT(memory_groups({"nvidia_scf_pmu_0"}, {{"events/cmem_rd_data", "event=0x1a5"},
                                                   {"events/cmem_wr_total_bytes", "event=0x1db"}}),
              ElementsAre("nvidia_scf_pmu_0: memory-read=32*0x1a5 memory-write=1*0x1db"));
  EXPECT_THAT(
      memory_groups({"nvidia_ucf_pmu_0"}, {{"format/dst_loc_cmem", "config1:8"},
                                           {"events/mem_bytes_rd", "event=0x123"},
                                           {"events/mem_bytes_wr", "event=0x124"}}),
      ElementsAre("nvidia_ucf_pmu_0: memory-read=1*0x123,0x100 memory-write=1*0x124,0x100"));
  EXPECT_THAT(memory_groups({"uncore_dmc_0"}, {{"events/read_txns", "event=0xf"},
                                               {"events/write_txns", "event=0xb"}}),
              ElementsAre("uncore_dmc_0: memory-read=64*0xf memory-write=64*0xb"));
}

TEST(Profiles, GiveEachLabelOrItsReasonOnEveryFamily) {
  for (const FamilyCase& one : family_cases()) {
    const Catalog host = Machine{one.family, one.cpuid}.catalog();
    for (const Profile& profile : value_of(embedded_profiles())) {
      const Plan plan = plan_profiles(host, {profile.name}, profile.scope);
      for (const std::string& label : profile.labels) {
        const PlannedEvent& event = event_of(plan, label);
        EXPECT_NE(event.encodings.empty(), !event.problem) << one.family << " " << label;
        if (!event.problem) continue;
        EXPECT_THAT(event.problem->reason, testing::AnyOf(Reason::kNotSupported, Reason::kNoPmu));
      }
    }
  }
}

TEST(Profiles, LeaveOutTopdownOnSkylakeWithSmt) {
  const Machine machine{"skylakex", "GenuineIntel-6-55-4"};
  machine.sysfs.write("devices/system/cpu/smt/active", "1\n");
  const Plan plan = plan_profiles(machine.catalog(), {"topdown"});
  EXPECT_EQ(event_of(plan, "topdown-slots").problem.value().reason, Reason::kNotSupported);
  EXPECT_THAT(plan.groups, testing::IsEmpty());
}

TEST(Profiles, CountBothLevelsOfTopdownInOneGroupOnIntel) {
  const Catalog host = Machine{"sapphirerapids", "GenuineIntel-6-8F-8"}.catalog();
  EXPECT_THAT(
      outline(plan_profiles(host, {"topdown", "topdown-l2"})),
      ElementsAre("0123: topdown-slots topdown-retiring topdown-bad-speculation "
                  "topdown-frontend-bound topdown-backend-bound topdown-fetch-latency "
                  "topdown-heavy-operations topdown-branch-mispredicts topdown-memory-bound"));
}

TEST(Profiles, GiveTheFirstLevelOfTopdownWhereTheSecondIsLacking) {
  for (const FamilyCase& one : family_cases()) {
    const Catalog host = Machine{one.family, one.cpuid}.catalog();
    EXPECT_THAT(given_labels(host, {"topdown-l2"}),
                testing::IsSupersetOf(given_labels(host, {"topdown"})))
        << one.family;
  }
}

TEST(Profiles, TakeTheScaleOfEnergyFromThePmu) {
  const Plan plan =
      plan_profiles(Machine{"zen3", "AuthenticAMD-25-1-1"}.catalog(), {"power"}, Scope::kUncore);
  EXPECT_EQ(event_of(plan, "energy-package").encodings.at(0).scale, 0x1p-32);
  EXPECT_EQ(event_of(plan, "energy-dram").problem.value().reason, Reason::kNotSupported);
}

TEST(Profiles, ReportEveryGroupOfASumAndARepeatedEventOnce) {
  const Catalog host = Machine{"skylakex", "GenuineIntel-6-55-4"}.catalog();
  const Plan plan = plan_profiles(host, {"frequency", "flops"});
  EXPECT_THAT(outline(plan), ElementsAre("0123: cycles ref-cycles", "0123: (cycles) flops flops",
                                         "0123: flops flops flops"));
  // The shared engine lays the groups of one request over each other.
  EXPECT_NE(plan.groups.at(1).request, plan.groups.at(2).request);
}

TEST(Profiles, YieldALabelThatTheConfigHasDefined) {
  const Catalog host = Machine{"skylakex", "GenuineIntel-6-55-4"}.catalog();
  const Plan plan = plan_profiles(host, {"flops"}, Scope::kCore,
                                  {{.events = {request("cpu/event=1,name=flops/")}}});
  EXPECT_THAT(outline(plan), ElementsAre("0123: flops", "0123: cycles (flops)"));
}

TEST(Profiles, DropASumThatLostAGroup) {
  Plan plan = plan_profiles(Machine{"skylakex", "GenuineIntel-6-55-4"}.catalog(), {"flops"});
  plan.groups.back().members.clear();
  assign_reporters(plan);
  EXPECT_THAT(outline(plan), ElementsAre("0123: cycles"));
  EXPECT_EQ(event_of(plan, "flops").problem.value().reason, Reason::kGroupTooLarge);
}

TEST(Profiles, SayWhichLabelsCannotStayZero) {
  const Catalog host = Machine{"zen4", "AuthenticAMD-25-11-1"}.catalog();
  EXPECT_THAT(
      never_zero_labels(plan_profiles(host, {"basic", "cache", "numa", "flops"})),
      ElementsAre("cycles", "instructions", "llc-misses", "llc-references", "local-dram-reads"));
  EXPECT_THAT(
      never_zero_labels(plan_profiles(host, {"cache"}, Scope::kCore,
                                      {{.events = {request("cpu/event=1,name=llc-misses/")}}})),
      ElementsAre("instructions", "llc-references"));
}

}  // namespace
}  // namespace pmu::test
