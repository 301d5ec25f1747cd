#include "cgroups/runtimes/containerd.h"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <csignal>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include "cgroups/runtimes/grpc_channel.h"
#include "cgroups/runtimes/scratch_host.h"
#include "support/results.h"

namespace pmu::test {
namespace {

using ProtoFields = std::initializer_list<std::pair<unsigned, std::string>>;

std::string proto(ProtoFields fields) {
  std::string bytes;
  protozero::pbf_writer writer{bytes};
  for (const auto& [number, value] : fields) writer.add_bytes(number, value);
  return bytes;
}

}  // namespace

Containerd::Containerd(const TestCgroup& top) : top_(top) {
  enter_scratch_host();
  files_.write("config.toml", fmt::format(R"(version = 2
root = "/run/root"
state = "/run/state"
disabled_plugins = ["io.containerd.internal.v1.opt"]
grpc.address = "{}"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{}"
disable_apparmor = true
restrict_oom_score_adj = true
containerd.snapshotter = "native"
cni.conf_dir = "/run/cni"
)",
                                          socket(), kImage));
  start();
  import_image();
}

Containerd::~Containerd() {
  try {
    if (!daemon_) start();
    signal(SIGCONT);
    for (const std::string& sandbox : sandboxes_) call("RemovePodSandbox", proto({{1, sandbox}}));
    stop();
    remove_from_other_hierarchies(top_);
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

void Containerd::start() {
  daemon_ =
      std::make_unique<Program>(Arguments{"containerd", "--config", files_.path("config.toml")});
  const auto answers = [this] {
    try {
      call("Version", "");
      return true;
    } catch (const std::runtime_error&) {
      return false;
    }
  };
  if (!eventually(answers))
    throw std::runtime_error{"containerd did not start:\n" + daemon_->err()};
}

void Containerd::stop() {
  signal(SIGTERM);
  daemon_->child().wait();
  daemon_.reset();
}

void Containerd::import_image() {
  image_id_ = "sha256:" + shell(fmt::format(R"sh(
    mkdir /run/image && cd /run/image && tar -cf layer.tar -C /bin busybox
    printf '{{"architecture": "%s", "os": "linux", "config": {{"Cmd": ["/busybox", "sleep", "150"]}},
      "rootfs": {{"type": "layers", "diff_ids": ["sha256:%s"]}}}}' \
      "$(dpkg --print-architecture)" "$(sha256sum layer.tar | cut -c-64)" >config.json
    echo '[{{"Config": "config.json", "RepoTags": ["{}"], "Layers": ["layer.tar"]}}]' >manifest.json
    tar -c ./* | ctr -a {} -n k8s.io images import --no-unpack - >&2
    sha256sum config.json | cut -c-64)sh",
                                            kImage, socket()));
  const auto known = [this] {
    auto stream =
        value_of(UnixStream::connect(socket(), Clock::now() + std::chrono::seconds{30}, {}));
    return !value_of(GrpcChannel{std::move(stream)}.call("/runtime.v1.ImageService/ListImages", ""))
                .empty();
  };
  if (!eventually(known)) throw std::runtime_error{"the image did not arrive:\n" + daemon_->err()};
}

Containerd::Pod Containerd::run_pod(const std::string& name, const std::string& uid) {
  // NamespaceOption {network: NODE, pid: CONTAINER}, which needs no network plugin.
  const std::string namespaces = "\x08\x02\x10\x01";
  const std::string pod = proto({{1, proto({{1, name}, {2, uid}, {3, "shop"}})},
                                 {6, proto({{1, "app.kubernetes.io/name"}, {2, "storefront"}})},
                                 {8, proto({{1, top_.id() + "/kubepods/burstable/pod" + uid},
                                            {2, proto({{1, namespaces}})}})}});
  const std::string sandbox = sandboxes_.emplace_back(call("RunPodSandbox", proto({{1, pod}})));
  const std::string config = proto({{1, proto({{1, "app"}})},
                                    {2, proto({{1, image_id_}})},
                                    {6, proto({{1, "SECRET"}, {2, "hunter2"}})},
                                    {10, proto({{1, "SECRET"}, {2, "hunter2"}})},
                                    {15, proto({{2, proto({{3, namespaces}})}})}});
  const std::string container =
      call("CreateContainer", proto({{1, sandbox}, {2, config}, {3, pod}}));
  call("StartContainer", proto({{1, container}}));
  return {sandbox, container};
}

std::string Containerd::socket() const {
  return files_.path("run/containerd/containerd.sock");
}

std::string Containerd::call(const std::string& method, const std::string& request) const {
  GrpcChannel channel{
      value_of(UnixStream::connect(socket(), Clock::now() + std::chrono::minutes{1}, {}))};
  const auto reply = channel.call("/runtime.v1.RuntimeService/" + method, request);
  if (!reply)
    throw std::runtime_error{method + ": " + reply.error().message() + "\n" + daemon_->err()};
  protozero::pbf_reader reader{*reply};
  return reader.next(1) ? reader.get_string() : "";
}

}  // namespace pmu::test
