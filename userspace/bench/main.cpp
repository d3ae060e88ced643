// SPDX-License-Identifier: MIT
// usage: bench [COST]
// Prints chainpmu's costs beside its peers'. Documentation/cost.md has the method. A board with
// our own interrupt has no in-tree driver, so there COST gives what a sample costs with that.
#include "cost.hpp"

#include <linux/chainpmu.h>

#include <cstdio>
#include <fstream>
#include <string>

namespace {

using namespace bench;

void compare(const char* what, double ours, const char* peer, double theirs)
{
    std::printf("%-40s %8.0f %8.0f %6.2f  %s\n", what, ours, theirs, ours / theirs, peer);
}

void report(const char* what, double ours)
{
    std::printf("%-40s %8.0f\n", what, ours);
}

} // namespace

int main(int argc, char** argv)
try {
    if (argc == 2) {
        compare("sample on overflow", sample(driver::chainpmu), "in-tree", std::stod(argv[1]));
        return 0;
    }

    bool chaining = false;
    std::ifstream(CHAINPMU_SYSFS_DIR "/caps/chaining") >> chaining;
    std::printf("%-40s %8s %8s %6s\n", "instructions", "chainpmu", "peer", "ratio");

    const double libperf = libperf_read(driver::in_tree);
    compare("direct read, one counter", library_value(false), "libperf on in-tree", libperf);
    compare("direct read, with times", library_read(), "libperf on in-tree", libperf);
    compare("direct read by libperf", libperf_read(driver::chainpmu), "libperf on in-tree",
            libperf);
    if (chaining) {
        compare("direct read, chained pair", library_value(true),
                "read() on in-tree, with the host", read_system_call(driver::in_tree, true));
    }
    compare("read()", read_system_call(driver::chainpmu, false), "in-tree",
            read_system_call(driver::in_tree, false));

    const double software = context_switch(driver::software);
    compare("switch with 4 events, driver's share", context_switch(driver::chainpmu) - software,
            "in-tree", context_switch(driver::in_tree) - software);
    compare("the same with rdpmc events", context_switch(driver::chainpmu, true) - software,
            "in-tree", context_switch(driver::in_tree, true) - software);
    compare("sample by timer", sample(driver::chainpmu), "in-tree", sample(driver::in_tree));
    report("overhead that measure() counts", library_measure_overhead());

    report("timer wake-ups a second, native", timer_wake_ups(0x11, false));
    if (chaining) {
        report("timer wake-ups a second, chained", timer_wake_ups(0x08, true));
    }
    report("timer wake-ups a second, widened", timer_wake_ups(0x08, false));
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
