#include "resctrl/value_reader.h"

#include <algorithm>

#include "base/numbers.h"
#include "base/os/directory.h"

namespace pmu::resctrl {
namespace {

Value parse_value(const std::string& text) {
  if (const auto bytes = parse_unsigned(text)) return {Status::kRead, *bytes};
  if (text == "Unavailable") return {Status::kUnavailable};
  if (text == "Unassigned") return {Status::kUnassigned};
  return {text.empty() ? Status::kNoFile : Status::kError};
}

}  // namespace

ValueReader::ValueReader(const Filesystem& filesystem, const Features& features, std::string sysfs)
    : filesystem_(filesystem), features_(features), sysfs_(std::move(sysfs)) {
  look_for_domains();
}

void ValueReader::look_for_domains() {
  constexpr std::string_view kPrefix = "mon_L3_";
  for (const std::string& name : Directory{filesystem_.path() + "/mon_data"}.names()) {
    if (!name.starts_with(kPrefix) || std::ranges::count(domains_, name, &Domain::name) > 0)
      continue;
    const auto cache_id = parse_unsigned(name.substr(kPrefix.size()));
    domains_.push_back({name, cache_id ? socket_of_cache(sysfs_, *cache_id) : std::nullopt});
    for (std::size_t event = 0; event < kEventNames.size(); ++event) {
      std::string& file = files_.emplace_back();
      if (features_.has_event.at(event))
        file.append(name).append("/").append(kEventNames.at(event));
    }
  }
}

std::optional<GroupReading> ValueReader::read(const GroupName& group) const {
  const Directory data{filesystem_.directory_of(group) + "/mon_data"};
  if (!data) return std::nullopt;
  GroupReading reading{group, data.stamp().inode, std::vector<Value>(files_.size())};
  for (std::size_t cell = 0; cell < files_.size(); ++cell) {
    if (files_[cell].empty()) continue;
    Value& value = reading.values[cell] = parse_value(data.text(files_[cell].c_str()));
    // On AMD, the first read after a counter was set up says this, and the next has a value.
    if (value.status == Status::kUnavailable) value = parse_value(data.text(files_[cell].c_str()));
  }
  return reading;
}

}  // namespace pmu::resctrl
