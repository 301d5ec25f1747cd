#include <linux/perf_event.h>

#include <iostream>
#include <map>

#include "perf/counters/attributes.h"
#include "perf/events/current_perf.h"
#include "perf/events/event_list.h"
#include "perf/events/spellings.h"

namespace pmu::test {
namespace {

constexpr std::size_t kSpellingsForEachHost = 650;

struct ComparedHost {
  std::string family;
  std::string cpuid;
  std::vector<std::string> further_pmus;
  /// Names that perf has in its own tables. Here libpfm gives them, or else `table`.
  std::vector<std::string> vendor_names;
  std::string table;
};

std::vector<ComparedHost> compared_hosts() {
  return {{"skylakex",
           "GenuineIntel-6-55-4",
           {"uncore_upi_0", "uncore_upi_10"},
           {"UOPS_ISSUED.ANY", "L1D.REPLACEMENT", "MEM_LOAD_RETIRED.L3_MISS", "BACLEARS.ANY"}},
          {"alderlake",
           "GenuineIntel-6-97-2",
           {"uncore_cbox_0", "uncore_cbox_1", "uncore_clock"},
           {"LONGEST_LAT_CACHE.MISS"},
           R"([{"EventName": "LONGEST_LAT_CACHE.MISS", "EventCode": "0x2e", "UMask": "0x41"}])"},
          {"zen4",
           "AuthenticAMD-25-11-1",
           {"amd_l3", "amd_df", "amd_iommu_0", "amd_iommu_1"},
           {"ex_ret_ucode_ops", "de_src_op_disp.all"},
           R"([{"EventName": "ex_ret_ucode_ops", "EventCode": "0x1c2"},
               {"EventName": "de_src_op_disp.all", "EventCode": "0xaa", "UMask": "0x07"}])"},
          {"neoverse-v2",
           "0x410fd4f1",
           {"dwc_rootport_3018", "dwc_rootport_b00", "hisi_sccl1_ddrc0", "hisi_sccl1_ddrc1",
            "smmuv3_pmcg_ff88840", "arm_cmn_0"}}};
}

/// Adds what every kernel has, and PMUs with names of other shapes.
void complete_tree(const Machine& machine, const std::vector<std::string>& further_pmus) {
  const std::string devices = "bus/event_source/devices/";
  int type = 200;
  for (const std::string& name : further_pmus) {
    machine.sysfs.write(devices + name, {{"type", std::to_string(type++)},
                                         {"cpumask", "0,2"},
                                         {"format/event", "config:0-7,21"},
                                         {"format/umask", "config:8-15,32-55"},
                                         {"format/filter", "config1:4-19"},
                                         {"format/port", "config2:63"},
                                         {"events/flits", "event=0x102,umask=0x3,filter=9"}});
  }
  for (const Pmu& pmu : read_pmus(machine.sysfs.root())) {
    if (!pmu.name.starts_with("cpu")) continue;
    machine.sysfs.write(devices + pmu.name, {{"events/instructions", "event=0xc0"},
                                             {"events/mem-stores", "event=0xd0,umask=0x82"}});
  }
  machine.sysfs.write(devices,
                      {{"software/type", "1"}, {"tracepoint/type", "2"}, {"breakpoint/type", "5"}});
  machine.sysfs.write("kernel/tracing/events", {{"sched/sched_switch/id", "301"},
                                                {"sched/sched_wakeup/id", "302"},
                                                {"sched/sched_waking/id", "303"},
                                                {"irq/softirq_entry/id", "304"},
                                                {"irq/softirq_exit/id", "305"}});
}

void add_our_calls(const PlannedGroup& group, OpenCalls& opened) {
  perf_event_attr leader{};
  lead(leader, group.members);
  opened.pinned |= leader.pinned != 0;
  opened.exclusive |= leader.exclusive != 0;
  for (const GroupMember& member : group.members) {
    const perf_event_attr ours = attributes_of(member.spec);
    OpenCall call{.type = ours.type,
                  .config = {ours.config, ours.config1, ours.config2},
                  .breakpoint_type = ours.bp_type};
    const std::map<std::string, bool> excludes{
        {"user", ours.exclude_user != 0},   {"kernel", ours.exclude_kernel != 0},
        {"hv", ours.exclude_hv != 0},       {"host", ours.exclude_host != 0},
        {"guest", ours.exclude_guest != 0}, {"idle", ours.exclude_idle != 0}};
    for (const auto& [name, is_set] : excludes) {
      if (is_set) call.exclusions.insert("exclude_" + name);
    }
    for (const int cpu : group.cpus) {
      call.cpu = cpu;
      opened.calls.insert(call);
    }
  }
}

Result<OpenCalls> our_calls(const Catalog& host, const std::string& text) {
  const auto requests = parse_event_list(text, host);
  PMU_TRY(requests);
  OpenCalls opened;
  for (const Scope scope : {Scope::kCore, Scope::kUncore}) {
    const Plan plan = make_plan(host, scope, *requests);
    for (const PlannedEvent& event : plan.events) {
      if (event.problem) return *event.problem;
    }
    for (const PlannedGroup& group : plan.groups) add_our_calls(group, opened);
  }
  return opened;
}

/// Whether what perf opens bears the refusal out.
bool is_rightly_refused(const Error& error, const OpenCalls& perfs) {
  const auto says = [&](const char* text) { return error.cause.find(text) != std::string::npos; };
  return std::ranges::any_of(perfs.calls, [&](const OpenCall& call) {
    const auto& excluded = call.exclusions;
    if (says("always read 0")) {
      return excluded.contains("exclude_user") && excluded.contains("exclude_kernel");
    }
    return says("guests only") && excluded.contains("exclude_host") &&
           (call.type == PERF_TYPE_SOFTWARE || call.type == PERF_TYPE_TRACEPOINT);
  });
}

using Outcomes = std::map<std::string, std::size_t>;

void compare_on(const CurrentPerf& perf, const ComparedHost& one, Outcomes& outcomes) {
  const TempTree tables{{"mapfile.csv", one.cpuid + ",v1,cpu,core\n"}, {"cpu/a.json", one.table}};
  const Machine machine{one.family, one.cpuid, one.table.empty() ? "" : tables.root()};
  complete_tree(machine, one.further_pmus);
  const Catalog host = machine.catalog();
#ifdef __x86_64__
  SpellingWriter writer{host, one.vendor_names, 1};
#else
  // perf has only the tables of its own architecture.
  SpellingWriter writer{host, {}, 1};
#endif
  std::vector<std::string> texts;
  std::map<std::string, std::string_view> known_differences;
  while (texts.size() < kSpellingsForEachHost) {
    const auto [text, difference] = writer.next();
    if (known_differences.emplace(text, difference).second) texts.push_back(text);
  }
  const std::vector<OpenCalls> perfs = perf.calls_for(machine, texts);
  for (std::size_t i = 0; i < texts.size(); ++i) {
    const auto ours = our_calls(host, texts[i]);
    if (ours && *ours == perfs[i] && !ours->calls.empty()) {
      ++outcomes["the same"];
    } else if (!ours && is_rightly_refused(ours.error(), perfs[i])) {
      ++outcomes["refused: " + ours.error().cause];
    } else if (const std::string_view why = known_differences[texts[i]]; ours && !why.empty()) {
      ++outcomes[fmt::format("differs: {}", why)];
    } else {
      ADD_FAILURE() << one.family << ": " << texts[i] << "\nperf:" << to_text(perfs[i])
                    << "\nours:" << (ours ? to_text(*ours) : ours.error().message());
    }
  }
}

// One test for all hosts, so that perf is unpacked once.
TEST(Grammar, OpensWhatACurrentPerfOpensOrSaysWhyNot) {
  const CurrentPerf perf;
  Outcomes outcomes;
  for (const ComparedHost& host : compared_hosts()) compare_on(perf, host, outcomes);
  std::cout << perf.version() << "\n";
  for (const auto& [outcome, count] : outcomes) std::cout << count << " " << outcome << "\n";
  EXPECT_GE(outcomes["the same"], 2000);
}

}  // namespace
}  // namespace pmu::test
