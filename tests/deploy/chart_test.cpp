#include "deploy/chart.h"

#include <cstddef>
#include <string>
#include <utility>

#include "support/temp_tree.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

YAML::Node pod_of(const std::string& manifests) {
  return only("DaemonSet", manifests)["spec"]["template"]["spec"];
}

Arguments added_capabilities(const std::string& manifests) {
  return strings(pod_of(manifests)["containers"][0]["securityContext"]["capabilities"]["add"]);
}

TEST_F(Chart, PassesLint) {
  for (const char* values :
       {"",
        "podMonitor.enabled=true,prometheusRule.enabled=true,"
        "dashboards.enabled=true,networkPolicy.enabled=true,openshift.enabled=true"}) {
    const Outcome lint = helm({"lint", "--strict", "--kube-version=1.34.0"}, values);
    EXPECT_EQ(lint.status, 0) << lint.out << lint.err;
  }
}

TEST_F(Chart, AsksForLittleByDefault) {
  const std::string manifests = render();
  const YAML::Node pod = pod_of(manifests);
  const YAML::Node container = pod["containers"][0];
  const YAML::Node security = container["securityContext"];
  EXPECT_THAT(added_capabilities(manifests), ElementsAre("PERFMON", "BPF"));
  EXPECT_THAT(strings(security["capabilities"]["drop"]), ElementsAre("ALL"));
  EXPECT_FALSE(security["privileged"].as<bool>());
  EXPECT_FALSE(security["allowPrivilegeEscalation"].as<bool>());
  EXPECT_TRUE(security["readOnlyRootFilesystem"].as<bool>());
  EXPECT_FALSE(pod["automountServiceAccountToken"].as<bool>());
  for (const auto& mount : container["volumeMounts"]) EXPECT_TRUE(mount["readOnly"].as<bool>());

  Arguments host_paths;
  for (const auto& volume : pod["volumes"]) {
    if (volume["hostPath"]) host_paths.push_back(volume["hostPath"]["path"].Scalar());
  }
  EXPECT_THAT(host_paths,
              ElementsAre("/sys", "/sys/fs/cgroup", "/var/log/pods", "/var/log/containers"));
  for (const char* absent : {"hostPID", "hostNetwork", "captures", "socket"}) {
    EXPECT_THAT(manifests, Not(HasSubstr(absent)));
  }

  const YAML::Node config =
      YAML::Load(only("ConfigMap", manifests)["data"]["config.yaml"].Scalar());
  EXPECT_THAT(strings(config["profiles"]), ElementsAre("basic", "cache"));
  EXPECT_THAT(strings(config["cgroups"]["select"]), ElementsAre("root", "containers"));
}

TEST_F(Chart, TakesCapabilitiesFromTheParanoidLevelUnlessTold) {
  EXPECT_THAT(added_capabilities(render("perfEventParanoid=4")), ElementsAre("SYS_ADMIN"));
  EXPECT_THAT(added_capabilities(render(R"(securityContext.capabilities.add=["PERFMON"])")),
              ElementsAre("PERFMON"));
}

TEST_F(Chart, KeepsThePodsWhenTheConfigChanges) {
  EXPECT_EQ(YAML::Dump(only("DaemonSet", render(R"(config.core.events=["major-faults"])"))),
            YAML::Dump(only("DaemonSet", render())));
}

TEST_F(Chart, GivesAPodTimeForItsFinalScrape) {
  const std::string longer = render("finalScrapeSeconds=130");
  EXPECT_THAT(longer, HasSubstr("--web.final-scrape-timeout=130s"));
  EXPECT_GT(pod_of(longer)["terminationGracePeriodSeconds"].as<int>(), 130);
  EXPECT_TRUE(only("Service", longer)["spec"]["publishNotReadyAddresses"].as<bool>());
  // As after `helm upgrade --reuse-values` from a chart without the value.
  EXPECT_THAT(render("finalScrapeSeconds=null"), Not(HasSubstr("final-scrape")));
}

