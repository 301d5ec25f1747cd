#include "resctrl/session.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "resctrl/rows.h"

namespace pmu::resctrl {

Session::Session(const Settings& settings, const Features& features, const HostPaths& paths,
                 std::unique_ptr<SelectedCgroups> cgroups, const Log& log)
    : interval_(settings.interval),
      features_(features),
      cgroups_(std::move(cgroups)),
      filesystem_(settings.path),
      reader_(filesystem_, features, paths.sysfs),
      own_(filesystem_, features,
           [this](const GroupName& group) {
             if (const auto last = reader_.read(group)) book(*last);
           }),
      assignment_(filesystem_, own_, paths.procfs, log) {
  own_.survey();
  cgroups_->poll();
  follow_cgroups();
  const auto is_workload = [](const auto& owner) { return owner.second.is_workload; };
  // An id that has been given out may never come back, so the first choice should be right.
  if (std::cmp_greater(std::ranges::count_if(assignment_.owners(), is_workload), own_.room())) {
    assignment_.measure_activity();
    std::this_thread::sleep_for(std::chrono::milliseconds{250});
    assignment_.measure_activity();
  }
  poll();
}

Result<> Session::reconfigure(SelectedCgroups::Settings settings) {
  PMU_TRY(cgroups_->reconfigure(std::move(settings)));
  poll();
  return {};
}

std::array<int, 3> Session::descriptors() const {
  const auto [news, kernel] = cgroups_->descriptors();
  return {news, kernel, arrivals_.descriptor()};
}

Instant Session::deadline() const {
  return std::min({cgroups_->deadline(), assignment_.deadline(), next_sweep_});
}

void Session::poll() {
  if (cgroups_->poll() || has_outdated_owners_) follow_cgroups();
  const Instant now = Clock::now();
  if (now >= next_sweep_) {
    next_sweep_ = now + std::min(interval_, Instant::max() - now);
    assignment_.sweep();
  }
  if (const auto arrivals = arrivals_.take(); !arrivals.empty() || now >= assignment_.deadline()) {
    assignment_.place(arrivals);
  }
}

void Session::follow_cgroups() {
  has_outdated_owners_ = false;
  const int version = cgroups_->hierarchy().version;
  assignment_.set_owners(find_owners(*cgroups_), version);
  arrivals_.watch(assignment_.owners(), version);
  accounts_.keep_for(assignment_.owners(), cgroups_->settings().cgroups, Clock::now());
}

void Session::book(const GroupReading& reading) {
  accounts_.add(assignment_.owners(), assignment_.workload_of(reading.name),
                meter_.observe(reading));
}

Report Session::read() {
  reader_.look_for_domains();
  Report report{features_, reader_.domains()};
  std::vector<GroupReading> readings;
  for (const GroupName& group : filesystem_.groups()) {
    auto reading = reader_.read(group);
    if (!reading) continue;
    if (!group.monitor.empty()) book(*reading);
    for (const Value& value : reading->values) {
      if (!value.is_read() && value.status != Status::kNoFile) ++report.unread[value.status];
    }
    readings.push_back(*std::move(reading));
  }
  accounts_.keep_for(assignment_.owners(), cgroups_->settings().cgroups, Clock::now());
  add_rows(report, readings, meter_.measure_machine(readings));
  return report;
}

void Session::add_rows(Report& report, std::span<const GroupReading> readings,
                       const Cells& machine) {
  count_workloads(assignment_, report);
  for (const auto& [id, owner] : assignment_.owners()) {
    if (owner.path == "/") add_row(report, id, {.cells = machine});
  }
  const std::size_t width = cell_of(report.domains.size(), 0);
  for (auto& [id, row] : sum_workloads(assignment_, accounts_, readings, width)) {
    add_row(report, id, std::move(row));
  }
  for (const auto& [path, account] : accounts_.all()) {
    if (account.ended) report.rows.push_back({path, account.identity, account.totals});
  }
}

void Session::add_row(Report& report, CgroupId id, Row row) {
  const auto entry = cgroups_->entries().find(id);
  if (entry == cgroups_->entries().end() || !entry->second.is_selected) return;
  Namer::Verdict name = cgroups_->name(entry->second);
  const Owner& owner = assignment_.owners().at(id);
  // Time alone can show that a container is a sandbox.
  has_outdated_owners_ |= owner.is_workload && name.identity != owner.identity;
  if (name.waiting || name.identity->kind == CgroupKind::kHelper) return;
  row.path = owner.path;
  row.identity = std::move(name.identity);
  report.rows.push_back(std::move(row));
}

}  // namespace pmu::resctrl
