#include "monitor/monitor.h"

#include "monitor/counters.h"

namespace pmu {

Result<std::unique_ptr<Monitor>> Monitor::create() {
  auto doorbell = Doorbell::create();
  PMU_TRY(doorbell);
  return std::unique_ptr<Monitor>{new Monitor{*std::move(doorbell)}};
}

Monitor::~Monitor() {
  stopping_ = true;
  doorbell_.ring();
  if (thread_.joinable()) thread_.join();
}

void Monitor::start(CountingSettings counting, HostSettings host, const Log& log) {
  thread_ = std::thread{&Monitor::run, this, std::move(counting), std::move(host), std::cref(log)};
}

std::shared_ptr<const Snapshot> Monitor::snapshot(Scopes scopes) {
  std::unique_lock lock{mutex_};
  if (!request_) request_.emplace(Request{});
  request_->scopes.core |= scopes.core;
  request_->scopes.uncore |= scopes.uncore;
  const auto answer = request_->answer;
  lock.unlock();
  doorbell_.ring();
  return answer.get();
}

void Monitor::run(const CountingSettings& counting, const HostSettings& host, const Log& log) {
  Counters counters{counting, host, log};
  ready_ = true;
  while (!stopping_) {
    if (auto request = take_request()) {
      request->promise.set_value(std::make_shared<const Snapshot>(counters.read(request->scopes)));
    }
    wait_readable(std::array{doorbell_.descriptor(), counters.descriptor()}, counters.deadline());
    doorbell_.clear();
    counters.attend();
  }
}

std::optional<Monitor::Request> Monitor::take_request() {
  const std::lock_guard lock{mutex_};
  return std::exchange(request_, std::nullopt);
}

}  // namespace pmu
