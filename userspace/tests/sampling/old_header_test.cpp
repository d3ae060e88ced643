// SPDX-License-Identifier: MIT
// This file and the library's data_source are built against a header whose SNOOPX shift is 37.
#include <chainpmu/data_source.hpp>

#include <linux/perf_event.h>

#include <cstdio>

static_assert(PERF_MEM_S(SNOOPX, FWD) == PERF_MEM_S(REMOTE, REMOTE), "the header lacks the fault");

int main()
{
    using chainpmu::data_source;
    using chainpmu::memory_snoop;

    // As such a kernel's bit-field has them.
    perf_mem_data_src remote{};
    remote.mem_remote = 1;
    perf_mem_data_src forwarded{};
    forwarded.mem_snoopx = PERF_MEM_SNOOPX_FWD;

    int failures = 0;
    const auto expect = [&failures](bool holds, const char* what) {
        std::printf("%s: %s\n", holds ? "ok" : "FAILED", what);
        failures += holds ? 0 : 1;
    };
    expect(data_source(remote.val).is_remote(), "remote is remote");
    expect(data_source(remote.val).snoop().empty(), "remote is no snoop");
    expect(data_source(forwarded.val).snoop() == memory_snoop::forwarded, "forwarded is forwarded");
    expect(!data_source(forwarded.val).is_remote(), "forwarded is not remote");
    expect(data_source().with(memory_snoop::forwarded).value() == forwarded.val, "it encodes so");
    return failures;
}
