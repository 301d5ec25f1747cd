#include "perf/events/modifiers.h"

#include <fmt/core.h>
#include <linux/perf_event.h>

#include "base/os/cpu_identity.h"
#include "perf/events/cpu_families.h"
#include "perf/events/generic_events.h"

namespace pmu {
namespace {

bool has_any_of(std::string_view letters, std::string_view wanted) {
  return letters.find_first_of(wanted) != std::string_view::npos;
}

bool are_plain_modifiers(std::string_view letters) {
  return !letters.empty() && letters.find_first_not_of("uUkKhHG") == std::string_view::npos;
}

/// x86 has no such level, and on the Arm servers that have a family the kernel itself runs in it.
bool may_have_a_hypervisor_level(std::string_view cpuid) {
  return cpuid.empty() || (is_arm_cpuid(cpuid) && find_cpu_family(cpuid).name.empty());
}

}  // namespace

bool are_modifiers(std::string_view letters) {
  return !letters.empty() &&
         letters.find_first_not_of("uUkKhHGIDeWpPSbXR") == std::string_view::npos;
}

Result<> expect_modifiers(std::string_view letters) {
  if (are_modifiers(letters)) return {};
  return Error{.reason = Reason::kInvalidInput,
               .cause = fmt::format("\"{}\" is not a modifier", letters),
               .remedy = "use u (user), k (kernel), H (host), G (guests) or another of perf's"};
}

std::string take_modifiers(std::string_view& text) {
  std::string letters;
  for (std::size_t colon = text.rfind(':');
       colon != std::string_view::npos && are_plain_modifiers(text.substr(colon + 1));
       colon = text.rfind(':')) {
    letters.insert(0, text.substr(colon + 1));
    text = text.substr(0, colon);
  }
  return letters;
}

bool names_a_level(std::string_view letters) {
  return has_any_of(letters, "uUkKh");
}

Exclusions apply_modifiers(std::string_view letters, Exclusions exclude) {
  if (names_a_level(letters)) {
    exclude.user = !has_any_of(letters, "uU");
    exclude.kernel = !has_any_of(letters, "kK");
    exclude.hypervisor = !has_any_of(letters, "h");
  }
  if (has_any_of(letters, "HG")) {
    exclude.host = !has_any_of(letters, "H");
    exclude.guest = !has_any_of(letters, "G");
  }
  exclude.idle |= has_any_of(letters, "I");
  return exclude;
}

Result<> modify(EventSpec& spec, std::string_view letters, std::string_view cpuid) {
  if (has_any_of(letters, "R")) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = "R asks for its retire latency, which only sampling can measure",
                 .remedy = "drop the R to count the event itself"};
  }
  spec.exclude = apply_modifiers(letters, spec.exclude);
  spec.pinned |= has_any_of(letters, "D");
  spec.exclusive |= has_any_of(letters, "e");
  const bool counted_by_kernel =
      spec.type == PERF_TYPE_SOFTWARE || spec.type == PERF_TYPE_TRACEPOINT;
  if (counted_by_kernel && spec.exclude.host) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = "G means guests only, and the kernel would count the host's events too",
                 .remedy = "drop the G, which only hardware events can apply"};
  }
  if (spec.exclude.user && spec.exclude.kernel && !is_clock(spec) &&
      (counted_by_kernel || spec.exclude.hypervisor || !may_have_a_hypervisor_level(cpuid))) {
    return Error{.reason = Reason::kNotSupported,
                 .cause = "it leaves out user space and the kernel, so here it would always read 0",
                 .remedy = "add u or k; h means the hypervisor, and H the host without its guests"};
  }
  return {};
}

}  // namespace pmu
