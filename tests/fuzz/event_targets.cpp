#include <algorithm>
#include <cmath>

#include "fuzz/targets.h"
#include "perf/events/event_list.h"
#include "perf/events/host_names.h"
#include "perf/events/libpfm_names.h"
#include "perf/events/plan.h"
#include "perf/expression/formula.h"
#include "support/cpu_trees.h"
#include "support/results.h"

namespace pmu::test {
namespace {

const Catalog& server_catalog() {
  static const Catalog catalog = [] {
    // Otherwise libpfm knows only the names of the CPU that runs the test.
    configure_libpfm();
    const TempTree sysfs;
    write_cpu_tree(sysfs, "cascadelakex");
    Catalog read = read_catalog({.sysfs = sysfs.root()}, "GenuineIntel-6-55-7",
                                value_of(read_topology(sysfs.root())));
    read.tracepoints = [](std::string_view, std::string_view name) -> Result<std::uint64_t> {
      return name.size();
    };
    read.all_tracepoints = [] {
      return std::vector<std::string>{"sched:sched_switch", "sched:sched_wakeup", "irq:entry"};
    };
    // Searching libpfm's thousands of names would take nearly all of the time, so it makes no
    // suggestions, and is asked only for a name with a model.
    read.name_lists.clear();
    read.name_sources = {[libpfm = read.name_sources.back()](const Pmu& pmu,
                                                             std::string_view name) {
      if (name.starts_with("clx::")) return libpfm(pmu, name);
      const bool is_known = name == (pmu.kind == Pmu::Kind::kCpu ? "uops_issued.any" : "CAS:RD");
      return is_known ? std::optional{Alias{"event=0x0e"}} : std::nullopt;
    }};
    return read;
  }();
  return catalog;
}

/// Says whether every event of the scope can be counted.
bool plan_requests(Scope scope, const std::vector<GroupRequest>& groups) {
  const Plan plan = make_plan(server_catalog(), scope, groups);
  for (const GroupRequest& group : groups) {
    for (const EventRequest& event : group.events) {
      require(group.scope != scope || is_tracepoint_pattern(event.name) ||
                  std::ranges::count(plan.events, event.label, &PlannedEvent::label) == 1,
              "no event is dropped");
    }
  }
  for (std::size_t i = 0; i < plan.events.size(); ++i) {
    const auto& problem = plan.events[i].problem;
    const auto holds_it = [&](const PlannedGroup& group) { return group.holds(i); };
    require(problem ? !problem->message().empty() : std::ranges::any_of(plan.groups, holds_it),
            "an event is opened or has a reason");
  }
  return std::ranges::none_of(plan.events,
                              [](const PlannedEvent& event) { return event.problem.has_value(); });
}

/// `record` hands each group on to the exporter as text.
void require_reads_back(const GroupRequest& group) {
  const auto again = parse_event_list(to_event_list(group), server_catalog());
  require(again && again->size() == 1 &&
              std::ranges::equal(again->front().events, group.events, {}, &EventRequest::label,
                                 &EventRequest::label),
          "a group reads back");
}

bool feed_event_list(std::string_view input) {
  const auto groups = parse_event_list(input, server_catalog());
  if (!accepted(groups)) return false;
  for (const GroupRequest& group : *groups) require_reads_back(group);
  const bool counts_core = plan_requests(Scope::kCore, *groups);
  return plan_requests(Scope::kUncore, *groups) && counts_core;
}

bool feed_formula(std::string_view input) {
  const auto formula = parse_formula(input);
  if (!accepted(formula)) return false;
  const std::string text = to_text(*formula);
  const auto again = parse_formula(text);
  require(again && to_text(*again) == text, "a formula reads back");
  const CountOf count_of = [](const std::string& event) {
    return event.size() % 7 == 0 ? std::nullopt : std::optional<double>{event.size() % 5};
  };
  const auto value = evaluate(*formula, count_of, 2);
  require(!value || std::isfinite(*value), "a formula's value is a number");
  require(!value || evaluate(simplify(*formula), count_of, 2) == value,
          "simplifying keeps a formula's value");
  for (const std::string& event : formula->events()) feed_event_list(event);
  return true;
}

/// Any single word is a formula, so a seed with a misspelt event must not pass as one.
bool feed_events(std::string_view input) {
  const bool is_formula = feed_formula(input);
  return feed_event_list(input) || (is_formula && input.find(' ') != std::string_view::npos);
}

}  // namespace

std::vector<FuzzTarget> event_targets() {
  return {
      {"events",
       feed_events,
       {"cycles:u", "r01c2", "L1-dcache-load-misses", "sched:sched_switch",
        "cpu/event=0x3c,umask=1,edge,name=mine/k", "uncore_imc/cas_count_read",
        "clx::instruction_retired:c=1",
        "ipc{cycles:D,instructions/period=9,cpu=0-1/}:uW, cs/name='a,b'/",
        "sched:sched_*/call-graph=fp/k,duration_time", "imc_[01]*/event=cas_count_read,percore/",
        "mem:0x1000/8:rw,4:0x1a8,default_core/r1a8,inv/ppp,cpu/legacy-cache-config=2/",
        "uops_issued.any/cmask=1/e,page-faults:u=1,{CAS:RD:D,imc/cas_count_write}",
        R"(d_ratio(cpu@uops_issued.any\,cmask\=1@, max(cycles:u, 1e3)) if #smt_on else -x % 2)",
        R"(min(a\-b / duration_time, source_count(c)) > 0.5 & has_event(d) | 1 ^ (2 < 3))"}}};
}

}  // namespace pmu::test
