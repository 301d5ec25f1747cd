#include "resctrl/service.h"

#include <algorithm>

#include "base/os/thread.h"

namespace pmu::resctrl {

Service::Service(Settings settings, HostPaths paths, CgroupDirectory& directory,
                 SelectedCgroups::Settings selection, const Log& log, Wakeup wakeup)
    : settings_(std::move(settings)),
      paths_(std::move(paths)),
      directory_(directory),
      log_(log),
      wakeup_(std::move(wakeup)),
      selection_(std::move(selection)) {}

Result<std::unique_ptr<Service>> Service::start(Settings settings, HostPaths paths,
                                                CgroupDirectory& directory,
                                                SelectedCgroups::Settings selection,
                                                const Log& log) {
  auto wakeup = Wakeup::create();
  PMU_TRY(wakeup);
  std::unique_ptr<Service> service{new Service{std::move(settings), std::move(paths), directory,
                                               std::move(selection), log, *std::move(wakeup)}};
  auto thread = start_thread([started = service.get()] { started->run(); });
  PMU_TRY(thread);
  service->thread_ = *std::move(thread);
  return service;
}

Service::~Service() {
  const std::scoped_lock lock{mutex_};
  stopping_ = true;
  wakeup_.notify();
}

void Service::reconfigure(SelectedCgroups::Settings selection) {
  std::unique_lock lock{mutex_};
  selection_ = std::move(selection);
  has_new_selection_ = true;
  wakeup_.notify();
  caught_up_.wait(lock, [&] { return !has_new_selection_; });
}

Result<Report> Service::read() {
  std::unique_lock lock{mutex_};
  caught_up_.wait(lock, [&] { return !has_new_selection_; });
  PMU_TRY(session_);
  return (*session_)->read();
}

void Service::run() {
  using namespace std::chrono_literals;
  for (std::unique_lock lock{mutex_}; !stopping_; lock.lock()) {
    wakeup_.clear();
    const Instant start = Clock::now();
    step();
    const Instant now = Clock::now();
    const auto [news, kernel, arrivals] =
        session_ ? (*session_)->descriptors() : std::array{-1, -1, -1};
    const Instant deadline =
        session_ ? (*session_)->deadline() : now + std::min<Duration>(settings_.interval, 1h);
    lock.unlock();
    caught_up_.notify_all();
    // However fast cgroups come and go, following them takes about 2% of a CPU at most.
    const Instant rested = now + std::clamp<Duration>(50 * (now - start), 5ms, 1s);
    wait_readable(std::array{wakeup_.descriptor(), news, kernel, arrivals}, deadline);
    if (Clock::now() < rested) wait_readable(std::array{wakeup_.descriptor()}, rested);
  }
}

void Service::step() {
  const bool has_new_selection = std::exchange(has_new_selection_, false);
  if (!session_) {
    session_ = open();
  } else if (!has_new_selection) {
    (*session_)->poll();
  } else if (const auto taken = (*session_)->reconfigure(selection_); !taken) {
    log_.write(LogLevel::kError, taken.error(), {{"effect", "resctrl keeps the old selection"}});
  }
}

Result<std::unique_ptr<Session>> Service::open() {
  const auto features = read_features(settings_, paths_);
  PMU_TRY(features);
  auto cgroups = SelectedCgroups::open(directory_, paths_, selection_, log_);
  PMU_TRY(cgroups);
  return std::make_unique<Session>(settings_, *features, paths_, *std::move(cgroups), log_);
}

}  // namespace pmu::resctrl
