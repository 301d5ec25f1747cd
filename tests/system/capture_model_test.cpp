// Several clients make random calls on the same captures. Afterwards each answer is held to what
// docs/captures.md gives for a phase that the capture can have been in during the call.

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <filesystem>
#include <mutex>
#include <random>
#include <thread>

#include "system/captures.h"

namespace pmu::test {
namespace {

enum Phase { kCreated, kRunning, kStopped, kGone };
constexpr std::array<std::string_view, 3> kPhaseNames{"created", "running", "stopped"};
using ByPhase = std::array<int, 4>;

struct Action {
  std::string method;
  std::string path;
  std::string body;
  ByPhase in_mode_stream;
  /// Where it differs.
  std::optional<ByPhase> in_mode_file;
  /// The phase that it leaves behind when it succeeds.
  Phase leads_to = kCreated;
};

std::vector<Action> model_actions() {
  return {
      {"GET", "", "", {200, 200, 200, 404}},
      {"DELETE", "", "", {204, 204, 204, 404}, {}, kGone},
      {"POST", "/start", "", {200, 409, 409, 404}, {}, kRunning},
      {"POST", "/start", R"({"interval": "3ms"})", {200, 409, 409, 404}, {}, kRunning},
      {"POST", "/start", R"({"interval": "1ns"})", {400, 409, 409, 404}},
      {"POST", "/start", R"({"core": {"events": ["page-fault5"]}})", {400, 409, 409, 404}},
      {"POST", "/stop", "", {409, 200, 200, 404}, {}, kStopped},
      {"POST", "/keepalive", R"({"keepalive": "30m"})", {200, 200, 200, 404}},
      {"POST", "/keepalive", "{", {400, 400, 400, 404}},
      {"GET", "/data?follow=false", "", {200, 200, 200, 404}, ByPhase{409, 409, 409, 404}},
      {"GET", "/data", "", {200, 200, 200, 404}, ByPhase{409, 409, 409, 404}},
      {"GET", "/events", "", {200, 200, 200, 404}},
      {"GET", "/events?after=x", "", {400, 400, 400, 404}},
      {"GET", "/result", "", {409, 409, 409, 404}, ByPhase{409, 409, 200, 404}},
      {"PUT", "/stop", "", {405, 405, 405, 405}},
  };
}

/// `began` and `ended` are ticks of one counter.
struct Observed {
  const Action* action = nullptr;
  int began = 0;
  int ended = 0;
  Reply reply;

  [[nodiscard]] Phase reached() const { return reply.status < 300 ? action->leads_to : kCreated; }
};

struct ModelCapture {
  std::string path;
  bool is_file = false;
  /// With a duration it may stop at any time.
  bool is_timed = false;
  Observed creation;
  std::vector<Observed> calls;

  [[nodiscard]] std::vector<Phase> phases_during(const Observed& call) const {
    Phase least = kCreated;
    Phase most = kCreated;
    for (const Observed& other : calls) {
      if (&other == &call) continue;
      if (other.ended < call.began) least = std::max(least, other.reached());
      if (other.began < call.ended) most = std::max(most, other.reached());
    }
    if (is_timed && most == kRunning) most = kStopped;
    std::vector<Phase> phases;
    for (int phase = least; phase <= most; ++phase) phases.push_back(static_cast<Phase>(phase));
    return phases;
  }

  [[nodiscard]] bool explains(const Observed& call, Phase phase) const {
    const Action& action = *call.action;
    const ByPhase& answers =
        is_file && action.in_mode_file ? *action.in_mode_file : action.in_mode_stream;
    if (answers.at(phase) != call.reply.status) return false;
    if (call.reply.status != 200 || action.method != "GET" || !action.path.empty()) return true;
    return nlohmann::json::parse(call.reply.body).at("state") == kPhaseNames.at(phase);
  }
};

class ModelRun {
 public:
  ModelRun(const CaptureServer& server, const TestCgroup& top) : server_(server), top_(top) {}

  void act_as_client(unsigned seed, int steps) {
    std::mt19937 random{seed};
    for (int step = 0; step < steps; ++step) {
      ModelCapture* capture = pick(random);
      if (capture == nullptr || random() % 12 == 0) {
        create(random() % 2 == 0, random() % 3 == 0);
      } else {
        Observed call = observe(capture->path, actions_[random() % actions_.size()]);
        const std::lock_guard lock{mutex_};
        if (call.reached() == kGone) std::erase(live_, capture);
        capture->calls.push_back(std::move(call));
      }
    }
  }

