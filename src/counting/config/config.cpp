#include "counting/config/config.h"

#include <fmt/core.h>

#include "base/numbers.h"
#include "base/os/files.h"
#include "base/text.h"
#include "counting/config/assign.h"
#include "counting/config/event_lists.h"
#include "counting/config/labels.h"
#include "counting/config/metric_lists.h"
#include "counting/config/patterns.h"
#include "embedded/default.h"

namespace pmu {
namespace {

Result<bool> read_only_inexact(const Field& field) {
  const auto choice = field.one_of({"all", "inexact"});
  PMU_TRY(choice);
  return *choice == 1;
}

Result<CpuExclusion> read_excluded_cpus(const Field& list) {
  CpuExclusion exclusion;
  std::set<int> listed;
  for (const Field& item : list.items()) {
    const auto text = item.text();
    PMU_TRY(text);
    for (const std::string_view part : split(*text, ',')) {
      if (equal_ignoring_case(trim(part), "isolated")) {
        exclusion.isolated = true;
      } else if (const auto cpus = parse_cpu_list(part)) {
        listed.insert(cpus->begin(), cpus->end());
      } else {
        return item.error(fmt::format("\"{}\" is not a list of CPUs", *text),
                          "write numbers and ranges, as in 2-7,10, or isolated");
      }
    }
  }
  exclusion.listed.assign(listed.begin(), listed.end());
  return exclusion;
}

Result<> read_core(const Field& core, Config& config) {
  PMU_TRY(
      core.expect_keys({"events", "custom_events", "per_cpu", "scaling_ratio", "exclude_cpus"}));
  PMU_TRY(assign(core, "exclude_cpus", config.counting.excluded, read_excluded_cpus));
  PMU_TRY(assign(core, "per_cpu", config.counting.per_cpu, &Field::boolean));
  return assign(core, "scaling_ratio", config.counting.only_inexact_ratios, read_only_inexact);
}

Result<std::set<Selector>> read_selectors(const Field& list) {
  std::set<Selector> selectors;
  for (const Field& item : list.items()) {
    const auto choice = item.one_of(
        {"all", "root", "containers", "pods", "jobs", "steps", "services", "vms", "own-pod"});
    PMU_TRY(choice);
    selectors.insert(static_cast<Selector>(*choice));
  }
  if (selectors.empty()) {
    return list.error(
        "it selects nothing",
        "write [all], or start with --no-collector.core and --no-collector.scheduler");
  }
  return selectors;
}

Result<> read_cgroups(const Field& cgroups, CgroupSettings& settings) {
  constexpr std::uint64_t kMostCgroups = 1'000'000;
  constexpr std::uint64_t kMostLevels = 1000;
  // With the mount point, a path must stay within PATH_MAX.
  constexpr std::uint64_t kLongestPath = 4000;
  PMU_TRY(cgroups.expect_keys(
      {"select", "include", "exclude", "linger", "max", "max_depth", "max_path_bytes"}));
  PMU_TRY(assign(cgroups, "select", settings.selection.selectors, read_selectors));
  PMU_TRY(assign(cgroups, "include", settings.filter.include, read_patterns));
  PMU_TRY(assign(cgroups, "exclude", settings.filter.exclude, read_patterns));
  PMU_TRY(assign(cgroups, "linger", settings.linger, &Field::duration));
  PMU_TRY(assign(cgroups, "max_depth", settings.depth.levels,
                 [](const Field& field) { return field.integer(1, kMostLevels); }));
  PMU_TRY(assign(cgroups, "max_path_bytes", settings.depth.path_bytes,
                 [](const Field& field) { return field.integer(1, kLongestPath); }));
  return assign(cgroups, "max", settings.max,
                [](const Field& field) { return field.integer(1, kMostCgroups); });
}

Result<std::optional<double>> read_budget(const Field& field) {
  constexpr double kLeastPercent = 0.01;
  const std::string_view text = trim(field.node().text);
  // Tools that rewrite YAML turn `off` into `false`.
  if (const auto enabled = field.boolean(); enabled && !*enabled) return std::optional<double>{};
  const auto percent =
      text.ends_with('%') ? parse_real(trim(text.substr(0, text.size() - 1))) : std::nullopt;
  if (percent && *percent >= kLeastPercent && *percent <= 100) return std::optional{*percent / 100};
  return field.error(fmt::format("\"{}\" is not a share of a CPU", text),
                     "write 0.01% to 100%, with the sign, or off");
}

Result<> read_scheduler(const Field& scheduler, SchedulerSettings& settings) {
  constexpr std::uint64_t kMostPairs = 10'000;
  PMU_TRY(scheduler.expect_keys({"max_pairs", "histogram"}));
  PMU_TRY(assign(scheduler, "histogram", settings.histogram, &Field::boolean));
  return assign(scheduler, "max_pairs", settings.max_pairs,
                [](const Field& field) { return field.integer(0, kMostPairs); });
}

Result<> read_root(const Field& root, Config& config) {
  PMU_TRY(root.refuse_manifest());
  PMU_TRY(root.expect_keys({"profiles", "metrics", "custom_metrics", "core", "uncore", "cgroups",
                            "labels", "overhead", "scheduler", "series"}));
  if (const auto core = root.find("core")) PMU_TRY(read_core(*core, config));
  if (const auto uncore = root.find("uncore")) {
    PMU_TRY(uncore->expect_keys({"events", "custom_events"}));
  }
  if (const auto cgroups = root.find("cgroups")) {
    PMU_TRY(read_cgroups(*cgroups, config.counting.cgroups));
  }
  if (const auto overhead = root.find("overhead")) {
    PMU_TRY(overhead->expect_keys({"budget"}));
    PMU_TRY(assign(*overhead, "budget", config.counting.budget, read_budget));
  }
  if (const auto scheduler = root.find("scheduler")) {
    PMU_TRY(read_scheduler(*scheduler, config.counting.scheduler));
  }
  if (const auto series = root.find("series")) {
    PMU_TRY(series->expect_keys({"start_at_zero"}));
    PMU_TRY(assign(*series, "start_at_zero", config.counting.start_at_zero, &Field::boolean));
  }
  if (const auto labels = root.find("labels")) {
    PMU_TRY(read_labels(*labels, config.counting.labels));
  }
  auto metrics = read_metrics(root);
  PMU_TRY(metrics);
  config.counting.metrics = *std::move(metrics);
  auto groups = read_groups(root, config.counting.groups);
  PMU_TRY(groups);
  config.counting.groups = *std::move(groups);
  return {};
}

Result<> apply(const Node& document, const std::string& name, Config& config) {
  ConfigSource source{.name = name};
  const Field root{document, source};
  if (document.kind == Node::Kind::kNull) {
    root.warn("the file is empty, so the defaults apply", "add `profiles` or `core.events`");
  } else {
    PMU_TRY(read_root(root, config));
  }
  config.warnings = std::move(source.warnings);
  return {};
}

}  // namespace

Result<Config> read_config(const Node& document, const std::string& name) {
  const auto defaults = parse_document(kEmbeddedDefaultConfig, "default.yaml");
  PMU_TRY(defaults);
  Config config;
  PMU_TRY(apply(*defaults, "default.yaml", config));
  PMU_TRY(apply(document, name, config));
  return config;
}

Result<Config> parse_config(std::string_view text, const std::string& name) {
  const auto document = parse_document(text, name);
  PMU_TRY(document);
  return read_config(*document, name);
}

Result<Config> load_config(const std::string& path) {
  if (path.empty()) return parse_config("{}", "");
  const auto text = read_file(path, kMaxDocumentBytes);
  if (!text) {
    Error error = text.error();
    error.remedy = "give --config.file the path of a readable file";
    return error;
  }
  return parse_config(*text, path);
}

}  // namespace pmu
