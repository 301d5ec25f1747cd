// What the chart adds for the collectors that need more of the host.
#include <set>

#include "deploy/chart.h"

namespace pmu::test {
namespace {

using Facts = std::set<std::string>;

/// Each scalar as `path=value`. An element of a list goes by its name.
void flatten(const YAML::Node& node, const std::string& path, Facts& facts) {
  if (node.IsScalar()) facts.insert(path + "=" + node.Scalar());
  for (const auto& child : node) {
    if (node.IsMap()) {
      flatten(child.second, path + "/" + child.first.Scalar(), facts);
    } else {
      flatten(child, child.IsMap() && child["name"] ? path + "/" + child["name"].Scalar() : path,
              facts);
    }
  }
}

/// What the second rendering adds to the pod, and with a minus what it takes away.
Facts change(const std::string& before, const std::string& after) {
  Facts old_facts;
  Facts facts;
  flatten(only("DaemonSet", before)["spec"]["template"], "", old_facts);
  flatten(only("DaemonSet", after)["spec"]["template"], "", facts);
  for (const std::string& fact : old_facts) {
    if (facts.erase(fact) == 0) facts.insert("-" + fact);
  }
  return facts;
}

std::string in_container(const std::string& fact) {
  return "/spec/containers/pmu-exporter/" + fact;
}

TEST_F(Chart, GivesResctrlTheHostsPidsAndOneWritableDirectory) {
  EXPECT_EQ(change(render(), render("resctrlMetrics=true")),
            (Facts{"/spec/hostPID=true", in_container("args=--collector.resctrl"),
                   in_container("args=--path.resctrl=/resctrl"),
                   in_container("securityContext/capabilities/add=DAC_OVERRIDE"),
                   in_container("volumeMounts/resctrl/name=resctrl"),
                   in_container("volumeMounts/resctrl/mountPath=/resctrl"),
                   in_container("volumeMounts/resctrl/mountPropagation=HostToContainer"),
                   "/spec/volumes/resctrl/name=resctrl",
                   "/spec/volumes/resctrl/hostPath/path=/sys/fs/resctrl",
                   "/spec/volumes/resctrl/hostPath/type=Directory"}));
}

TEST_F(Chart, LetsRdmaEnterNetworkNamespaces) {
  EXPECT_EQ(change(render(), render("rdmaMetrics=true")),
            (Facts{"/spec/hostPID=true", in_container("args=--collector.rdma"),
                   in_container("securityContext/capabilities/add=SYS_ADMIN"),
                   in_container("securityContext/capabilities/add=SYS_PTRACE"),
                   in_container("securityContext/appArmorProfile/type=Unconfined")}));
  const YAML::Node pod =
      only("DaemonSet", render("rdmaMetrics=true,perfEventParanoid=3"))["spec"]["template"]["spec"];
  EXPECT_THAT(strings(pod["containers"][0]["securityContext"]["capabilities"]["add"]),
              testing::ElementsAre("SYS_ADMIN", "SYS_PTRACE"));
}

TEST_F(Chart, LetsASiteWithSharedAdaptersKeepRdmaConfined) {
  const std::string confined = R"(securityContext.capabilities.add=["PERFMON","BPF"],)"
                               R"(securityContext.appArmorProfile={"type":"RuntimeDefault"})";
  EXPECT_EQ(change(render(confined), render(confined + ",rdmaMetrics=true")),
            (Facts{"/spec/hostPID=true", in_container("args=--collector.rdma")}));
}

TEST_F(Chart, TellsAnOldClusterOfAppArmorInAnAnnotation) {
  const Outcome old = helm({"template", "--kube-version=1.29.0", "pmu"}, "rdmaMetrics=true");
  EXPECT_THAT(old.out, testing::HasSubstr("apparmor.security.beta.kubernetes.io/pmu-exporter: "
                                          "unconfined"))
      << old.err;
  EXPECT_THAT(old.out, testing::Not(testing::HasSubstr("appArmorProfile")));
}

TEST_F(Chart, LeavesBothCollectorsOffWithTheValuesOfAnOlderRelease) {
  EXPECT_EQ(render("resctrlMetrics=null,rdmaMetrics=null"), render());
}

}  // namespace
}  // namespace pmu::test
