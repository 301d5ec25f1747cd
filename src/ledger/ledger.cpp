#include "ledger/ledger.h"

#include <algorithm>

namespace pmu {

Ledger::Ledger(Layout layout, Duration linger, std::size_t max_lingering)
    : layout_(std::move(layout)), linger_(linger), max_lingering_(max_lingering) {}

void Ledger::open(std::uint64_t cgroup, const std::string& path) {
  auto found = accounts_.find(path);
  if (found == accounts_.end()) {
    const auto owned = std::make_shared<const std::string>(path);
    Account fresh{.path = owned, .totals = std::vector<Total>(layout_.columns()->size())};
    found = accounts_.emplace(*owned, std::move(fresh)).first;
  } else if (found->second.sources == 0) {
    lingering_.erase(found->second.place_in_line);
  }
  Account& account = found->second;
  ++account.sources;
  account.first_exposed.reset();
  sources_.emplace(cgroup, Source{&account, std::vector<Scaler>(layout_.slot_count())});
}

void Ledger::add(std::uint64_t cgroup, std::size_t group, std::span<const Interval> cpus,
                 Instant now) {
  const auto source = sources_.find(cgroup);
  if (source == sources_.end() || cpus.empty()) return;
  if (layout_.per_cpu()) {
    for (const Interval& interval : cpus) book(source->second, group, {&interval, 1}, now);
  } else {
    book(source->second, group, cpus, now);
  }
}

void Ledger::close(std::uint64_t cgroup, Instant now) {
  const auto source = sources_.extract(cgroup);
  if (!source) return;
  Account& account = *source.mapped().account;
  if (--account.sources > 0) return;
  account.closed = now;
  account.place_in_line = lingering_.insert(lingering_.end(), &account);
  if (lingering_.size() > max_lingering_) erase(*lingering_.front());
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
    if (!account.first_exposed) account.first_exposed = now;
    table.paths.push_back(account.path);
    for (const Total& total : account.totals) table.cells.push_back(total.measurement());
  }
  return table;
}

void Ledger::book(Source& source, std::size_t group, std::span<const Interval> cpus, Instant now) {
  const std::size_t first = layout_.first_slot(group, cpus.front().cpu);
  for (std::size_t member = 0; member < cpus.front().counts.size(); ++member) {
    if (const auto column = layout_.column_of(first + member)) {
      source.account->totals[*column].add(source.scalers[first + member].scale(cpus, member), now);
    }
  }
}

void Ledger::erase(Account& account) {
  lingering_.erase(account.place_in_line);
  accounts_.erase(accounts_.find(*account.path));
}

}  // namespace pmu
