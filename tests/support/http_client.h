#pragma once

#include <string>

#include "os/fd.h"

namespace pmu::test {

struct Reply {
  /// 0 if nothing answered.
  int status = 0;
  std::string head;
  std::string body;
};

/// A connection to a port on loopback; empty if nothing listens.
Fd connect_to(int port);

/// One HTTP/1.0 request to a port on loopback. Each of `headers` ends with CRLF.
Reply http_get(int port, const std::string& target, const std::string& headers = "");

}  // namespace pmu::test
