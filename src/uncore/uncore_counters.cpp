#include "uncore/uncore_counters.h"

#include <algorithm>

namespace pmu {

UncoreCounters::UncoreCounters(Plan& plan, const Topology& topology, const HostFacts& host) {
  for (const PlannedGroup& group : plan.groups) start(plan, group, topology, host);
}

void UncoreCounters::start(Plan& plan, const PlannedGroup& group, const Topology& topology,
                           const HostFacts& host) {
  const std::size_t size = group.members.size();
  std::vector<Socket> started;
  for (const int cpu : group.cpus) {
    Die die{.scalers = std::vector<Scaler>(size)};
    auto refusal = die.counters.open(group.members, {.cpu = cpu});
    if (!refusal) refusal = die.counters.start();
    if (refusal) {
      for (const GroupMember& member : group.members) {
        if (!member.reported) continue;
        PlannedEvent& event = plan.events[member.event];
        event.problem = explain_refusal(event.label, member.spec, cpu, refusal->error_number, host);
      }
      return;
    }
    auto socket = std::ranges::find(started, topology.socket_of(cpu), &Socket::number);
    if (socket == started.end()) {
      socket = started.insert(socket, {.pmu = group.pmu,
                                       .number = topology.socket_of(cpu),
                                       .labels = plan.labels_of(group),
                                       .totals = std::vector<Total>(size)});
    }
    socket->dies.push_back(std::move(die));
  }
  std::ranges::move(started, std::back_inserter(sockets_));
}

std::vector<UncoreSeries> UncoreCounters::read(Instant now) {
  std::vector<UncoreSeries> series;
  std::vector<std::uint64_t> counts;
  for (Socket& socket : sockets_) {
    counts.resize(socket.totals.size());
    bool whole = true;
    for (Die& die : socket.dies) {
      const auto interval = die.counters.read(counts);
      whole = whole && interval;
      for (std::size_t i = 0; interval && i < counts.size(); ++i) {
        socket.totals[i].add(die.scalers[i].scale({&*interval, 1}, i), now);
      }
    }
    for (std::size_t i = 0; whole && i < counts.size(); ++i) {
      if (socket.labels[i].empty()) continue;
      series.push_back({.event = socket.labels[i],
                        .pmu = socket.pmu,
                        .socket = socket.number,
                        .measurement = socket.totals[i].measurement()});
    }
  }
  return series;
}

}  // namespace pmu
