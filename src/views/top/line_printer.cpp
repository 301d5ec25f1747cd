#include "views/top/line_printer.h"

#include <fmt/chrono.h>

#include "base/display/text.h"
#include "views/top/table_text.h"

namespace pmu {
namespace {

std::string machine_number(double value) {
  return fmt::format("{:.9g}", value);
}

std::string csv_header_for(const Activity& activity) {
  std::string line = "time,seconds,name,id,kind,scaling_ratio";
  for (const Figure& figure : activity.figures) {
    line += "," + csv_text(figure.kind == Figure::Kind::kRate ? figure.key + "/s" : figure.key);
  }
  if (activity.has_waits) line += ",wait_cause,culprit,culprit_id,culprit_wait";
  return line + "\n";
}

std::string csv_cells_for(const std::optional<Waiting>& waiting) {
  const std::string cause = "," + (waiting ? csv_text(waiting->main_cause()) : "");
  const WaitPart* culprit = waiting ? waiting->culprit() : nullptr;
  if (culprit == nullptr) return cause + ",,,";
  return fmt::format("{},{},{},{}", cause, csv_text(culprit->name), csv_text(culprit->culprit_id),
                     machine_number(culprit->wait));
}

std::string json_members_for(const Waiting& waiting) {
  if (waiting.total() == 0) return {};
  std::string members = R"(,"wait_cause":)" + json_string(waiting.main_cause());
  if (const WaitPart* culprit = waiting.culprit()) {
    members += fmt::format(R"(,"culprit":{},"culprit_id":{},"culprit_wait":{})",
                           json_string(culprit->name), json_string(culprit->culprit_id),
                           machine_number(culprit->wait));
  }
  return members;
}

std::string csv_line_for(const Activity& activity, const ActivityRow& row,
                         const std::string& when) {
  std::string line = fmt::format("{},{},{},{},{}", when, csv_text(row.name), csv_text(row.id),
                                 csv_text(row.kind), machine_number(row.measured));
  for (const auto& value : row.values) line += "," + (value ? machine_number(*value) : "");
  if (activity.has_waits) line += csv_cells_for(row.waiting);
  return line + "\n";
}

std::string json_line_for(const Activity& activity, const ActivityRow& row,
                          const std::string& when) {
  std::string line =
      fmt::format(R"({{{},"name":{},"id":{})", when, json_string(row.name), json_string(row.id));
  if (!row.kind.empty()) line += R"(,"kind":)" + json_string(row.kind);
  line += R"(,"scaling_ratio":)" + machine_number(row.measured);
  std::string rates;
  std::string metrics;
  for (std::size_t i = 0; i < row.values.size(); ++i) {
    if (!row.values[i]) continue;
    const Figure& figure = activity.figures[i];
    // A metric may have any name, such as `id`.
    std::string& others = figure.kind == Figure::Kind::kMetric ? metrics : line;
    std::string& members = figure.kind == Figure::Kind::kRate ? rates : others;
    members += fmt::format("{}{}:{}", members.empty() ? "" : ",", json_string(figure.key),
                           machine_number(*row.values[i]));
  }
  if (!metrics.empty()) line += R"(,"metrics":{)" + metrics + "}";
  if (row.waiting) line += json_members_for(*row.waiting);
  return line + R"(,"per_second":{)" + rates + "}}\n";
}

}  // namespace

std::string LinePrinter::print(const Activity& activity, std::span<const ActivityRow* const> rows,
                               std::chrono::system_clock::time_point end) {
  const std::string time = fmt::format("{:.3f}", to_seconds(end.time_since_epoch()));
  const std::string seconds = machine_number(to_seconds(activity.interval));
  std::string text;
  if (format_ == TopFormat::kJson) {
    const std::string when = fmt::format(R"("time":{},"seconds":{})", time, seconds);
    for (const ActivityRow* row : rows) text += json_line_for(activity, *row, when);
  } else if (format_ == TopFormat::kCsv) {
    if (std::string header = csv_header_for(activity); header != csv_header_) {
      text = csv_header_ = std::move(header);
    }
    const std::string when = time + "," + seconds;
    for (const ActivityRow* row : rows) text += csv_line_for(activity, *row, when);
  } else {
    const TableText table{activity};
    const std::string clock =
        fmt::format("{:%T}", fmt::localtime(std::chrono::system_clock::to_time_t(end)));
    text = fmt::format("{:8}  {}\n", "TIME", table.header());
    for (const ActivityRow* row : rows) text += fmt::format("{}  {}\n", clock, table.line(*row));
  }
  return text;
}

}  // namespace pmu
