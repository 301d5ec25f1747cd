#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ledger/layout.h"
#include "scaling/scaler.h"
#include "scaling/total.h"

namespace pmu {

/// Every cgroup's series at one instant. It shares only what never changes with the ledger.
struct CgroupTable {
  std::shared_ptr<const std::vector<Column>> columns;
  std::vector<std::shared_ptr<const std::string>> paths;
  /// A row for each path.
  std::vector<Measurement> cells;

  [[nodiscard]] const Measurement& at(std::size_t row, std::size_t column) const {
    return cells[row * columns->size() + column];
  }
};

/// Keeps the totals. They belong to a path, not to a cgroup's id, so a path that is removed and
/// made again is one series that does not fall.
class Ledger {
 public:
  /// Past `max_lingering` removed paths, the one that was removed first goes early.
  Ledger(Layout layout, Duration linger, std::size_t max_lingering);

  void open(std::uint64_t cgroup, const std::string& path);
  void add(std::uint64_t cgroup, std::size_t group, std::span<const Interval> cpus, Instant now);
  /// The path stays for `linger` after this or after its first exposure, whichever is later.
  void close(std::uint64_t cgroup, Instant now);

  /// Forgets the paths whose time is up, and says how many.
  std::size_t expire(Instant now);
  /// The table for a scrape.
  CgroupTable expose(Instant now);

  [[nodiscard]] std::size_t counted() const { return sources_.size(); }
  [[nodiscard]] std::size_t lingering() const { return lingering_.size(); }

 private:
  struct Account {
    std::shared_ptr<const std::string> path;
    std::vector<Total> totals;
    std::size_t sources = 0;
    std::optional<Instant> first_exposed;
    // Only while `sources` is 0.
    Instant closed;
    std::list<Account*>::iterator place_in_line;
  };
  struct Source {
    Account* account;
    std::vector<Scaler> scalers;  // by slot
  };

  void book(Source& source, std::size_t group, std::span<const Interval> cpus, Instant now);
  void erase(Account& account);

  Layout layout_;
  Duration linger_;
  std::size_t max_lingering_;
  std::map<std::string_view, Account> accounts_;  // each key points at its account's path
  std::unordered_map<std::uint64_t, Source> sources_;
  std::list<Account*> lingering_;  // in the order of closing
};

}  // namespace pmu
