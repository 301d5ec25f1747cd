#include "cgroups/runtimes/log_names.h"

#include <sys/stat.h>

#include <climits>
#include <filesystem>

#include "base/os/files.h"
#include "base/text.h"
#include "cgroups/runtimes/name_source.h"

namespace pmu {
namespace {

/// By uid.
using PodNames = std::map<std::string_view, std::pair<std::string_view, std::string_view>>;

/// `POD_NAMESPACE_CONTAINER-ID.log`. None of the names can hold an underscore.
void add_link(std::string_view link, const NameQuery& query, const PodNames& pods,
              Answers& answers) {
  // Any less would soon match a neighbour.
  constexpr std::size_t kShortestId = 6;
  constexpr std::string_view kEnding = ".log";
  if (!link.ends_with(kEnding)) return;
  const auto parts = split(link.substr(0, link.size() - kEnding.size()), '_');
  const std::size_t dash = parts.back().rfind('-');
  if (parts.size() != 3 || dash == std::string_view::npos) return;
  const std::string_view id = parts[2].substr(dash + 1);
  if (id.size() < kShortestId) return;

  const auto wanted = query.wanted.lower_bound({Workload::kContainer, std::string{id}});
  if (wanted == query.wanted.end() || wanted->first.workload != Workload::kContainer) return;
  if (wanted->first.id != id) {
    // The kubelet cuts a long name short, at the id's expense.
    const auto pod = pods.find(wanted->second);
    const bool in_another_pod = pod != pods.end() && pod->second != std::pair{parts[1], parts[0]};
    if (link.size() != NAME_MAX || !wanted->first.id.starts_with(id) || in_another_pod) return;
  }
  answers[wanted->first] = {.pod_namespace = std::string{parts[1]},
                            .pod = std::string{parts[0]},
                            .container = std::string{parts[2].substr(0, dash)}};
}

class LogSource final : public NameSource {
 public:
  explicit LogSource(const std::string& rootfs)
      : logs_(std::filesystem::path{rootfs} / "var/log") {}

  [[nodiscard]] std::string_view kind() const override { return "logs"; }
  [[nodiscard]] std::string path() const override { return logs_; }
  [[nodiscard]] bool exists() const override {
    return path_exists(logs_ + "/pods") || path_exists(logs_ + "/containers");
  }
  [[nodiscard]] bool knows_of(Workload /*workload*/, bool in_pod) const override { return in_pod; }
  [[nodiscard]] bool is_complete() const override { return false; }

  Result<Answers> find(const NameQuery& query, const std::stop_token& /*stop*/) override {
    // A sandbox is wanted for as long as it lives, and must not cost a listing at each scrape.
    const Version version{changed_at("/pods"), changed_at("/containers"), query.newest};
    if (version == listed_) return Answers{};
    const std::time_t now = std::time(nullptr);
    const auto pods = list("/pods");
    PMU_TRY(pods);
    const auto containers = list("/containers");
    PMU_TRY(containers);
    // Within a timestamp's step, a further change would not show.
    if (std::max(std::get<0>(version), std::get<1>(version)) < now - 1) listed_ = version;
    return names_in_log_listings(query, *pods, *containers);
  }

 private:
  using Version = std::tuple<std::time_t, std::time_t, Instant>;

  [[nodiscard]] std::time_t changed_at(const char* directory) const {
    struct stat status{};
    return ::stat((logs_ + directory).c_str(), &status) == 0 ? status.st_ctime : 0;
  }

  [[nodiscard]] Result<std::vector<std::string>> list(const char* directory) const {
    auto names = list_directory(logs_ + directory);
    if (names) return names;
    if (names.error().reason == Reason::kNotFound) return std::vector<std::string>{};
    Error error = names.error();
    error.remedy = "let the exporter list it, or series will lack their pod's name";
    return error;
  }

  std::string logs_;
  std::optional<Version> listed_;
};

}  // namespace

Answers names_in_log_listings(const NameQuery& query, std::span<const std::string> pods,
                              std::span<const std::string> containers) {
  Answers answers;
  PodNames pod_names;
  // NAMESPACE_POD_UID
  for (const std::string& directory : pods) {
    const auto parts = split(directory, '_');
    if (parts.size() != 3) continue;
    pod_names[parts[2]] = {parts[0], parts[1]};
    if (!query.wants(Workload::kPod, parts[2])) continue;
    answers[{Workload::kPod, std::string{parts[2]}}] = {.pod_namespace = std::string{parts[0]},
                                                        .pod = std::string{parts[1]}};
  }
  for (const std::string& link : containers) add_link(link, query, pod_names, answers);
  return answers;
}

std::unique_ptr<NameSource> make_log_source(const std::string& rootfs) {
  return std::make_unique<LogSource>(rootfs);
}

}  // namespace pmu
