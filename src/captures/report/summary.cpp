#include "captures/report/summary.h"

#include <algorithm>
#include <limits>

#include "captures/report/naming.h"

namespace pmu {
namespace {

constexpr std::size_t kMaxNotices = 200;

EventSummary& event_in(SubjectSummary& subject, const std::string& event) {
  const auto found = std::ranges::find(subject.events, event, &EventSummary::event);
  if (found != subject.events.end()) return *found;
  return subject.events.emplace_back(EventSummary{.event = event});
}

void add_value(EventSummary& event, std::uint64_t value, const Sample& sample) {
  ++event.samples;
  event.total += value;
  event.seconds += seconds_of(sample);
  // By time, because samples come late, and so are fewer, just when the machine is busy.
  event.rates.add(rate_of(value, sample), std::max(1.0, static_cast<double>(sample.interval_ns)));
}

void add_waits(std::vector<EventSummary>& waits, const Sample& sample) {
  if (!sample.waits) return;
  for (std::size_t series = 0; series < kWaitSeries; ++series) {
    if (series == waits.size())
      waits.push_back({.event = wait_series_name(series), .wait_series = series});
    add_value(waits[series], wait_series_value(series, *sample.waits), sample);
  }
}

std::vector<std::string> event_names(const SubjectSummary& subject) {
  std::vector<std::string> names;
  names.reserve(subject.events.size());
  for (const EventSummary& event : subject.events) names.push_back(event.event);
  return names;
}

double busyness(const SubjectSummary& subject) {
  if (const auto load = find_load_event(event_names(subject))) {
    return static_cast<double>(subject.events[*load].total);
  }
  double sum = 0;
  for (const EventSummary& event : subject.events) sum += static_cast<double>(event.total);
  return sum;
}

class Summarizer {
 public:
  Summarizer(const CaptureHeader& header, const ReportSelection& selection)
      : summary_{.header = header, .selection = selection} {
    for (const auto& [name, unit, expr] : header.metrics) {
      if (auto formula = parse_formula(expr)) metrics_.push_back({name, unit, *std::move(formula)});
    }
  }

  void add(const Subject& subject) {
    tally_of(subject.source, subject.id).summary.subject = subject;
  }

  void add(const Sample& sample) {
    if (last_seq_ && sample.seq > *last_seq_)
      summary_.missing_samples += sample.seq - *last_seq_ - 1;
    last_seq_ = sample.seq;
    if (!summary_.selection.covers(sample, summary_.header)) return;
    Tally& tally = tally_of(sample.source, sample.id);
    tally.begin_ns = std::min(tally.begin_ns, sample.begin_ns());
    tally.end_ns = std::max(tally.end_ns, sample.time_ns);
    ++tally.summary.samples;
    for (const auto& [name, value] : sample.values) {
      EventSummary& event = event_in(tally.summary, name);
      add_value(event, value, sample);
      event.estimated += static_cast<double>(value) * (1 - sample.ratio_of(name));
    }
    add_waits(tally.summary.waits, sample);
    // An event that was never scheduled has only a ratio, and must still be listed.
    for (const auto& ratio : sample.ratios) event_in(tally.summary, ratio.first);
  }

  void add(const Notice& notice) {
    if (std::ranges::find(summary_.notices, notice) != summary_.notices.end()) return;
    if (summary_.notices.size() < kMaxNotices) return summary_.notices.push_back(notice);
    ++summary_.further_notices;
  }

  void add(const AttachmentPiece& piece) {
    auto& all = summary_.attachments;
    if (piece.offset == 0 || all.empty() || all.back().name != piece.name) {
      all.push_back({.name = piece.name});
    }
    if (piece.offset != all.back().size) return;
    all.back().size += piece.bytes.size();
    all.back().whole = piece.last;
  }

  CaptureSummary finish(std::vector<CaptureFile> files) && {
    summary_.files = std::move(files);
    summary_.begin_ns = summary_.end_ns = summary_.header.start_ns;
    for (auto& source : tallies_) {
      for (auto& tally : source.second) keep_if_selected(tally.second);
    }
    std::ranges::stable_sort(summary_.subjects, {}, [](const SubjectSummary& subject) {
      return std::pair(subject.subject.source, -busyness(subject));
    });
    for (std::size_t place = 0; place < summary_.subjects.size(); ++place) {
      const Subject& subject = summary_.subjects[place].subject;
      summary_.places[subject.source][subject.id] = place;
    }
    return std::move(summary_);
  }

