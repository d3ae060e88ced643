// SPDX-License-Identifier: MIT
#pragma once

#include <gtest/gtest.h>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>

// For the calling thread and its children, as a container's runtime does.
inline void filter_perf_event_open(unsigned int code)
{
    std::array<sock_filter, 4> steps{
        {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
         BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_perf_event_open, 0, 1),
         BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | code), BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW)}};
    const sock_fprog program{steps.size(), steps.data()};
    ASSERT_EQ(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ASSERT_EQ(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program), 0);
}
