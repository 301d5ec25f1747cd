#include <filesystem>
#include <string>

#include "deploy/chart.h"
#include "support/temp_tree.h"

namespace pmu::test {
namespace {

using testing::HasSubstr;

std::string deploy_file(const std::string& name) {
  return content_of(source_path("deploy/" + name));
}

TEST(Version, IsTheSameEverywhere) {
  const YAML::Node chart = YAML::LoadFile(source_path("helm/pmu-exporter/Chart.yaml"));
  EXPECT_EQ(chart["appVersion"].Scalar(), PMU_VERSION);
  EXPECT_THAT(content_of(source_path("Dockerfile")), HasSubstr("VERSION=" PMU_VERSION "\n"));
  EXPECT_THAT(deploy_file("sidecar/pod.yaml"), HasSubstr("pmu-exporter:" PMU_VERSION "\n"));
}

TEST(Unit, SatisfiesSystemd) {
  std::string unit = deploy_file("systemd/pmu-exporter.service");
  const std::string start = "ExecStart=pmu-exporter";
  unit.replace(unit.find(start), start.size(), "ExecStart=" PMU_EXPORTER);
  const TempTree directory;
  const std::string path = directory.write("pmu-exporter.service", unit);

  const auto verify = [&] {
    const Outcome verified = run({"systemd-analyze", "verify", path});
    EXPECT_EQ(verified.status, 0) << verified.err;
    // An unknown key or a bad value is only a warning.
    EXPECT_THAT(verified.err, testing::Not(HasSubstr("pmu-exporter.service")));
  };
  verify();
  for (const std::string drop_in : {"resctrl.conf", "rdma.conf"}) {
    directory.write("pmu-exporter.service.d/" + drop_in, deploy_file("systemd/" + drop_in));
    verify();
  }
}

TEST(ScrapeConfigs, SatisfyPromtool) {
  const TempTree files;
  for (const std::string name :
       {"prometheus/kubernetes.yml", "prometheus/hosts.yml", "compose/prometheus.yml"}) {
    // Debian's promtool has no discovery for Kubernetes. The cluster suite tries that part.
    YAML::Node config = YAML::Load(deploy_file(name));
    for (YAML::Node job : config["scrape_configs"]) job.remove("kubernetes_sd_configs");
    const Outcome checked = run(
        {"promtool", "check", "config", "--syntax-only", files.write(name, YAML::Dump(config))});

    EXPECT_EQ(checked.status, 0) << checked.out << checked.err;
  }
}

TEST(Compose, MountsOnlyFilesThatExist) {
  int mounts = 0;
  for (const auto& service : YAML::Load(deploy_file("compose/compose.yaml"))["services"]) {
    for (const std::string& volume : strings(service.second["volumes"])) {
      if (!volume.starts_with(".")) continue;
      const std::string source = volume.substr(0, volume.find(':'));
      EXPECT_TRUE(std::filesystem::exists(source_path("deploy/compose/" + source))) << source;
      ++mounts;
    }
  }
  EXPECT_EQ(mounts, 6);
}

class SlurmScripts : public testing::Test {
 protected:
  void slurmd_runs(const std::string& script, const Arguments& job) const {
    const Outcome outcome = run(Arguments{"env", "-i", "PMU_EXPORTER_PAUSE_FILE=" + file_} + job +
                                Arguments{source_path("deploy/slurm/" + script)});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
  [[nodiscard]] bool paused() const { return std::filesystem::exists(file_); }
  void write(const std::string& name) const { directory_.write(name, ""); }

 private:
  TempTree directory_;
  std::string file_ = directory_.path("pause");
};

TEST_F(SlurmScripts, PauseUntilTheLastProfilingJobHasEnded) {
  slurmd_runs("prolog", {"SLURM_JOB_ID=1", "SLURM_JOB_COMMENT=noprofiling"});
  EXPECT_FALSE(paused());
  slurmd_runs("prolog", {"SLURM_JOB_ID=2", "SLURM_JOB_COMMENT=profiling"});
  EXPECT_TRUE(paused());
  slurmd_runs("prolog", {"SLURM_JOB_ID=3", "SLURM_JOB_CONSTRAINTS=icelake&profiling"});
  slurmd_runs("epilog", {"SLURM_JOB_ID=1"});
  slurmd_runs("epilog", {"SLURM_JOB_ID=2"});
  EXPECT_TRUE(paused());
  slurmd_runs("epilog", {"SLURM_JOB_ID=3"});
  EXPECT_FALSE(paused());
}

TEST_F(SlurmScripts, LeaveAPauseThatIsNotTheJobs) {
  write("pause");
  slurmd_runs("prolog", {"SLURM_JOB_ID=1"});
  slurmd_runs("epilog", {"SLURM_JOB_ID=1"});
  EXPECT_TRUE(paused());
}

TEST_F(SlurmScripts, NeverDrainTheNode) {
  write("pause.jobs");
  slurmd_runs("prolog", {"SLURM_JOB_ID=1", "SLURM_JOB_COMMENT=profiling"});
  slurmd_runs("epilog", {});
}

}  // namespace
}  // namespace pmu::test
