#pragma once

#include <string>

#include "support/temp_tree.h"

namespace pmu::test {

inline constexpr const char* kPassword = "open sesame";
/// Of that password, at bcrypt's lowest cost and at the usual one.
inline constexpr const char* kQuickHash =
    "$2y$04$abcdefghijklmnopqrstuu/LVz6MZlItEy42I2juLihZ66HnQx/cy";
inline constexpr const char* kUsualHash =
    "$2b$10$abcdefghijklmnopqrstuu4SuEsu2LsUrAYUpWQHLMMc4GV5pZTxK";
/// Of the password "other".
inline constexpr const char* kOtherHash =
    "$2a$04$abcdefghijklmnopqrstuu0HtfOlPbTiymk5tcV.3TsFPDd3SYZqu";

/// A CA of the test's own, made by the openssl program.
class Authority {
 public:
  struct Pair {
    std::string cert;
    std::string key;
  };

  Authority();

  /// The path of its certificate.
  [[nodiscard]] std::string cert() const { return files_.path("ca.crt"); }
  /// The paths of a new certificate and key. `extension` is a further one, in openssl's syntax.
  [[nodiscard]] Pair issue(const std::string& name,
                           const std::string& names = "DNS:localhost,IP:127.0.0.1,IP:::1",
                           const std::string& extension = "") const;

 private:
  TempTree files_;
};

}  // namespace pmu::test
