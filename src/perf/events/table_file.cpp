#include "perf/events/table_file.h"

#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>
#include <span>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"

namespace pmu {
namespace {

constexpr std::size_t kMaxTableBytes = std::size_t{64} << 20;

struct Renaming {
  std::string_view from;
  std::string_view to;
};

constexpr std::array kTermsByField{
    Renaming{"AnyThread", "any"},
    Renaming{"EdgeDetect", "edge"},
    Renaming{"Invert", "inv"},
    Renaming{"Equal", "eq"},
    Renaming{"PortMask", "ch_mask"},
    Renaming{"FCMask", "fc_mask"},
    Renaming{"RdWrMask", "rdwrmask"},
    Renaming{"SliceId", "sliceid"},
    Renaming{"EnAllCores", "enallcores"},
    Renaming{"EnAllSlices", "enallslices"},
    Renaming{"ThreadMask", "threadmask"},
    Renaming{"ConfigCode", "config"},
};

/// Any other unit has its PMU's name.
constexpr std::array kPmusByUnit{
    Renaming{"cpu", ""},         Renaming{"cbo", "cbox"},     Renaming{"sbo", "sbox"},
    Renaming{"qpi ll", "qpi"},   Renaming{"upi ll", "upi"},   Renaming{"imph-u", "arb"},
    Renaming{"l3pmc", "amd_l3"}, Renaming{"dfpmc", "amd_df"}, Renaming{"umcpmc", "amd_umc"},
};

constexpr std::array kTermsByRegister{
    Renaming{"0x1a6", "offcore_rsp"},
    Renaming{"0x1a7", "offcore_rsp"},
    Renaming{"0x3f6", "ldlat"},
    Renaming{"0x3f7", "frontend"},
};

/// Intel's tables give these fixed counters a code that the kernel does not know on every CPU.
constexpr std::array kFixedCounters{
    Renaming{"inst_retired.any", "event=0xc0"},
    Renaming{"cpu_clk_unhalted.thread", "event=0x3c"},
    Renaming{"cpu_clk_unhalted.core", "event=0x3c"},
    Renaming{"cpu_clk_unhalted.thread_any", "event=0x3c,any=1"},
};

std::optional<std::string_view> renamed(std::span<const Renaming> table, std::string_view from) {
  for (const Renaming& row : table) {
    if (equal_ignoring_case(row.from, from)) return row.to;
  }
  return std::nullopt;
}

std::string_view text_field(const TableRecord& record, std::string_view field) {
  const auto found = record.find(field);
  return found == record.end() ? std::string_view{} : trim(found->second);
}

/// Collects an event's terms. A field that it cannot express makes the event a refused one.
class TermWriter {
 public:
  explicit TermWriter(const TableRecord& record) : record_(record) {}

  Alias write(bool uncore) {
    add("event", number("EventCode") | number("ExtSel") << 8);
    // On an I/O stack the extension only repeats the port and function masks.
    const bool repeats = number("PortMask") != 0 || number("FCMask") != 0;
    add("umask", number("UMask") | (repeats ? 0 : number("UMaskExt") << 8));
    add(uncore ? "thresh" : "cmask", number("CounterMask"));
    for (const Renaming& row : kTermsByField) add(row.to, number(row.from));
    add_register();
    const std::string_view filter = text_field(record_, "Filter");
    if (filter.find('=') != std::string_view::npos) terms_.emplace_back(filter);
    if (equal_ignoring_case(filter, "Filter1")) add("config1", number("FILTER_VALUE") << 32);
    return {.terms = terms_.empty() ? "config=0" : fmt::to_string(fmt::join(terms_, ",")),
            .refusal = refusal_};
  }

 private:
  /// Of `0x2A,0x2B` the first: the kernel moves to the second when that one is taken.
  [[nodiscard]] std::string_view first_of(std::string_view field) const {
    const std::string_view text = text_field(record_, field);
    return trim(text.substr(0, text.find(',')));
  }

  std::uint64_t number(std::string_view field) {
    const std::string text = to_lower(first_of(field));
    const auto value = parse_integer(text);
    if (!value && !text.empty() && text != "null" && text != "na") {
      refusal_ = fmt::format("the table gives it the {} \"{}\", which is no number", field, text);
    }
    return value.value_or(0);
  }

  void add(std::string_view term, std::uint64_t value) {
    if (value != 0) terms_.push_back(fmt::format("{}={:#x}", term, value));
  }

  void add_register() {
    if (number("MSRIndex") == 0) return;
    if (const auto term = renamed(kTermsByRegister, first_of("MSRIndex"))) {
      add(*term, number("MSRValue"));
    } else {
      refusal_ =
          fmt::format("it needs the register {}, for which no term is known", first_of("MSRIndex"));
    }
  }

  const TableRecord& record_;
  std::vector<std::string> terms_;
  std::string refusal_;
};

}  // namespace

Result<std::vector<TableRecord>> read_table_file(const std::string& path) {
  const auto text = read_file(path, kMaxTableBytes);
  PMU_TRY(text);
  const auto document = nlohmann::json::parse(*text, nullptr, false);
  if (document.is_discarded()) {
    return Error{.reason = Reason::kInvalidInput,
                 .what = "cannot read " + path,
                 .cause = "it is not JSON of at most 64 MiB"};
  }
  const auto wrapped = document.find("Events");
  const nlohmann::json& entries = wrapped == document.end() ? document : *wrapped;
  std::vector<TableRecord> records;
  for (const nlohmann::json& entry : entries) {
    if (!entry.is_object()) continue;
    TableRecord& record = records.emplace_back();
    for (auto field = entry.begin(); field != entry.end(); ++field) {
      if (field->is_string()) record[field.key()] = field->get<std::string>();
      if (field->is_number()) record[field.key()] = field->dump();
    }
  }
  return records;
}

TableEvent to_table_event(const TableRecord& record) {
  const std::string unit = to_lower(text_field(record, "Unit"));
  std::string_view description = text_field(record, "BriefDescription");
  if (description.empty()) description = text_field(record, "PublicDescription");
  TableEvent event{
      .title = {std::string{text_field(record, "EventName")}, std::string{description}},
      .pmu = std::string{renamed(kPmusByUnit, unit).value_or(unit)}};

  const bool uncore = !event.pmu.empty() && !event.pmu.starts_with("cpu_");
  const std::string_view kind = text_field(record, "CounterType");
  if (const auto terms = renamed(kFixedCounters, event.title.name)) {
    event.alias.terms = *terms;
  } else if (uncore && (kind == "FIXED" || text_field(record, "Counter") == "FIXED")) {
    event.alias.terms = "event=0xff";
  } else if (kind == "FREERUN") {
    event.alias.refusal = fmt::format(
        "it is a free-running counter, which the kernel offers under its own name on "
        "uncore_{}_free_running",
        event.pmu);
  } else {
    event.alias = TermWriter{record}.write(uncore);
  }
  return event;
}

}  // namespace pmu
