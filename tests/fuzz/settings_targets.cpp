#include "captures/session/request.h"
#include "counting/config/config.h"
#include "fuzz/targets.h"
#include "web/server/web_config.h"

namespace pmu::test {
namespace {

bool feed_config(std::string_view input) {
  const ReadFile any_file = [](const std::string& name) -> Result<std::string> { return name; };
  const bool for_the_web = accepted(parse_web_config(input, "web.yaml", any_file));
  return accepted(parse_config(input, "pmu.yaml")) || for_the_web;
}

bool feed_capture_request(std::string_view input) {
  const auto [body, changes] = halves(input);
  accepted(parse_keepalive(changes));
  const auto request = parse_capture_request(body);
  if (!accepted(request)) return false;
  for (const SourceSettings& source : request->sources) {
    require(source.interval >= std::chrono::milliseconds{1}, "an interval is 1 ms or more");
  }
  require(accepted(change_capture_request(*request, "{}")), "no change keeps a request valid");
  return accepted(change_capture_request(*request, changes));
}

}  // namespace

std::vector<FuzzTarget> settings_targets() {
  return {
      {"config",
       feed_config,
       {"profiles: [basic, cache]\ncore: {events: [[cycles, instructions]], per_cpu: true}\n"
        "cgroups:\n  select: [root, containers]\n  include: &a ['/a.*']\n  exclude: *a\n"
        "  linger: 1m30s\n  max: 10\nlabels:\n  style: cadvisor\n  wait: 5s\n  runtime: [app]\n"
        "  rules: ['/team-(?P<team>[a-z]+)']\noverhead: {budget: 0.5%}\n",
        R"({"core": {"events": ["mine"], "custom_events": [{"type": 4, "config": ["0x5300c0"],
            "name": "mine"}]}, "uncore": {"events": ["uncore_imc/cas_count_read"]}})",
        std::string{"\xff\xfe{\0}\0", 6},
        "basic_auth_users: {a: $2b$04$" + std::string(53, '.') +
            "}\nhttp_server_config: {headers: {X-Frame-Options: deny}}\n"}},
      {"capture-requests",
       feed_capture_request,
       {R"({"core": {"events": ["task-clock"], "interval": "5ms"}, "target": {"pod": "web-0"},
            "infiniband": {"ports": ["mlx5_0:1"]}, "duration": "5s", "keepalive": "30s",
            "buffer": {"size": "1MiB", "when_full": "stop"}})"
        "\f"
        R"({"duration": null, "interval": "1ms"})",
        R"({"mode": "file", "split": {"size": "2MiB", "keep": 3}, "cgroups": {"include": "/a"}})"
        "\f"
        R"({"keepalive": "10s"})"}}};
}

}  // namespace pmu::test