TEST_F(Chart, LeavesOutWhatAnOldClusterWouldRefuse) {
  EXPECT_THAT(render(), HasSubstr("recursiveReadOnly"));
  const Outcome old = helm({"template", "--kube-version=v1.28.3-eks-1", "pmu"});
  EXPECT_THAT(old.out, HasSubstr("DaemonSet")) << old.err;
  EXPECT_THAT(old.out, Not(HasSubstr("recursiveReadOnly")));
}

TEST_F(Chart, WrapsEachRuleFileUnchanged) {
  const auto rules =
      of_kind("PrometheusRule", render(R"(prometheusRule.enabled=true,prometheusRelease="kps")"));
  const auto files = source_files("helm/pmu-exporter/rules");
  ASSERT_EQ(rules.size(), files.size());
  ASSERT_FALSE(files.empty());
  for (std::size_t i = 0; i < files.size(); ++i) {
    EXPECT_EQ(rules[i]["metadata"]["labels"]["release"].Scalar(), "kps");
    const YAML::Node original = YAML::LoadFile(files[i])["groups"];
    const YAML::Node wrapped = rules[i]["spec"]["groups"];
    ASSERT_EQ(wrapped.size(), original.size());
    for (std::size_t group = 0; group < original.size(); ++group) {
      std::size_t index = 0;
      for (const auto& rule : original[group]["rules"]) {
        EXPECT_EQ(wrapped[group]["rules"][index++]["expr"].Scalar(), rule["expr"].Scalar());
      }
    }
  }
}

TEST_F(Chart, WrapsEachDashboardUnchanged) {
  Arguments wrapped;
  for (const YAML::Node& map : of_kind("ConfigMap", render("dashboards.enabled=true"))) {
    if (!map["metadata"]["labels"]["grafana_dashboard"]) continue;
    wrapped.push_back(map["data"].begin()->second.Scalar());
  }
  Arguments originals;
  for (const std::string& file : source_files("helm/pmu-exporter/dashboards")) {
    originals.push_back(content_of(file));
  }
  ASSERT_FALSE(originals.empty());
  EXPECT_TRUE(wrapped == originals);
}

TEST_F(Chart, RefusesValuesThatCannotWork) {
  for (const auto& [values, message] : {
           std::pair{"podMonitor.enabled=true,serviceMonitor.enabled=true", "twice"},
           {"serviceMonitor.enabled=true,service.enabled=false", "needs service.enabled"},
           {"captures.enabled=true", "set basicAuth.users"},
           {"networkPolicy.enabled=true,hostNetwork=true", "does not apply"},
           {"networkPolicy.from=[]", "from"},
           {R"(basicAuth.users={"me":"not a hash"})", "users"},
           {R"(runtimeSocket="containerd.sock")", "runtimeSocket"},
           {"resctrlMetrics=true,securityContext.runAsUser=1000", "runAsUser=0"},
           {R"(image.digest="0123")", "digest"},
           {"prometheusRule.enabled=true,prometheusRule.disabled.PmuIpcFel=true",
            "no alert PmuIpcFel"},
           {"perfEventParanoia=3", "perfEventParanoia"},
           {R"(config.profile=["tlb"])", "profile"},
       }) {
    const Outcome refused = helm({"template", "--kube-version=1.34.0", "pmu"}, values);
    EXPECT_NE(refused.status, 0) << values;
    EXPECT_THAT(refused.err, HasSubstr(message));
  }
}

TEST_F(Chart, AgreesWithThePlainManifests) {
  const TempTree fresh;
  const Outcome rendered = run({source_path("scripts/render-manifests"), fresh.root()});
  ASSERT_EQ(rendered.status, 0) << rendered.err;
  for (const std::string name :
       {"kubernetes/pmu-exporter.yaml", "prometheus-operator/pod-monitor.yaml"}) {
    EXPECT_EQ(content_of(source_path("deploy/" + name)), content_of(fresh.path(name)))
        << "run scripts/render-manifests";
  }
}

}  // namespace
}  // namespace pmu::test
