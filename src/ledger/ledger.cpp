#include "ledger/ledger.h"

#include <algorithm>

namespace pmu {

Ledger::Ledger(Layout layout, Coverage coverage, Duration linger, std::size_t max_lingering)
    : layout_(std::move(layout)),
      coverage_(coverage),
      linger_(linger),
      max_lingering_(max_lingering) {}

template <typename Visit>
void Ledger::for_each_total(const Source& source, std::size_t column, Visit visit) {
  // Ancestors get each count as it comes. One that was summed from its living children would fall.
  for (const Source* level = &source; level != nullptr; level = level->parent.get()) {
    if (level->account) visit(level->account->totals[column]);
  }
}

void Ledger::track(std::uint64_t cgroup, std::uint64_t parent) {
  auto source =
      std::make_shared<Source>(Source{.scalers = std::vector<Scaler>(layout_.slot_count())});
  if (const auto above = sources_.find(parent);
      above != sources_.end() && coverage_ == Coverage::kOwnTasks) {
    source->parent = above->second;
  }
  sources_[cgroup] = std::move(source);
}

void Ledger::open(std::uint64_t cgroup, const std::string& path) {
  auto found = accounts_.find(path);
  if (found == accounts_.end()) {
    const auto owned = std::make_shared<const std::string>(path);
    Account fresh{.path = owned, .totals = std::vector<Total>(layout_.columns()->size())};
    found = accounts_.emplace(*owned, std::make_shared<Account>(std::move(fresh))).first;
  } else if (found->second->sources == 0) {
    lingering_.erase(found->second->place_in_line);
  }
  ++found->second->sources;
  found->second->first_exposed.reset();
  sources_.at(cgroup)->account = found->second;
}

void Ledger::add(std::uint64_t cgroup, std::size_t group, std::span<const Interval> cpus,
                 Instant now) {
  const auto source = sources_.find(cgroup);
  if (source == sources_.end() || cpus.empty()) return;
  if (layout_.per_cpu()) {
    for (const Interval& interval : cpus) book(*source->second, group, {&interval, 1}, now);
  } else {
    book(*source->second, group, cpus, now);
  }
}

void Ledger::close(std::uint64_t cgroup, Instant now) {
  Source& source = *sources_.at(cgroup);
  source.closed = true;
  if (!source.account || --source.account->sources > 0) return;
  source.account->closed = now;
  source.account->place_in_line = lingering_.insert(lingering_.end(), source.account.get());
  if (lingering_.size() > max_lingering_) erase(*lingering_.front());
}

void Ledger::forget(std::uint64_t cgroup) {
  const auto found = sources_.find(cgroup);
  // A renamed cgroup is tracked anew under the same id.
  if (found == sources_.end() || !found->second->closed) return;
  // Many short jobs may end before their group's turn on the PMU. Their parents must not lack them.
  const Source& source = *found->second;
  for (std::size_t slot = 0; slot < source.scalers.size(); ++slot) {
    const std::uint64_t time = source.scalers[slot].unpriced_time();
    if (const auto column = layout_.column_of(slot); column && time > 0) {
      for_each_total(source, *column, [time](Total& total) { total.add_unmeasured(time); });
    }
  }
  sources_.erase(found);
}

std::size_t Ledger::expire(Instant now) {
  const std::size_t before = lingering_.size();
  for (auto next = lingering_.begin(); next != lingering_.end();) {
    Account& account = **next++;
    if (account.first_exposed &&
        now - std::max(account.closed, *account.first_exposed) >= linger_) {
      erase(account);
    }
  }
  return before - lingering_.size();
}

CgroupTable Ledger::expose(Instant now) {
  CgroupTable table{.columns = layout_.columns()};
  table.paths.reserve(accounts_.size());
  table.cells.reserve(accounts_.size() * table.columns->size());
  for (auto& [path, account] : accounts_) {
    if (!account->first_exposed) account->first_exposed = now;
    table.paths.push_back(account->path);
    for (const Total& total : account->totals) table.cells.push_back(total.measurement());
  }
  return table;
}

void Ledger::book(Source& source, std::size_t group, std::span<const Interval> cpus, Instant now) {
  const std::size_t first = layout_.first_slot(group, cpus.front().cpu);
  for (std::size_t member = 0; member < cpus.front().counts.size(); ++member) {
    if (const auto column = layout_.column_of(first + member)) {
      const Estimate estimate = source.scalers[first + member].scale(cpus, member);
      for_each_total(source, *column, [&](Total& total) { total.add(estimate, now); });
    }
  }
}

void Ledger::erase(Account& account) {
  lingering_.erase(account.place_in_line);
  accounts_.erase(accounts_.find(*account.path));
}

}  // namespace pmu
