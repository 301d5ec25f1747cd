#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "counting/settings/settings.h"
#include "exposition/collectors/collector.h"

namespace pmu {

struct ListedCollector {
  /// In its flags, in `collect[]` and in the label `collector`.
  std::string_view name;
  std::string_view help;
  bool on = true;
  std::shared_ptr<Collector> collector;
  /// The part of the snapshot that it shows. Null if it has another source.
  bool Scopes::* scope = nullptr;
};

/// The collectors, and which of them are on. Copies share the collectors themselves.
class CollectorList {
 public:
  explicit CollectorList(std::vector<ListedCollector> entries) : entries_(std::move(entries)) {}

  /// `--[no-]collector.NAME` and each collector's own flags, which will set this list.
  void declare(Flags& flags);

  [[nodiscard]] std::span<const ListedCollector> entries() const { return entries_; }
  [[nodiscard]] bool is_on(std::string_view name) const;
  /// What the monitor must read for those that are on.
  [[nodiscard]] Scopes scopes() const;

  void add_duties(Duties& duties) const;

  /// An error unless a collector has this name.
  [[nodiscard]] Result<> check_name(std::string_view name) const;
  /// With all others off. It switches none on.
  [[nodiscard]] CollectorList only(const std::vector<std::string_view>& names) const;

 private:
  std::vector<ListedCollector> entries_;
};

/// Every collector of the exporter, each on or off as it is by default.
CollectorList all_collectors();

}  // namespace pmu
