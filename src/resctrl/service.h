#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/os/poll.h"
#include "resctrl/session.h"

namespace pmu::resctrl {

/// The thread that runs a `Session`, from when resctrl is mounted. Safe from any thread.
class Service {
 public:
  /// The directory and the log must outlive it.
  static Result<std::unique_ptr<Service>> start(Settings settings, HostPaths paths,
                                                CgroupDirectory& directory,
                                                SelectedCgroups::Settings selection,
                                                const Log& log);
  ~Service();

  /// Returns once the selection holds.
  void reconfigure(SelectedCgroups::Settings selection);
  Result<Report> read();

 private:
  Service(Settings settings, HostPaths paths, CgroupDirectory& directory,
          SelectedCgroups::Settings selection, const Log& log, Wakeup wakeup);

  void run();
  void step();
  Result<std::unique_ptr<Session>> open();

  const Settings settings_;
  const HostPaths paths_;
  CgroupDirectory& directory_;
  const Log& log_;
  const Wakeup wakeup_;
  std::mutex mutex_;
  std::condition_variable caught_up_;
  SelectedCgroups::Settings selection_;
  bool has_new_selection_ = true;
  bool stopping_ = false;
  Result<std::unique_ptr<Session>> session_ = Error{};
  std::jthread thread_;
};

}  // namespace pmu::resctrl
