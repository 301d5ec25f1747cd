#include "perf/events/spellings.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace pmu::test {
namespace {

constexpr std::string_view kOverrides = "a term replaces the name's value, where perf ORs them";
constexpr std::string_view kStaysGeneric =
    "a generic name stays the kernel's generic event, where perf takes its code from sysfs";
constexpr std::string_view kOnEachKindOfCore =
    "a raw or numbered event takes the type of each kind of core";
constexpr std::string_view kEveryCorePmu = "default_core is each kind of core, and not the first";
constexpr std::string_view kLibpfmsLetter = "I or e after a name of libpfm's is its attribute";
constexpr std::string_view kWallTime = "duration_time is a CPU's clock, where perf opens nothing";

}  // namespace

SpellingWriter::SpellingWriter(const Catalog& host, std::vector<std::string> vendor_names,
                               unsigned seed)
    : vendor_names_(std::move(vendor_names)), random_(seed) {
  for (const Pmu& pmu : host.pmus) {
    if (pmu.kind == Pmu::Kind::kCpu) cores_.push_back(&pmu);
    if (pmu.kind == Pmu::Kind::kUncore) uncores_.push_back(&pmu);
  }
}

Spelling SpellingWriter::next() {
  difference_ = {};
  std::string text = one_in(5) ? group() : event();
  while (one_in(8)) {
    text += one_in(4) ? ", " : ",";
    text += one_in(3) ? group() : event();
  }
  return {text, difference_};
}

std::string SpellingWriter::group() {
  std::string text = one_in(6) ? "mine{" : "{";
  text += event();
  for (std::uint64_t more = below(3); more > 0; --more) text += "," + event();
  const std::string letters = one_in(2) ? modifiers("DSWXp") : "";
  return text + (letters.empty() ? "}" : "}:" + letters);
}

std::string SpellingWriter::event() {
  const std::uint64_t kind = below(20);
  std::string text;
  if (kind < 3) {
    text = generic_event();
  } else if (kind < 5) {
    text = cache_event();
  } else if (kind < 6) {
    text = numbered_event();
  } else if (kind < 7) {
    text = one_in(2) ? breakpoint()
                     : word_of("sched:sched_switch sched:sched_wak* s*:*_switch irq:softirq_e????");
  } else if (kind < 11) {
    text = event_by_fields(*any_of(cores_));
  } else if (kind < 14) {
    text = event_by_fields(*any_of(uncores_));
  } else if (kind < 18 || vendor_names_.empty()) {
    text = event_by_name(*any_of(one_in(2) ? cores_ : uncores_));
  } else {
    text = vendor_event();
  }
  if (!one_in(3)) return text;
  const std::string letters = modifiers("DeIpPS");
  if (letters.empty()) return text;
  if ((letters == "I" || letters == "e") && std::ranges::count(vendor_names_, text) > 0) {
    difference_ = kLibpfmsLetter;
  }
  return text + (text.ends_with('/') ? "" : ":") + letters;
}

std::string SpellingWriter::generic_event() {
  if (one_in(40)) {
    difference_ = kWallTime;
    return "duration_time";
  }
  if (one_in(3)) {
    const std::string name = word_of(
        "cpu-clock task-clock page-faults faults context-switches cs cpu-migrations migrations "
        "minor-faults major-faults alignment-faults emulation-faults cgroup-switches");
    return one_in(5) ? with_slashes("software", {name}) : with_terms(name);
  }
  const std::string name = word_of(
      "cycles cpu-cycles instructions cache-references cache-misses branches branch-instructions "
      "branch-misses bus-cycles ref-cycles stalled-cycles-frontend idle-cycles-backend CYCLES");
  const Pmu& pmu = *any_of(cores_);
  if (one_in(3)) return with_slashes(name_for(pmu), {one_in(5) ? "event=" + name : name});
  if (pmu.aliases.contains(name)) difference_ = kStaysGeneric;
  return with_terms(name);
}

std::string SpellingWriter::cache_event() {
  const bool is_read_only = one_in(3);
  std::string name = word_of(is_read_only ? "L1-icache l1i iTLB i-tlb Instruction-TLB btb bpc"
                                          : "L1-dcache l1-d l1d L1-data LLC L2 dTLB Data-TLB node");
  if (!one_in(6)) {
    name += word_of(is_read_only ? "-load -loads -read"
                                 : "-load -loads -read -store -stores -write -prefetch -prefetches "
                                   "-speculative-read -speculative-load");
  }
  if (!one_in(3)) name += word_of("-refs -Reference -ops -access -misses -miss");
  return one_in(4) ? with_slashes(name_for(*any_of(cores_)), {name}) : with_terms(name);
}

std::string SpellingWriter::numbered_event() {
  // An odd code is none of Intel's topdown events, which perf would move to another group.
  const std::uint64_t code = below(1 << 24) | 1;
  const std::uint64_t form = below(6);
  if (form == 0) return with_terms(fmt::format("1:{}", number(6)));
  if (form == 1) return with_terms(fmt::format("{}:{:#x}", any_of(uncores_)->type, code));
  if (form == 2) {
    const std::string term = word_of("legacy-hardware-config= legacy-cache-config=");
    return with_slashes(any_of(cores_)->name, {term + number(6)});
  }
  if (form == 3) {
    const std::string prefix = word_of("r r0x");
    return with_slashes(name_for(*any_of(cores_)), {fmt::format("{}{:x}", prefix, code)});
  }
  if (cores_.size() > 1) difference_ = kOnEachKindOfCore;
  return with_terms(form == 4 ? fmt::format("r{:X}", code) : "0:" + number(6));
}

