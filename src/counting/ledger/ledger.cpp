#include "counting/ledger/ledger.h"

#include <algorithm>

namespace pmu {
namespace {

bool is_in_subtree(std::string_view path, std::string_view subtree) {
  return path.starts_with(subtree) &&
         (path.size() == subtree.size() || path[subtree.size()] == '/');
}

/// The deepest subtree with more than half of the paths. Empty for the root.
std::string subtree_with_most(std::vector<std::string_view> paths) {
  // Whatever most paths begin with, the middle one does.
  const auto middle = paths.begin() + std::ssize(paths) / 2;
  std::ranges::nth_element(paths, middle);
  std::string_view subtree = *middle;
  const auto is_inside = [&](std::string_view path) { return is_in_subtree(path, subtree); };
  while (2 * std::ranges::count_if(paths, is_inside) <= std::ssize(paths)) {
    const std::size_t last = subtree.rfind('/');
    if (last == std::string_view::npos) break;
    subtree = subtree.substr(0, last);
  }
  return std::string{subtree};
}

}  // namespace

Ledger::Ledger(Layout layout, Coverage coverage, Duration linger, std::size_t max_lingering)
    : layout_(std::move(layout)),
      coverage_(coverage),
      linger_(linger),
      max_lingering_(max_lingering) {}

template <typename Visit>
void Ledger::for_each_account(const Source& source, Visit visit) {
  // Ancestors get each count as it comes. One that was summed from its living children would fall.
  for (const Source* level = &source; level != nullptr; level = level->parent.get()) {
    if (level->account) visit(*level->account);
  }
}

void Ledger::track(std::uint64_t cgroup, std::uint64_t parent) {
  auto source = std::make_shared<Source>();
  if (const auto above = sources_.find(parent);
      above != sources_.end() && coverage_ == Coverage::kOwnTasks) {
    source->parent = above->second;
  }
  sources_[cgroup] = std::move(source);
}

void Ledger::open(std::uint64_t cgroup, const std::string& path, bool is_machine) {
  const auto found = accounts_.find(path);
  const bool is_new = found == accounts_.end();
  const std::shared_ptr<Account>& account = is_new ? add_account(path) : found->second;
  if (!is_new && account->sources == 0) lingering_.erase(account->place_in_line);
  ++account->sources;
  account->is_machine = is_machine;
  account->first_exposed.reset();
  sources_.at(cgroup)->account = account;
}

void Ledger::add(std::uint64_t cgroup, std::size_t group, std::span<const Interval> cpus,
                 Instant now) {
  const auto source = sources_.find(cgroup);
  if (source == sources_.end() || cpus.empty()) return;
  std::vector<Interval> summed;
  std::vector<std::uint64_t> sums;
  if (layout_.has_sums(group)) {
    const std::size_t size = cpus.front().counts.size();
    summed.assign(cpus.begin(), cpus.end());
    sums.resize(cpus.size() * size);
    for (std::size_t i = 0; i < cpus.size(); ++i) {
      layout_.sum_members(group, cpus[i].counts, std::span{sums}.subspan(i * size, size));
      summed[i].counts = std::span{sums}.subspan(i * size, size);
    }
    cpus = summed;
  }
  if (layout_.per_cpu()) {
    for (const Interval& interval : cpus) book(*source->second, group, {&interval, 1}, now);
  } else {
    book(*source->second, group, cpus, now);
  }
}

void Ledger::add_waits(std::uint64_t cgroup, const WaitTotals& waits) {
  const auto source = sources_.find(cgroup);
  if (source == sources_.end()) return;
  for_each_account(*source->second, [&](Account& account) {
    if (!account.waits) account.waits = std::make_unique<WaitTotals>();
    *account.waits += waits;
  });
}

void Ledger::add_wait_lengths(const std::string& path, std::span<const std::uint32_t> counts,
                              WideCount nanoseconds) {
  const auto account = accounts_.find(path);
  if (account == accounts_.end()) return;
  std::unique_ptr<WaitHistogram>& held = account->second->histogram;
  if (!held) held = std::make_unique<WaitHistogram>(WaitHistogram{.born = made_});
  WaitHistogram& histogram = *held;
  histogram.counts.resize(counts.size());
  for (std::size_t i = 0; i < counts.size(); ++i) histogram.counts[i] += counts[i];
  histogram.nanoseconds += nanoseconds;
}

const std::string* Ledger::series_of(std::uint64_t cgroup, bool or_ancestor) const {
  const auto source = sources_.find(cgroup);
  if (source == sources_.end()) return nullptr;
  const Source* level = source->second.get();
  if (level->account) return level->account->path.get();
  while (or_ancestor && (level = level->parent.get()) != nullptr) {
    if (level->account && !level->account->is_machine) return level->account->path.get();
  }
  return nullptr;
}

void Ledger::close(std::uint64_t cgroup, Instant now) {
  if (!tracks(cgroup)) return;
  Source& source = *sources_.at(cgroup);
  source.closed = true;
  if (source.account && --source.account->sources == 0) start_lingering(*source.account, now);
}

void Ledger::withdraw(std::uint64_t cgroup) {
  Source& source = *sources_.at(cgroup);
  const std::shared_ptr<Account> account = std::move(source.account);
  if (account && --account->sources == 0) accounts_.erase(*account->path);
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
      for_each_account(source,
                       [&](Account& account) { account.totals[*column].add_unmeasured(time); });
    }
  }
  sources_.erase(found);
}

