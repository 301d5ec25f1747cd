#include "support/credentials.h"

#include <stdexcept>

#include "support/process.h"

namespace pmu::test {
namespace {

void make_certificate(const std::string& name, const Authority::Pair& pair, const Arguments& more) {
  const Outcome made = run(Arguments{"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                                     "ec_paramgen_curve:P-256", "-noenc", "-days", "2", "-subj",
                                     "/CN=" + name, "-out", pair.cert, "-keyout", pair.key} +
                           more);
  if (made.status != 0) throw std::runtime_error{"openssl failed: " + made.err};
}

}  // namespace

Authority::Authority() {
  make_certificate("test CA", {cert(), files_.path("ca.key")}, {});
}

Authority::Pair Authority::issue(const std::string& name, const std::string& names,
                                 const std::string& extension) const {
  Pair pair{files_.path(name + ".crt"), files_.path(name + ".key")};
  make_certificate(
      name, pair,
      {"-CA", cert(), "-CAkey", files_.path("ca.key"), "-addext", "subjectAltName=" + names,
       "-addext", extension.empty() ? "basicConstraints=CA:FALSE" : extension});
  return pair;
}

}  // namespace pmu::test
