#pragma once

#include "resctrl/accounts.h"
#include "resctrl/arrivals.h"
#include "resctrl/assignment.h"
#include "resctrl/report.h"

namespace pmu::resctrl {

/// Monitors the selected workloads on a host that has resctrl, and removes its groups when it ends.
/// For one thread at a time.
class Session {
 public:
  Session(const Settings& settings, const Features& features, const HostPaths& paths,
          std::unique_ptr<SelectedCgroups> cgroups, const Log& log);

  Result<> reconfigure(SelectedCgroups::Settings settings);

  /// `poll` has work when one of these is readable or this deadline has passed.
  [[nodiscard]] std::array<int, 3> descriptors() const;
  [[nodiscard]] Instant deadline() const;
  void poll();

  Report read();

 private:
  void follow_cgroups();
  void book(const GroupReading& reading);
  void add_rows(Report& report, std::span<const GroupReading> readings, const Cells& machine);
  void add_row(Report& report, CgroupId id, Row row);

  Duration interval_;
  Features features_;
  std::unique_ptr<SelectedCgroups> cgroups_;
  Filesystem filesystem_;
  ValueReader reader_;
  OwnGroups own_;
  Assignment assignment_;
  Arrivals arrivals_;
  Meter meter_;
  Accounts accounts_;
  Instant next_sweep_;
  bool has_outdated_owners_ = false;
};

}  // namespace pmu::resctrl
