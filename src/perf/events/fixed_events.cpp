#include "perf/events/fixed_events.h"

#include <linux/hw_breakpoint.h>
#include <linux/perf_event.h>

#include <algorithm>
#include <map>
#include <string>

#include "base/numbers.h"
#include "base/text.h"
#include "perf/events/generic_events.h"

namespace pmu {
namespace {

constexpr std::string_view kLibpfmAttributes = "u k h mg mh pinned excl period freq precise";

/// As in libpfm, giving one level or side leaves out those that are not given as 1.
std::optional<EventSpec> find_with_attributes(std::string_view name) {
  const auto known = words(kLibpfmAttributes);
  std::map<std::string, bool> given;
  for (std::size_t colon = name.rfind(':'); colon != std::string_view::npos;
       colon = name.rfind(':')) {
    const auto sides = split(name.substr(colon + 1), '=');
    const auto value =
        sides.size() == 2 ? parse_integer(sides[1]) : std::optional<std::uint64_t>{1};
    if (!value || sides.size() > 2 || std::ranges::count(known, sides[0]) == 0) break;
    given.emplace(sides[0], *value != 0);
    name = name.substr(0, colon);
  }
  const auto generic = find_generic_event(name);
  if (!generic) return std::nullopt;
  const bool levels = given.contains("u") || given.contains("k") || given.contains("h");
  const bool sides = given.contains("mg") || given.contains("mh");
  return EventSpec{.type = generic->type,
                   .config = {generic->config},
                   .exclude = {.user = levels && !given["u"],
                               .kernel = levels && !given["k"],
                               .hypervisor = levels && !given["h"],
                               .host = sides && !given["mh"],
                               .guest = sides && !given["mg"]},
                   .pinned = given["pinned"],
                   .exclusive = given["excl"]};
}

std::optional<EventSpec> find_breakpoint(std::string_view place, std::string_view accesses) {
  if (accesses.empty() || accesses.find_first_not_of("rwx") != std::string_view::npos)
    return std::nullopt;
  const auto counts = [&](char access, std::uint32_t bit) {
    return accesses.find(access) != std::string_view::npos ? bit : 0;
  };
  const std::uint32_t type =
      counts('r', HW_BREAKPOINT_R) | counts('w', HW_BREAKPOINT_W) | counts('x', HW_BREAKPOINT_X);
#ifdef __x86_64__
  constexpr std::uint64_t kInstructionLength = HW_BREAKPOINT_LEN_8;
#else
  constexpr std::uint64_t kInstructionLength = HW_BREAKPOINT_LEN_4;
#endif
  const auto parts = split(place, '/');
  const auto address = parse_integer(parts[0]);
  std::optional<std::uint64_t> length = HW_BREAKPOINT_LEN_4;
  if (type == HW_BREAKPOINT_X) length = kInstructionLength;
  if (parts.size() > 1) length = parse_integer(parts[1]);
  if (!address || !length) return std::nullopt;
  return EventSpec{
      .type = PERF_TYPE_BREAKPOINT, .config = {0, *address, *length}, .breakpoint_type = type};
}

}  // namespace

std::optional<EventSpec> find_fixed_event(std::string_view name) {
  const auto parts = split(name, ':');
  if (parts[0] == "mem" && (parts.size() == 2 || parts.size() == 3)) {
    return find_breakpoint(parts[1], parts.size() == 3 ? parts[2] : "rw");
  }
  const auto type = parse_integer(parts.front());
  const auto config = parse_integer(parts.back());
  if (parts.size() == 2 && type && *type <= UINT32_MAX && config) {
    return EventSpec{.type = static_cast<std::uint32_t>(*type), .config = {*config}};
  }
  return find_with_attributes(name);
}

}  // namespace pmu
