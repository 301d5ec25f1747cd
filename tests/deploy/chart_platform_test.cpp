#include <map>
#include <set>

#include "base/text.h"
#include "deploy/chart.h"

namespace pmu::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

/// Each alert's link to its runbook.
std::map<std::string, std::string> alerts_in(const std::string& manifests) {
  std::map<std::string, std::string> links;
  for (const YAML::Node& object : of_kind("PrometheusRule", manifests)) {
    for (const auto& group : object["spec"]["groups"]) {
      EXPECT_GT(group["rules"].size(), 0);
      for (const auto& rule : group["rules"]) {
        if (!rule["alert"]) continue;
        links[rule["alert"].Scalar()] = rule["annotations"]["runbook_url"].as<std::string>("");
      }
    }
  }
  return links;
}

TEST_F(Chart, PutsCommonLabelsEverywhereButInSelectors) {
  const std::string everything =
      "podMonitor.enabled=true,prometheusRule.enabled=true,dashboards.enabled=true,"
      R"(networkPolicy.enabled=true,openshift.enabled=true,tls.secretName="cert")";
  const std::string manifests =
      render(everything + R"(,commonLabels={"team":"7","app.kubernetes.io/name":"other"})");
  const YAML::Node daemons = only("DaemonSet", manifests)["spec"];
  std::vector<YAML::Node> objects = YAML::LoadAll(manifests);
  objects.push_back(daemons["template"]);
  ASSERT_GT(objects.size(), 20);
  for (const YAML::Node& object : objects) {
    EXPECT_EQ(object["metadata"]["labels"]["team"].as<std::string>(""), "7") << object["kind"];
    EXPECT_EQ(object["metadata"]["labels"]["app.kubernetes.io/name"].Scalar(), "pmu-exporter");
  }
  EXPECT_EQ(daemons["selector"]["matchLabels"].size(), 2);
}

TEST_F(Chart, TakesTheImageFromAMirror) {
  const std::string digest = "sha256:" + std::string(64, 'a');
  for (const auto& [repository, name] :
       {std::pair{"quay.io/us/pmu", "us/pmu"}, {"localhost/pmu", "pmu"}, {"us/pmu", "us/pmu"}}) {
    EXPECT_THAT(render(R"(global.imageRegistry="mirror/all/",image={"tag":"1","digest":")" +
                       digest + R"(","repository":")" + repository + "\"}"),
                HasSubstr("\"mirror/all/" + (name + (":1@" + digest))));
  }
}

TEST_F(Chart, WarnsAtInstallWhenNoRepositoryWasGiven) {
  const Arguments install{"install", "--dry-run=client", "pmu"};
  EXPECT_THAT(helm(install).out, HasSubstr("NOTES:\nWARNING: no image repository was given"));
  for (const char* values : {R"(image.repository="us/pmu")", R"(global.imageRegistry="mirror")"}) {
    EXPECT_THAT(helm(install, values).out, HasSubstr("NOTES:\nAsk a node"));
  }
}

TEST_F(Chart, GivesEachAlertARunbookAndASwitch) {
  const std::string runbooks = content_of(source_path("docs/runbooks.md"));
  auto alerts = alerts_in(render("prometheusRule.enabled=true"));
  ASSERT_FALSE(alerts.empty());
  std::string all_off = "prometheusRule.enabled=true";
  for (const auto& [alert, link] : alerts) {
    EXPECT_EQ(link, "docs/runbooks.md#" + to_lower(alert));
    EXPECT_THAT(runbooks, HasSubstr("\n## " + alert + "\n"));
    all_off += ",prometheusRule.disabled." + alert + "=true";
  }
  const std::string only_records = render(all_off);
  EXPECT_THAT(alerts_in(only_records), testing::IsEmpty());
  EXPECT_THAT(only_records, HasSubstr("record: cgroup:pmu_cpu_wait_seconds:rate5m"));

  alerts.erase("PmuIpcFell");
  EXPECT_EQ(alerts_in(render(R"(prometheusRule={"enabled":true,"disabled":["PmuIpcFell"]})")),
            alerts);
}

TEST_F(Chart, LetsOpenShiftAdmitThePodAndNoMore) {
  for (
      const std::string more :
      {"",
       R"(,rdmaMetrics=true,hostNetwork=true,serviceAccountName="ours",)"
       R"(securityContext.seccompProfile.type="Unconfined",extraVolumes=[{"name":"a","nfs":{}}])"}) {
    const std::string manifests = render("openshift.enabled=true" + more);
    const YAML::Node allowed = only("SecurityContextConstraints", manifests);
    const YAML::Node pod = only("DaemonSet", manifests)["spec"]["template"];
    const YAML::Node context = pod["spec"]["containers"][0]["securityContext"];
    EXPECT_EQ(context["seLinuxOptions"]["type"].Scalar(), "spc_t");
    EXPECT_EQ(strings(allowed["allowedCapabilities"]), strings(context["capabilities"]["add"]));
    EXPECT_THAT(strings(allowed["seccompProfiles"]),
                ElementsAre(more.empty() ? "runtime/default" : "unconfined"));
    for (const char* host : {"allowHostPID", "allowHostNetwork", "allowHostPorts"}) {
      EXPECT_EQ(allowed[host].as<bool>(), !more.empty()) << host;
    }
    EXPECT_FALSE(allowed["allowPrivilegedContainer"].as<bool>());
    EXPECT_FALSE(allowed["allowPrivilegeEscalation"].as<bool>());
    std::set<std::string> kinds;
    for (const auto& volume : pod["spec"]["volumes"]) {
      for (const auto& field : volume) kinds.insert(field.first.Scalar());
    }
    kinds.erase("name");
    EXPECT_THAT(strings(allowed["volumes"]), testing::IsSupersetOf(kinds));

    const std::string name = allowed["metadata"]["name"].Scalar();
    EXPECT_EQ(pod["metadata"]["annotations"]["openshift.io/required-scc"].Scalar(), name);
    EXPECT_THAT(strings(only("Role", manifests)["rules"][0]["resourceNames"]), ElementsAre(name));
    EXPECT_EQ(only("RoleBinding", manifests)["subjects"][0]["name"].Scalar(),
              pod["spec"]["serviceAccountName"].Scalar());
    EXPECT_EQ(of_kind("ServiceAccount", manifests).size(), more.empty() ? 1 : 0);
  }
  EXPECT_THAT(render(), Not(HasSubstr("erviceAccountName")));
}

TEST_F(Chart, RendersTheSameWithoutTheValuesThatAnOlderReleaseLacks) {
  const std::string operated = "podMonitor.enabled=true,prometheusRule.enabled=true";
  EXPECT_EQ(render(operated + ",global=null,commonLabels=null,openshift=null,extraEnv=null,"
                              "image.digest=null,podMonitor.labels=null,scrape.sampleLimit=null,"
                              "prometheusRule.labels=null,prometheusRule.disabled=null"),
            render(operated));
}

}  // namespace
}  // namespace pmu::test
