#include "infiniband/values.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace pmu {

std::optional<std::uint64_t> parse_port_state(std::string_view text) {
  return parse_unsigned(trim(text.substr(0, text.find(':'))));
}

std::optional<double> parse_port_rate(std::string_view text) {
  constexpr double kMostGigabits = 1e6;
  const auto parts = words(text);
  const auto gigabits =
      parts.size() > 1 && parts[1] == "Gb/sec" ? parse_real(parts[0]) : std::nullopt;
  if (!gigabits || *gigabits < 0 || *gigabits > kMostGigabits) return std::nullopt;
  return *gigabits * 1e9 / 8;
}

std::string parse_guid(std::string_view text) {
  const auto groups = split(text, ':');
  const bool valid = groups.size() == 4 && std::ranges::all_of(groups, [](std::string_view group) {
                       return group.size() == 4 && parse_unsigned(group, 16);
                     });
  return std::string{valid && text != "0000:0000:0000:0000" ? text : ""};
}

std::string guid_in_gid(std::string_view gid) {
  constexpr std::string_view kPrefix = "fe80:0000:0000:0000:";
  // A RoCE port's GID may be an IPv4 address instead, which begins with zeros.
  if (gid.size() < kPrefix.size() || gid.starts_with("0000:")) return {};
  return parse_guid(gid.substr(kPrefix.size()));
}

std::optional<bool> is_saturated(const PortCounter& counter, std::uint64_t value) {
  if (counter.width <= Width::k32) {
    return value == (std::uint64_t{1} << static_cast<int>(counter.width)) - 1;
  }
  if (counter.width == Width::k32Or64 && value == UINT32_MAX) return true;
  return std::nullopt;
}

bool is_hw_counter(std::string_view file) {
  constexpr auto kLevels = std::to_array<std::string_view>({
      "lifespan",
      "db_fifo_register",  // bnxt_re
      "DRIVER_CtxtsOpen",  // hfi1
      "current_rate",      // mana
  });
  // The two prefixes are bnxt_re's.
  return std::ranges::find(kLevels, file) == kLevels.end() && !file.starts_with("active_") &&
         !file.starts_with("watermark_");
}

bool counts_errors(std::string_view file) {
  constexpr auto kSigns = std::to_array<std::string_view>(
      {// Lost
       "drop", "discard", "dscd", "downed", "linkdown", "noroutes", "truncated", "outrsts",
       // Late, repeated or out of order
       "timeout", "retrans", "retx", "resend", "retry", "retries", "dup", "nak", "rnr", "oos",
       "out_of_", "out of ", "outof", "outouf", "unresponsive", "impaired", "no_completion",
       // Wrong
       "err", "invalid", "malformed", "mismatch", "no_perm", "unsup", "unaligned",
       // Too much
       "exceed", "oflow", "overflow", "ovf", "ovr", "underrun", "full",
       // Each of mlx4's is an error, under an abbreviation.
       "q_num_"});
  const std::string name = to_lower(file);
  // rxe's ack_deferred is no error, and irdma's RTO is a timeout.
  if (name.ends_with("deferred")) return false;
  return name == "rto" || std::ranges::any_of(kSigns, [&](std::string_view sign) {
           return name.find(sign) != std::string::npos;
         });
}

}  // namespace pmu
