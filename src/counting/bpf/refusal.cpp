#include "counting/bpf/refusal.h"

#include <bpf/bpf.h>
#include <bpf/btf.h>
#include <bpf/libbpf.h>
#include <fmt/core.h>
#include <linux/capability.h>
#include <sys/resource.h>

#include <cerrno>
#include <memory>
#include <vector>

#include "base/os/capabilities.h"
#include "base/os/files.h"

namespace pmu {
namespace {

constexpr const char* kLoading = "loading the BPF program";

bool loads(std::vector<bpf_insn> program) {
  program.push_back({.code = BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_0});
  program.push_back({.code = BPF_JMP | BPF_EXIT});
  return static_cast<bool>(Fd{bpf_prog_load(BPF_PROG_TYPE_RAW_TRACEPOINT, nullptr, "GPL",
                                            program.data(), program.size(), nullptr)});
}

bool may_use_bpf() {
  return Fd{bpf_map_create(BPF_MAP_TYPE_ARRAY, nullptr, 4, 4, 1, nullptr)} && loads({});
}

/// A locked-down kernel hides this helper. Every kernel with ring buffers has it.
bool is_locked_down() {
  return libbpf_probe_bpf_map_type(BPF_MAP_TYPE_RINGBUF, nullptr) == 1 &&
         !loads({{.code = BPF_ALU64 | BPF_MOV | BPF_X, .dst_reg = BPF_REG_1, .src_reg = BPF_REG_10},
                 {.code = BPF_ALU64, .dst_reg = BPF_REG_1, .imm = -8},  // BPF_ADD is 0
                 {.code = BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_2, .imm = 8},
                 {.code = BPF_ALU64 | BPF_MOV, .dst_reg = BPF_REG_3},
                 {.code = BPF_JMP | BPF_CALL, .imm = BPF_FUNC_probe_read_kernel}});
}

/// The limit on locked memory, if that can be why the kernel said EPERM. Since Linux 5.11 BPF's
/// memory is charged to the cgroup instead, and this structure is gone.
std::optional<rlim_t> limit_in_the_way() {
  const auto held = held_capabilities();
  rlimit limit{};
  if (!held || !((*held)[CAP_SYS_ADMIN] || ((*held)[CAP_BPF] && (*held)[CAP_PERFMON])) ||
      ::getrlimit(RLIMIT_MEMLOCK, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) {
    return std::nullopt;
  }
  const std::unique_ptr<btf, void (*)(btf*)> types{btf__load_vmlinux_btf(), btf__free};
  if (!types || btf__find_by_name(types.get(), "bpf_map_memory") <= 0) return std::nullopt;
  return limit.rlim_cur;
}

void blame_old_kernel(Error& error) {
  error.reason = Reason::kNotSupported;
  error.remedy = path_exists("/sys/kernel/btf/vmlinux")
                     ? "use Linux 5.10 or later; PMU_EXPORTER_BPF_DEBUG=1 prints the details"
                     : "use Linux 5.10 or later with BTF: /sys/kernel/btf/vmlinux is missing";
}

}  // namespace

Error bpf_error(std::string_view action, int error_number) {
  Error error = errno_error("", error_number);
  error.cause = fmt::format("{}: {}", action, error.cause);
  if (error_number == EPERM) {
    error.remedy = "grant CAP_BPF beside CAP_PERFMON, and let the seccomp profile allow bpf";
  } else if (error_number == EACCES) {
    error.cause += ", which comes from a security module such as SELinux";
    error.remedy = "let its policy allow bpf and perf_event; the audit log has the denial";
  } else if (error_number == ENOMEM) {
    error.remedy = "raise the exporter's memory limit";
  } else if (error.reason == Reason::kDescriptorLimit) {
    error.remedy = "raise the hard limit on descriptors (LimitNOFILE=, ulimit -Hn)";
  } else {
    blame_old_kernel(error);
  }
  return error;
}

Error explain_load_failure(int error_number) {
  if (const auto limit = error_number == EPERM ? limit_in_the_way() : std::nullopt) {
    return {.reason = Reason::kPermission,
            .cause = fmt::format("this kernel counts BPF's memory as locked, and the limit on that "
                                 "is {} KiB",
                                 *limit / 1024),
            .remedy =
                "lift it: LimitMEMLOCK=infinity (systemd), --ulimit memlock=-1 (Docker), "
                "or CAP_SYS_RESOURCE (Kubernetes)"};
  }
  if ((error_number != EACCES && error_number != EINVAL) || !may_use_bpf()) {
    return bpf_error(kLoading, error_number);
  }
  if (is_locked_down()) {
    return {.reason = Reason::kPermission,
            .cause = "the kernel's lockdown, or a security module, forbids BPF to read its memory",
            .remedy = "boot with lockdown=integrity in place of lockdown=confidentiality"};
  }
  Error error{.cause = fmt::format("{}: the kernel's verifier refuses it", kLoading)};
  blame_old_kernel(error);
  return error;
}

}  // namespace pmu
