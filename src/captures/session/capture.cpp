#include "captures/session/capture.h"

#include <fmt/ranges.h>
#include <sys/random.h>

#include <cerrno>
#include <future>

#include "base/os/process.h"
#include "base/os/thread.h"
#include "base/text.h"
#include "captures/file/host.h"
#include "captures/session/documents.h"

namespace pmu {

Result<std::string> new_capture_id() {
  std::array<unsigned char, 16> bytes{};
  if (::getrandom(bytes.data(), bytes.size(), 0) != std::ssize(bytes)) {
    return errno_error("cannot draw an id for the capture", errno, "allow the getrandom call");
  }
  return fmt::format("{:02x}", fmt::join(bytes, ""));
}

Capture::Capture(std::string id, CaptureEnvironment environment, FileTarget file, Wakeup wakeup)
    : id_(std::move(id)),
      environment_(std::move(environment)),
      file_(std::move(file)),
      wakeup_(std::move(wakeup)),
      status_{.id = id_} {}

Result<std::unique_ptr<Capture>> Capture::create(std::string id, CaptureRequest request,
                                                 CaptureEnvironment environment, FileTarget file) {
  auto wakeup = Wakeup::create();
  PMU_TRY(wakeup);
  std::unique_ptr<Capture> capture{
      new Capture{std::move(id), std::move(environment), std::move(file), *std::move(wakeup)}};
  PMU_TRY(capture->admit(request));
  PMU_TRY(capture->environment_.memory->reserve(capture->id_, request.buffer_bytes()));
  auto sampler = Sampler::open(request, capture->environment_);
  PMU_TRY(sampler);
  capture->adopt(std::move(request), *std::move(sampler));
  capture->announcer_.state(capture->status_);
  auto idler = start_thread([self = capture.get()] { self->idle(); });
  PMU_TRY(idler);
  capture->thread_ = *std::move(idler);
  return capture;
}

Result<> Capture::start(std::string_view changes) {
  const std::lock_guard control{control_};
  if (const CaptureState now = state(); now != CaptureState::kCreated) {
    return wrong_state("start", fmt::format("it is {}", name_of(now)), "create another");
  }
  const bool changed = !trim(changes).empty() && trim(changes) != "{}";
  auto request = changed ? change_capture_request(request_, changes) : request_;
  PMU_TRY(request);
  PMU_TRY(admit(*request));
  MemoryBudget& memory = *environment_.memory;
  PMU_TRY(memory.reserve(id_, std::max(request->buffer_bytes(), request_.buffer_bytes())));
  Result<> begun = begin(*std::move(request), changed);
  // It is no more than is reserved, whichever request now holds.
  (void)memory.reserve(id_, request_.buffer_bytes());
  return begun;
}

Result<> Capture::begin(CaptureRequest request, bool changed) {
  auto sampler = changed ? Sampler::open(request, environment_) : std::unique_ptr<Sampler>{};
  PMU_TRY(sampler);
  // The thread comes before the file, so that a failure leaves nothing behind.
  std::promise<bool> go;
  auto runner = start_thread([this, going = go.get_future()]() mutable {
    if (going.get()) run();
  });
  PMU_TRY(runner);
  const std::int64_t start_ns = unix_time_ns();
  const Instant opened = Clock::now();
  auto output = open_output(request, changed ? **sampler : *sampler_, start_ns);
  if (!output) {
    go.set_value(false);
    return output.error();
  }

  halt_thread();
  if (changed) adopt(std::move(request), *std::move(sampler));
  output_ = *std::move(output);
  if (request_.mode == CaptureMode::kFile) data_.end();
  const Instant origin = Clock::now();
  end_at_ = request_.duration ? origin + *request_.duration : Instant::max();
  first_batch_ = sampler_->start(origin, start_ns + Duration{origin - opened}.count());
  {
    const std::lock_guard lock{mutex_};
    status_.state = CaptureState::kRunning;
    status_.start_ns = start_ns;
    status_.parts = output_->parts();
    timed_ = request_.duration.has_value();
    announcer_.state(status_);
  }
  thread_ = *std::move(runner);
  go.set_value(true);
  return {};
}

Result<> Capture::stop(const std::string& reason) {
  const std::lock_guard control{control_};
  if (state() == CaptureState::kCreated) {
    return wrong_state("stop", "it has not been started", "start it, or destroy it");
  }
  halt_reason_ = reason;
  halt_thread();
  return {};
}

void Capture::close(const std::string& reason) {
  const std::lock_guard control{control_};
  halt_reason_ = reason;
  halt_thread();
  if (state() == CaptureState::kCreated) finish({reason});
  data_.discard();
  environment_.memory->release(id_);
  release_free_memory();
}

bool Capture::wait_until(Instant deadline) const {
  std::unique_lock lock{mutex_};
  return ended_.wait_until(lock, deadline, [this] { return status_.ended(); });
}

CaptureStatus Capture::status() const {
  const std::lock_guard lock{mutex_};
  return status_;
}

CaptureState Capture::state() const {
  const std::lock_guard lock{mutex_};
  return status_.state;
}

void Capture::set_keepalive(Duration keepalive) {
  const std::lock_guard lock{mutex_};
  status_.keepalive = keepalive;
}

Instant Capture::lapses_at(Instant last_use) const {
  const std::lock_guard lock{mutex_};
  if (timed_ && !ended_at_) return Instant::max();
  return (timed_ ? std::max(last_use, *ended_at_) : last_use) + *status_.keepalive;
}

std::optional<Instant> Capture::files_finished_at() const {
  const std::lock_guard lock{mutex_};
  return status_.parts.empty() ? std::nullopt : ended_at_;
}

void Capture::adopt(CaptureRequest request, std::unique_ptr<Sampler> sampler) {
  sampler_ = std::move(sampler);
  const std::lock_guard lock{mutex_};
  // A timeout that a keep-alive call has set outlasts changes to the other settings.
  if (!status_.keepalive || request.keepalive != request_.keepalive) {
    status_.keepalive = request.keepalive;
  }
  request_ = std::move(request);
  status_.mode = request_.mode;
  status_.settings = document_as_json(request_.document);
  status_.events = sampler_->events();
  status_.metrics = sampler_->metrics();
  status_.waits = sampler_->waits();
  status_.warnings = sampler_->warnings();
}

Result<> Capture::admit(const CaptureRequest& request) const {
  return request.mode == CaptureMode::kFile && file_.admit ? file_.admit() : Result<>{};
}

Result<std::unique_ptr<SampleOutput>> Capture::open_output(const CaptureRequest& request,
                                                           const Sampler& sampler,
                                                           std::int64_t start_ns) {
  if (request.mode == CaptureMode::kStream) return make_stream_output(request, data_);
  std::vector<CaptureMetric> metrics;
  for (const HostMetric& metric : sampler.metrics()) {
    if (!metric.problem && metric.scope == Scope::kCore)
      metrics.push_back({metric.name, metric.unit, to_text(metric.formula)});
  }
  return make_file_output(file_,
                          {.capture = id_,
                           .start_ns = start_ns,
                           .host = describe_host(environment_.host.paths),
                           .config = document_as_json(request.document),
                           .metrics = std::move(metrics)},
                          request.split);
}

void Capture::halt_thread() {
  if (!thread_.joinable()) return;
  halting_ = true;
  wakeup_.notify();
  thread_.join();
  wakeup_.clear();
  halting_ = false;
}

}  // namespace pmu