 private:
  struct Tally {
    SubjectSummary summary;
    std::int64_t begin_ns = std::numeric_limits<std::int64_t>::max();
    std::int64_t end_ns = 0;
  };

  Tally& tally_of(SampleSource source, const std::string& id) {
    const auto [place, added] = tallies_[source].try_emplace(id);
    if (added) place->second.summary.subject = {.source = source, .id = id};
    return place->second;
  }

  /// Only now, because a name may come after the first samples.
  void keep_if_selected(Tally& tally) {
    SubjectSummary& subject = tally.summary;
    subject.name = name_of(subject.subject);
    const auto& match = summary_.selection.match;
    if (subject.samples == 0) return;
    if (match && !match->matches(subject.name) && !match->matches(subject.subject.id)) return;
    subject.ipc = find_formula("ipc", event_names(subject));
    for (const NamedFormula& metric : metrics_) {
      const auto figure = figure_of(metric, event_names(subject));
      const auto value = figure ? subject.value_of(*figure) : std::nullopt;
      if (value) subject.metrics.push_back({metric.name, metric.unit, *value});
    }
    const bool first = summary_.subjects.empty();
    if (first || tally.begin_ns < summary_.begin_ns) summary_.begin_ns = tally.begin_ns;
    if (first || tally.end_ns > summary_.end_ns) summary_.end_ns = tally.end_ns;
    summary_.samples += subject.samples;
    summary_.subjects.push_back(std::move(subject));
  }

  CaptureSummary summary_;
  std::vector<NamedFormula> metrics_;
  std::map<SampleSource, std::map<std::string, Tally>> tallies_;
  std::optional<std::uint64_t> last_seq_;
};

}  // namespace

std::optional<std::uint64_t> EventSummary::value_in(const Sample& sample) const {
  if (!wait_series) return sample.value_of(event);
  if (!sample.waits) return std::nullopt;
  return wait_series_value(*wait_series, *sample.waits);
}

std::vector<const EventSummary*> SubjectSummary::shown() const {
  std::vector<const EventSummary*> all;
  all.reserve(events.size() + waits.size());
  for (const EventSummary& event : events) all.push_back(&event);
  for (const EventSummary& series : waits) {
    if (series.wait_series == kAllWaits || series.total > 0) all.push_back(&series);
  }
  return all;
}

bool SubjectSummary::idle() const {
  const auto stood_still = [&](const EventSummary& event) {
    return event.samples == samples && event.total == 0;
  };
  return (!events.empty() || !waits.empty()) && std::ranges::all_of(events, stood_still) &&
         std::ranges::all_of(waits, [](const EventSummary& series) { return series.total == 0; });
}

std::string MetricSummary::shown() const {
  return Figure{.kind = Figure::Kind::kMetric}.show(value) + (unit.empty() ? "" : " " + unit);
}

std::optional<double> SubjectSummary::value_of(const Figure& figure) const {
  const EventSummary& first = events[figure.event()];
  std::vector<std::optional<double>> totals;
  for (const EventSummary& event : events) {
    // Totals over different spans have no ratio.
    const bool comparable = event.samples > 0 && event.samples == first.samples;
    totals.push_back(comparable ? std::optional{static_cast<double>(event.total)} : std::nullopt);
  }
  return figure.value(totals, first.seconds);
}

std::optional<double> SubjectSummary::instructions_per_cycle() const {
  return ipc ? value_of(*ipc) : std::nullopt;
}

std::optional<std::size_t> CaptureSummary::place_of(const Sample& sample) const {
  const auto source = places.find(sample.source);
  if (source == places.end() || !selection.covers(sample, header)) return std::nullopt;
  const auto place = source->second.find(sample.id);
  // A file that is still being written has grown since it was summarized.
  if (place == source->second.end() || sample.time_ns > end_ns) return std::nullopt;
  return place->second;
}

bool CaptureSummary::intact() const {
  return std::ranges::all_of(
      files, [](const CaptureFile& file) { return file.state == FileState::kComplete; });
}

Result<CaptureSummary> summarize(const ReportInput& input, const ReportSelection& selection) {
  Summarizer summarizer(input.header(), selection);
  const auto add = [&](const auto& record) { summarizer.add(record); };
  auto files = input.read({.subject = add, .sample = add, .notice = add, .attachment = add});
  PMU_TRY(files);
  return std::move(summarizer).finish(*std::move(files));
}

}  // namespace pmu
