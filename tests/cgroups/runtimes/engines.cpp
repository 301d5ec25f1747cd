#include "cgroups/runtimes/engines.h"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <csignal>

#include "base/os/files.h"
#include "cgroups/runtimes/scratch_host.h"

namespace pmu::test {

ContainerEngine::ContainerEngine(std::string name, const TestCgroup& top)
    : name_(std::move(name)), top_(top) {
  enter_scratch_host();
  if (name_ == "docker") {
    // Without a bridge it would remove the machine's own.
    daemon_.emplace(Arguments{"unshare", "--net", "dockerd", "--data-root=/run/data",
                              "--storage-driver=vfs", "--bridge=none", "--iptables=false",
                              "--ip-forward=false", "--exec-opt=native.cgroupdriver=cgroupfs",
                              "--cgroup-parent=" + top.id() + "/docker"});
  } else {
    shell(R"(printf '%s\n' '[engine]' 'cgroup_manager="cgroupfs"' 'events_logger="file"' \
      '[containers]' 'default_ulimits=[]' >/run/containers.conf
      printf '%s\n' '[storage]' 'driver="vfs"' 'graphroot="/run/data"' 'runroot="/run/state"' \
      >/run/storage.conf; mkdir /run/podman)");
    ::setenv("CONTAINERS_CONF", "/run/containers.conf", 1);
    ::setenv("CONTAINERS_STORAGE_CONF", "/run/storage.conf", 1);
  }
  if (daemon_ && !eventually([] { return run({"docker", "info"}).status == 0; })) {
    throw std::runtime_error{"dockerd did not start:\n" + daemon_->err()};
  }
  shell(fmt::format("tar -c -C /bin busybox | {} import - {}", name_, kImage));
  if (daemon_) return;
  daemon_.emplace(
      Arguments{"podman", "system", "service", "--time=0", "unix:///run/podman/podman.sock"});
  if (!eventually([] { return path_exists("/run/podman/podman.sock"); })) {
    throw std::runtime_error{"Podman's service did not start:\n" + daemon_->err()};
  }
}

ContainerEngine::~ContainerEngine() {
  try {
    shell(name_ == "docker" ? "docker ps -aq | xargs -r docker rm -f"
                            : "podman pod rm -af -t0; podman rm -af -t0");
    daemon_->child().signal(SIGTERM);
    daemon_->child().wait();
    remove_from_other_hierarchies(top_);
  } catch (const std::exception& error) {
    ADD_FAILURE() << error.what();
  }
}

std::string ContainerEngine::operator()(const Arguments& arguments) const {
  const Outcome outcome = run(Arguments{name_} + arguments);
  if (outcome.status == 0) return outcome.out;
  throw std::runtime_error{fmt::format("{} {}\n{}", name_, fmt::join(arguments, " "), outcome.err)};
}

void ContainerEngine::run_container(const Arguments& flags, const Arguments& command) const {
  (*this)(Arguments{"run", "--network=none", "--ulimit=nofile=1024", "--ulimit=nproc=1024"} +
          flags + Arguments{kImage, "/busybox"} + command);
}

}  // namespace pmu::test