  /// Returns the pairs of action and phase that were seen for certain.
  [[nodiscard]] std::set<std::pair<const Action*, Phase>> verify() const {
    std::set<std::pair<const Action*, Phase>> certain;
    for (const ModelCapture& capture : captures_) {
      EXPECT_LE(std::ranges::count(capture.calls, kRunning, &Observed::reached), 1);
      EXPECT_LE(std::ranges::count(capture.calls, kGone, &Observed::reached), 1);
      for (const Observed& call : capture.calls) {
        const std::vector<Phase> phases = capture.phases_during(call);
        EXPECT_TRUE(
            std::ranges::any_of(phases, [&](Phase one) { return capture.explains(call, one); }))
            << call.action->method << " " << call.action->path << " " << call.action->body << " in "
            << testing::PrintToString(phases) << ": " << call.reply.status << call.reply.body;
        if (phases.size() == 1) certain.emplace(call.action, phases[0]);
      }
      EXPECT_LT(alive(capture.creation.began, capture.creation.ended), 8);
    }
    for (const Observed& refusal : refusals_) {
      EXPECT_EQ(refusal.reply.status, 429) << refusal.reply.body;
      EXPECT_GE(alive(refusal.ended, refusal.began, true), 8);
    }
    return certain;
  }

  void destroy_the_rest() const {
    for (const ModelCapture* capture : live_) {
      EXPECT_EQ(server_.call("DELETE", capture->path).status, 204);
    }
  }

 private:
  /// The captures that were certainly, or else possibly, made by one tick and not gone by another.
  [[nodiscard]] std::ptrdiff_t alive(int made_by, int gone_by, bool possibly = false) const {
    return std::ranges::count_if(captures_, [&](const ModelCapture& capture) {
      const auto end = std::ranges::find(capture.calls, kGone, &Observed::reached);
      return (possibly ? capture.creation.began : capture.creation.ended) < made_by &&
             (end == capture.calls.end() || (possibly ? end->ended : end->began) > gone_by);
    });
  }

  /// Mostly a young one, so that clients meet; now and then one that may be long gone.
  ModelCapture* pick(std::mt19937& random) {
    const std::lock_guard lock{mutex_};
    if (live_.empty()) return nullptr;
    if (random() % 8 == 0) return &captures_[random() % captures_.size()];
    return random() % 2 == 0 ? live_.back() : live_[random() % live_.size()];
  }

  Observed observe(const std::string& capture, const Action& action) {
    Observed call{.action = &action, .began = ++clock_};
    // A stream that would go on is abandoned.
    call.reply = action.path == "/data" || action.path == "/events"
                     ? Reply{.status = server_.open(capture + action.path).status()}
                     : server_.call(action.method, capture + action.path, action.body);
    call.ended = ++clock_;
    return call;
  }

  void create(bool is_file, bool is_timed) {
    const std::string members =
        fmt::format(R"("interval": "5ms", "keepalive": "1h", "mode": "{}"{})",
                    is_file ? "file" : "stream", is_timed ? R"(, "duration": "20ms")" : "");
    Observed creation = observe("", {"POST", "", capturing(top_, members)});
    creation.action = nullptr;
    const std::lock_guard lock{mutex_};
    if (creation.reply.status != 201) return refusals_.push_back(creation);
    const std::string id = nlohmann::json::parse(creation.reply.body).at("id");
    live_.push_back(&captures_.emplace_back(ModelCapture{"/" + id, is_file, is_timed, creation}));
  }

  const CaptureServer& server_;
  const TestCgroup& top_;
  const std::vector<Action> actions_ = model_actions();
  std::atomic<int> clock_ = 0;
  std::mutex mutex_;
  std::deque<ModelCapture> captures_;
  std::vector<ModelCapture*> live_;
  std::vector<Observed> refusals_;
};

using CaptureModel = Privileged;

TEST_F(CaptureModel, GivesEveryCallItsDocumentedAnswerAndLeavesNothingBehind) {
  CaptureServer server;
  const std::size_t descriptors = server.descriptors();
  const std::string first = server.create(capturing(top(), R"("keepalive": "1h")"));
  EXPECT_TRUE(eventually([&] { return server.capture_threads() == 1; }));
  EXPECT_EQ(server.call("DELETE", first).status, 204);
  ModelRun model{server, top()};
  {
    std::vector<std::jthread> clients;
    for (const unsigned seed : {1, 2, 3, 4}) {
      clients.emplace_back([&model, seed] { model.act_as_client(seed, 400); });
    }
  }
  // Of 60. Which ones depends on how the clients interleave.
  EXPECT_GE(model.verify().size(), 50);
  model.destroy_the_rest();
  EXPECT_TRUE(eventually([&] { return server.descriptors() == descriptors; }));
  EXPECT_TRUE(eventually([&] { return server.capture_threads() == 0; }));
  EXPECT_TRUE(std::filesystem::is_empty(server.directory()));
  EXPECT_THAT(server.get("").at("captures"), testing::IsEmpty());
}

}  // namespace
}  // namespace pmu::test
