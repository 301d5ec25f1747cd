#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <string_view>

#include "deploy/chart.h"

namespace pmu::test {
namespace {

/// Setting `value` beside `with` must bring `text` into the manifests.
struct Option {
  std::string_view value;
  std::string_view text;
  std::string_view with;
};

constexpr std::string_view kMonitor = "podMonitor.enabled=true";
constexpr std::string_view kSecureMonitor = R"(podMonitor.enabled=true,tls.secretName="cert")";
constexpr std::string_view kRuleObjects = "prometheusRule.enabled=true";
constexpr std::string_view kDashboards = "dashboards.enabled=true";
constexpr std::string_view kUsers =
    R"(basicAuth.users={"me":"$2b$04$abcdefghijklmnopqrstuu6ex.wlP2r.oO5IkAxjdn4sPoOFch.fq"})";
constexpr std::string_view kOpenCaptures =
    "captures.enabled=true,captures.allowUnauthenticated=true";

constexpr auto kOptions = std::to_array<Option>({
    {R"(image.repository="example.org/pmu")", "image: \"example.org/pmu:" PMU_VERSION},
    {R"(image.tag="next")", "pmu-exporter:next"},
    {R"(image.pullPolicy="Never")", "imagePullPolicy: Never"},
    {R"(image.pullSecrets=[{"name":"pull"}])", "imagePullSecrets:\n        - name: pull"},
    {R"(image.digest="sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef")",
     "image: \"pmu-exporter@sha256:0123"},
    {R"(global.imageRegistry="mirror:5000")", "image: \"mirror:5000/pmu-exporter:"},
    {R"(commonLabels={"team":"hpc"})", "team: hpc"},
    {"openshift.enabled=true", "kind: SecurityContextConstraints"},
    {R"(extraEnv=[{"name":"TZ","value":"UTC"}])", "spec.nodeName\n            - name: TZ"},
    {R"(podMonitor.labels={"team":"hpc"})", "team: hpc", kMonitor},
    {R"(serviceMonitor.labels={"team":"hpc"})", "team: hpc", "serviceMonitor.enabled=true"},
    {"scrape.sampleLimit=1000000", "\n  sampleLimit: 1000000\n", kMonitor},
    {R"(prometheusRule.labels={"team":"hpc"})", "team: hpc", kRuleObjects},
    {R"(prometheusRule.runbookUrl="https://wiki/pmu")", "https://wiki/pmu#pmuipcfell",
     kRuleObjects},
    {"prometheusRule.disabled.PmuIpcFell=false", "alert: PmuIpcFell",
     "prometheusRule.enabled=true,prometheusRule.disabled.PmuIpcFell=true"},
    {"perfEventParanoid=3", "- SYS_ADMIN"},
    {"config.cgroups.max=1000000", "max: 1000000"},
    {R"(runtimeSocket="/run/crio/crio.sock")", "--runtime.socket=/runtime/crio.sock"},
    {R"(runtimeSocket="/run/crio/crio.sock")", "path: \"/run/crio\""},
    {"nodeInfinibandMetrics=false", "--no-collector.infiniband.node-metrics"},
    {"resctrlMetrics=true", "--collector.resctrl"},
    {"rdmaMetrics=true", "--collector.rdma"},
    {"port=9100", "--web.listen-address=:9100"},
    {R"(logLevel="debug")", "--log.level=debug"},
    {"finalScrapeSeconds=70", "--web.final-scrape-timeout=70s"},
    {R"(extraArgs=["--engine=shared"])", "- --engine=shared"},
    {R"(tls.secretName="cert")", "scheme: HTTPS"},
    {R"(tls.secretName="cert")", "serverName: \"pmu-pmu-exporter.tools.svc\"", kMonitor},
    {R"(tls.serverName="pmu.example.org")", "serverName: \"pmu.example.org\"", kSecureMonitor},
    {kUsers, "basic_auth_users:\n      me: $2b$04$"},
    {R"(basicAuth.secretName="login")", "{name: \"login\", key: password}", kMonitor},
    {"captures.enabled=true", "--web.enable-captures", kUsers},
    {"captures.allowUnauthenticated=true,captures.enabled=true", "--web.allow-unauthenticated"},
    {"captures.maxSizeMiB=1048576", "--captures.max-size=1048576MiB", kOpenCaptures},
    {"service.enabled=true", "kind: Service\n", "service.enabled=false"},
    {R"(service.annotations={"a":"b"})", "annotations:\n    a: b"},
    {R"(prometheusRelease="kps")", "release: kps", kMonitor},
    {kMonitor, "podMetricsEndpoints:"},
    {"serviceMonitor.enabled=true", "  endpoints:"},
    {R"(scrape.interval="1m")", "interval: 1m", kMonitor},
    {R"(scrape.timeout="3s")", "scrapeTimeout: 3s", kMonitor},
    {R"(scrape.relabelings=[{"action":"keep"}])", "job\n        - action: keep", kMonitor},
    {R"(scrape.metricRelabelings=[{"action":"drop"}])", "metricRelabelings:", kMonitor},
    {"prometheusRule.enabled=true", "kind: PrometheusRule"},
    {kDashboards, "grafana_dashboard: \"1\""},
    {R"(dashboards.namespace="grafana")", "namespace: \"grafana\"", kDashboards},
    {R"(dashboards.labels={"team":7})", "team: \"7\"", kDashboards},
    {R"(dashboards.annotations={"grafana_folder":"PMU"})", "grafana_folder: PMU", kDashboards},
    {"networkPolicy.enabled=true", "policyTypes: [Ingress, Egress]"},
    {R"(networkPolicy.from=[{"podSelector":{}}])", "- podSelector", "networkPolicy.enabled=true"},
    {R"(resources.limits.memory="1Gi")", "memory: 1Gi"},
    {"probes.periodSeconds=33", "periodSeconds: 33"},
    {"probes.timeoutSeconds=7", "timeoutSeconds: 7"},
    {R"(tolerations=[{"key":"gpu"}])", "tolerations:\n      - key: gpu"},
    {R"(nodeSelector={"metal":"yes"})", "metal: \"yes\""},
    {R"(affinity={"nodeAffinity":{}})", "affinity:\n        nodeAffinity"},
    {R"(priorityClassName="high")", "priorityClassName: high"},
    {R"(updateStrategy.type="OnDelete")", "type: OnDelete"},
    {"hostNetwork=true", "hostNetwork: true"},
    {R"(serviceAccountName="pmu")", "serviceAccountName: pmu"},
    {R"(podLabels={"team":"hpc"})", "        team: hpc"},
    {R"(podAnnotations={"a":"b"})", "annotations:\n        a: b"},
    {R"(securityContext.seccompProfile.type="Unconfined")", "type: Unconfined"},
    {R"(extraVolumes=[{"name":"tables"}])", "\n        - name: tables"},
    {R"(extraVolumeMounts=[{"name":"tables"}])", "\n            - name: tables"},
    {R"(nameOverride="counters")", "name: pmu-counters"},
    {R"(fullnameOverride="counters")", "name: counters"},
});

bool has_option(const std::string& key) {
  return std::ranges::any_of(kOptions, [&](const Option& option) {
    return option.value.starts_with(key + "=") || option.value.starts_with(key + ".");
  });
}

TEST_F(Chart, RendersEveryOption) {
  std::map<std::string, std::string> without;
  for (const Option& option : kOptions) {
    const std::string with{option.with};
    if (!without.contains(with)) without[with] = render(with);
    const std::string manifests = render((with.empty() ? "" : with + ",") + option.value.data());
    EXPECT_TRUE(manifests.find(option.text) != std::string::npos) << option.value;
    EXPECT_TRUE(without[with].find(option.text) == std::string::npos) << option.value;
    EXPECT_EQ(of_kind("DaemonSet", manifests).size(), 1) << option.value;
  }
}

TEST(Options, CoverEveryKeyOfTheSchema) {
  const YAML::Node values = YAML::LoadFile(source_path("helm/pmu-exporter/values.yaml"));
  const YAML::Node schema = YAML::LoadFile(source_path("helm/pmu-exporter/values.schema.json"));
  for (const auto& value : values) {
    const std::string key = value.first.Scalar();
    EXPECT_TRUE(has_option(key)) << key;
    // The rest are passed on whole.
    if (key == "config" || !schema["properties"][key]["properties"]) continue;
    for (const auto& inner : value.second) {
      EXPECT_TRUE(has_option(key + "." + inner.first.Scalar())) << key << "." << inner.first;
    }
  }
}

}  // namespace
}  // namespace pmu::test
