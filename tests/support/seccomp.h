#pragma once

#include <gtest/gtest.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>

#include <array>
#include <future>

namespace pmu::test {

/// Runs `work` where that system call meets that action. A filter cannot be lifted, but it binds
/// only its thread and that thread's children.
template <typename Work>
auto under_seccomp(std::uint32_t call, std::uint32_t action, Work work) {
  const auto filtered = [&] {
    std::array<sock_filter, 4> code{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                     BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1),
                                     BPF_STMT(BPF_RET | BPF_K, action),
                                     BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
    const sock_fprog filter{code.size(), code.data()};
    // Without privileges, the kernel takes a filter only from one who can gain none.
    if (::geteuid() != 0) ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
    EXPECT_EQ(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), 0);
    return work();
  };
  return std::async(std::launch::async, filtered).get();
}

}  // namespace pmu::test
