#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "support/capture_client.h"
#include "support/privileged.h"

namespace pmu::test {

/// A request for two software events of a cgroup and those below it, with these further members.
inline std::string capturing(const TestCgroup& top, const std::string& members) {
  return fmt::format(R"({{"core": {{"events": [["task-clock", "page-faults"]]}},
                         "cgroups": {{"include": "{}(/.*)?"}}, {}}})",
                     top.id(), members);
}

MATCHER_P2(IsRefusal, status, text, "") {
  *result_listener << arg.status << " " << arg.body;
  return arg.status == status && arg.body.find(text) != std::string::npos;
}

inline void wait_for_samples(const CaptureServer& server, const std::string& capture, int count) {
  ASSERT_TRUE(eventually([&] { return server.get(capture).at("samples") >= count; }));
}

}  // namespace pmu::test