std::string SpellingWriter::breakpoint() {
  std::string text = fmt::format("mem:{:#x}", below(1 << 20) * 8);
  if (one_in(2)) text += word_of("/1 /2 /4 /8");
  if (one_in(2)) text += word_of(":r :w :rw :wr :x");
  return one_in(3) ? text + fmt::format("/name=n{}/", ++names_given_) : text;
}

std::string SpellingWriter::event_by_fields(const Pmu& pmu) {
  if (one_in(8)) {
    Terms terms{fmt::format("config={:#x}", random_() | 1)};
    if (one_in(2)) terms.push_back("config1=" + number(UINT64_MAX));
    if (one_in(3)) terms.push_back("config2=" + number(UINT64_MAX));
    if (one_in(8)) terms.emplace_back("config3=0");
    return with_slashes(name_for(pmu), terms);
  }
  Terms terms;
  bool has_config1 = false;
  for (const auto& [field, format] : pmu.formats) {
    if (field != "event" && !one_in(3)) continue;
    // Intel's fields in config1 lie over each other.
    if (format.starts_with("config1") && std::exchange(has_config1, true)) continue;
    const std::size_t bits = parse_cpu_list(split(format, ':').back()).value().size();
    const std::uint64_t limit = UINT64_MAX >> (64 - bits);
    if (field == "event") {
      terms.push_back(fmt::format("event={:#x}", (random_() & limit) | 1));
    } else {
      terms.push_back(bits == 1 && one_in(2) ? field : field + "=" + number(limit));
    }
  }
  return with_slashes(name_for(pmu), terms);
}

std::string SpellingWriter::event_by_name(const Pmu& pmu) {
  std::vector<std::string> names;
  for (const auto& [name, alias] : pmu.aliases) {
    if (name != "slots" && !name.starts_with("topdown") && name != "instructions") {
      names.push_back(name);
    }
  }
  if (names.empty()) return event_by_fields(pmu);
  const std::string name = any_of(names);
  if (one_in(3)) return with_terms(name);
  Terms terms{one_in(6) ? "event=" + name : name};
  if (pmu.formats.contains("inv") && one_in(4)) terms.emplace_back("inv");
  if (pmu.aliases.at(name).terms.find("umask") != std::string::npos && one_in(12)) {
    terms.emplace_back("umask=0x10");
    difference_ = kOverrides;
  }
  return with_slashes(name_for(pmu), terms);
}

std::string SpellingWriter::vendor_event() {
  std::string name = any_of(vendor_names_);
  const std::uint64_t form = below(4);
  if (form == 0) return name;
  if (one_in(2)) name = to_lower(name);
  Terms terms{"cmask=" + number(255)};
  if (one_in(2)) terms.push_back(word_of("inv inv=1 edge edge=0x1"));
  if (form == 1) return with_slashes(name, terms);
  terms.push_back(name);
  return with_slashes(name_for(*any_of(cores_)), terms);
}

std::string SpellingWriter::with_terms(const std::string& name) {
  return one_in(3) ? with_slashes(name, {}) : name;
}

/// Adds terms that every event takes, in any place.
std::string SpellingWriter::with_slashes(const std::string& head, Terms terms) {
  if (one_in(4)) terms.push_back("period=" + number(1 << 24));
  if (one_in(10)) terms.push_back(word_of("percore percore=1 percore=0 metric-id=some.id"));
  if (one_in(12)) terms.push_back(word_of("cpu=0,cpu=2 cpu=0-2"));
  if (one_in(5)) {
    const int serial = ++names_given_;
    terms.push_back(one_in(2) ? fmt::format("name=n.{}", serial)
                              : fmt::format("name='N{}:c=1,e'", serial));
  }
  for (std::size_t i = terms.size(); i > 1; --i) std::swap(terms[i - 1], terms[below(i)]);
  return fmt::format("{}/{}/", head, fmt::join(terms, ","));
}

std::string SpellingWriter::name_for(const Pmu& pmu) {
  if (one_in(3)) return pmu.name;
  if (pmu.kind == Pmu::Kind::kCpu && one_in(12)) {
    if (cores_.size() > 1) difference_ = kEveryCorePmu;
    return "default_core";
  }
  std::string name{pmu.family()};
  if (name.starts_with("uncore_") && one_in(2)) name.erase(0, name.find('_') + 1);
  if (pmu.family() == pmu.name) return name.substr(0, name.find_last_not_of("0123456789") + 1);
  return one_in(3) ? name + word_of("_* * _[0-9a-f]*") : name;
}

std::string SpellingWriter::modifiers(std::string_view rare) {
  std::string letters = one_in(4) ? "" : word_of("u u u k k uk ku uh kh h");
  if (one_in(5)) letters += word_of("H H G HG");
  for (const char letter : rare) {
    if (one_in(8)) letters.insert(below(letters.size() + 1), 1, letter);
  }
  return letters;
}

std::string SpellingWriter::number(std::uint64_t limit) {
  const std::uint64_t value = limit == UINT64_MAX ? random_() : below(limit + 1);
  return one_in(2) ? std::to_string(value) : fmt::format("{:#x}", value);
}

std::string SpellingWriter::word_of(std::string_view text) {
  return std::string{any_of(words(text))};
}

}  // namespace pmu::test