void Ledger::inherit(const Ledger& predecessor,
                     const std::function<bool(const std::string&)>& wanted, Instant now) {
  std::vector<std::pair<std::size_t, std::size_t>> moves;
  for (std::size_t from = 0; from < predecessor.columns().size(); ++from) {
    const auto to = std::ranges::find(columns(), predecessor.columns()[from]);
    if (to != columns().end()) moves.emplace_back(from, to - columns().begin());
  }
  for (const auto& [from, to] : moves) columns_born_[to] = predecessor.columns_born_[from];
  const auto take_over = [&](const Account& old) {
    const auto found = accounts_.find(*old.path);
    const bool is_new = found == accounts_.end();
    if (is_new && !wanted(*old.path)) return;
    Account& account = is_new ? *add_account(*old.path) : *found->second;
    for (const auto& [from, to] : moves) account.totals[to] = old.totals[from];
    account.waits = old.waits ? std::make_unique<WaitTotals>(*old.waits) : nullptr;
    if (old.histogram) account.histogram = std::make_unique<WaitHistogram>(*old.histogram);
    account.born = old.born;
    account.first_shown = old.first_shown;
    account.first_exposed = old.first_exposed;
    if (is_new) start_lingering(account, old.sources == 0 ? old.closed : now);
  };
  for (const Account* old : predecessor.lingering_) take_over(*old);
  for (const auto& [path, old] : predecessor.accounts_) {
    if (old->sources > 0) take_over(*old);
  }
}

Instant Ledger::end_of(const Account& account) const {
  if (account.sources > 0 || !account.first_exposed) return Instant::max();
  const Instant since = std::max(account.closed, *account.first_exposed);
  return since + std::min(linger_, Instant::max() - since);
}

std::size_t Ledger::expire(Instant now) {
  const std::size_t before = lingering_.size();
  for (auto next = lingering_.begin(); next != lingering_.end();) {
    Account& account = **next++;
    if (now >= end_of(account)) erase(account);
  }
  return before - lingering_.size();
}

CgroupTable Ledger::expose(Instant now, const std::function<Exposure(const std::string&)>& decide,
                           bool with_waits) {
  CgroupTable table{.columns = layout_.shown(), .columns_born = columns_born_};
  table.lives.reserve(accounts_.size());
  table.paths.reserve(accounts_.size());
  table.cells.reserve(accounts_.size() * table.columns->size());
  if (with_waits) table.waits.reserve(accounts_.size());
  for (auto& [path, account] : accounts_) {
    const Exposure exposure = decide ? decide(*account->path) : Exposure::kShow;
    // One that was removed while the counters were being read has its last counts in the next read.
    const bool is_whole = account->sources > 0 || account->closed <= now;
    if (exposure != Exposure::kHold && is_whole && !account->first_exposed) {
      account->first_exposed = now;
    }
    if (exposure != Exposure::kShow) continue;
    if (with_waits) table.waits.push_back(account->waits ? *account->waits : WaitTotals{});
    if (with_waits && account->histogram) {
      account->histogram->first_shown = std::min(account->histogram->first_shown, now);
      table.histograms.emplace_back(table.paths.size(), *account->histogram);
    }
    table.paths.push_back(account->path);
    account->first_shown = std::min(account->first_shown, now);
    table.lives.push_back(
        {.born = account->born, .first_shown = account->first_shown, .ends = end_of(*account)});
    for (Total& total : std::span{account->totals}.first(table.columns->size())) {
      table.cells.push_back(total.show(now));
    }
  }
  return table;
}

void Ledger::book(Source& source, std::size_t group, std::span<const Interval> cpus, Instant now) {
  source.scalers.resize(layout_.slot_count());
  const std::size_t first = layout_.first_slot(group, cpus.front().cpu);
  for (std::size_t member = 0; member < cpus.front().counts.size(); ++member) {
    if (const auto column = layout_.column_of(first + member)) {
      const Estimate estimate = source.scalers[first + member].scale(cpus, member);
      for_each_account(source, [&](Account& account) {
        account.totals[*column].add(account.is_machine ? estimate.in_machine_total() : estimate,
                                    now);
      });
    }
  }
}

const std::shared_ptr<Ledger::Account>& Ledger::add_account(const std::string& path) {
  const auto owned = std::make_shared<const std::string>(path);
  Account fresh{.path = owned, .totals = std::vector<Total>(columns().size())};
  return accounts_.emplace(*owned, std::make_shared<Account>(std::move(fresh))).first->second;
}

void Ledger::start_lingering(Account& account, Instant closed) {
  // Even with no time to linger, its last counts are exposed once.
  if (linger_ == Duration::zero()) account.first_exposed.reset();
  account.closed = closed;
  account.place_in_line = lingering_.insert(lingering_.end(), &account);
  if (lingering_.size() > max_lingering_) shed_lingering();
}

/// One tenant's churn must not push out another's finished job. Several go, to spread the search.
void Ledger::shed_lingering() {
  std::vector<std::string_view> paths;
  paths.reserve(lingering_.size());
  for (const Account* account : lingering_) paths.emplace_back(*account->path);
  const std::string subtree = subtree_with_most(std::move(paths));
  std::size_t to_shed = 1 + max_lingering_ / 64;
  for (auto next = lingering_.begin(); to_shed > 0 && next != lingering_.end();) {
    Account& account = **next++;
    if (!is_in_subtree(*account.path, subtree)) continue;
    erase(account);
    --to_shed;
  }
}

void Ledger::erase(Account& account) {
  lingering_.erase(account.place_in_line);
  accounts_.erase(accounts_.find(*account.path));
}

}  // namespace pmu
