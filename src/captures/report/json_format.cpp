#include <nlohmann/json.hpp>

#include "base/text.h"
#include "captures/file/encoding.h"
#include "captures/report/formats.h"
#include "captures/report/naming.h"

namespace pmu {
namespace {

using ReportJson = nlohmann::ordered_json;

ReportJson file_json(const CaptureFile& file) {
  ReportJson json{
      {"path", to_valid_utf8(file.path)}, {"size", file.size}, {"state", name_of(file.state)}};
  if (file.header.part != 0) json["part"] = file.header.part;
  if (!file.sha256.empty()) json["sha256"] = file.sha256;
  if (!file.fault.empty()) json["fault"] = file.fault;
  if (file.ending) json["end"] = ReportJson::parse(to_json(*file.ending));
  return json;
}

ReportJson event_json(const SubjectSummary& subject, const EventSummary& event) {
  ReportJson json{{"samples", event.samples}, {"missing", subject.samples - event.samples}};
  if (const ValueUnit unit = unit_of(subject.subject, event); !unit.name.empty()) {
    json["unit"] = unit.name;
    json["scale"] = unit.scale;
  }
  if (event.samples == 0) return json;
  json["total"] = event.total <= UINT64_MAX ? ReportJson(static_cast<std::uint64_t>(event.total))
                                            : ReportJson(static_cast<double>(event.total));
  json["ratio"] = event.ratio();
  json["rate"]["mean"] = event.mean_rate();
  for (const auto& shown : kShownPercentiles) {
    json["rate"][std::string(shown.name)] = event.rates.percentile(shown.percent);
  }
  return json;
}

ReportJson waits_json(const SubjectSummary& subject) {
  ReportJson json{{"all", event_json(subject, subject.waits[kAllWaits])}};
  for (std::size_t cause = 0; cause < kSampleWaitCauses.size(); ++cause) {
    json["by_cause"][std::string{kSampleWaitCauses.at(cause)}] =
        event_json(subject, subject.waits[kFirstWaitCause + cause]);
  }
  json["caused"] = event_json(subject, subject.waits[kCausedWaits]);
  return json;
}

ReportJson subject_json(const SubjectSummary& subject) {
  ReportJson json{{"source", name_of(subject.subject.source)},
                  {"id", subject.subject.id},
                  {"name", subject.name},
                  {"labels", subject.subject.labels},
                  {"events", ReportJson::object()}};
  for (const EventSummary& event : subject.events) {
    json["events"][event.event] = event_json(subject, event);
  }
  if (const auto ipc = subject.instructions_per_cycle()) json["ipc"] = *ipc;
  for (const MetricSummary& metric : subject.metrics) json["metrics"][metric.name] = metric.value;
  if (!subject.waits.empty()) json["waits"] = waits_json(subject);
  return json;
}

ReportJson summary_json(const CaptureSummary& summary) {
  ReportJson json{{"intact", summary.intact()},
                  {"files", ReportJson::array()},
                  {"header", ReportJson::parse(to_json(summary.header))},
                  {"begin_ns", summary.begin_ns},
                  {"end_ns", summary.end_ns},
                  {"sample_count", summary.samples},
                  {"missing_samples", summary.missing_samples},
                  {"notices", ReportJson::array()},
                  {"further_notices", summary.further_notices},
                  {"attachments", ReportJson::array()},
                  {"subjects", ReportJson::array()}};
  for (const CaptureFile& file : summary.files) json["files"].push_back(file_json(file));
  for (const Notice& notice : summary.notices) {
    json["notices"].push_back(ReportJson::parse(to_json(notice)));
  }
  for (const AttachmentSummary& attached : summary.attachments) {
    json["attachments"].push_back(
        {{"name", attached.name}, {"size", attached.size}, {"whole", attached.whole}});
  }
  for (const auto& subject : summary.subjects) json["subjects"].push_back(subject_json(subject));
  return json;
}

}  // namespace

Result<> write_json_report(const ReportInput& input, const CaptureSummary& summary,
                           bool with_samples, const Sink& out) {
  const std::string text = summary_json(summary).dump(2);
  if (!with_samples) {
    out(text + '\n');
    return {};
  }
  // The samples are streamed into the object, since there may be more than memory holds.
  out(std::string_view(text).substr(0, text.rfind('\n')));
  out(",\n  \"samples\": [");
  bool first = true;
  const auto write_sample = [&](const Sample& sample) {
    if (!summary.place_of(sample)) return;
    std::string line = std::exchange(first, false) ? "\n    " : ",\n    ";
    append_json(line, sample);
    out(line);
  };
  PMU_TRY(input.read({.sample = write_sample}));
  out("\n  ]\n}\n");
  return {};
}

}  // namespace pmu
