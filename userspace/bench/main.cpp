// SPDX-License-Identifier: MIT
// usage: bench [INSTRUCTIONS REGISTERS BARRIERS]
// Prints chainpmu's costs beside its peers'. Documentation/development/cost.md has the method.
// On a board where the in-tree driver cannot sample by itself, the arguments say what a sample
// costs with that driver on a sound one. Only samples and the load are then measured.
#include "cost.hpp"

#include <linux/chainpmu.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <string>

namespace {

using namespace bench;

void print_heading()
{
    std::printf("%-38s %20s %20s\n", "", "chainpmu", "peer");
    std::printf("%-38s %8s %5s %5s %8s %5s %5s %6s\n", "", "instrs", "regs", "ISBs", "instrs",
                "regs", "ISBs", "ratio");
}

void report(const char* what, const cost& ours, const char* end = "\n")
{
    std::printf("%-38s %8.0f %5.0f %5.0f%s", what, ours.instructions, ours.registers, ours.barriers,
                end);
}

void report(const char* what, double ours)
{
    std::printf("%-38s %8ld\n", what, std::lround(ours));
}

void compare(const char* what, const cost& ours, const char* peer, const cost& theirs)
{
    report(what, ours, "");
    std::printf(" %8.0f %5.0f %5.0f %6.2f  %s\n", theirs.instructions, theirs.registers,
                theirs.barriers, ours.instructions / theirs.instructions, peer);
}

void compare_reads(bool chaining)
{
    const cost libperf = libperf_read(driver::in_tree);
    const cost value = library_value(false);

    compare("value()", value, "libperf on in-tree", libperf);
    compare("value()", value, "PAPI_read on in-tree", papi_read());
    compare("the same from C", library_value_from_c(), "libperf on in-tree", libperf);
    compare("read(), with times", library_read(), "libperf on in-tree", libperf);
    compare("direct read by libperf", libperf_read(driver::chainpmu), "libperf on in-tree",
            libperf);
    if (chaining) {
        compare("value() of a chained pair", library_value(true),
                "read() on in-tree, with the host", read_system_call(driver::in_tree, true));
    }
    compare("the system call read()", read_system_call(driver::chainpmu, false), "in-tree",
            read_system_call(driver::in_tree, false));
}

void compare_switch(const char* what, meanwhile between, bool direct_reader)
{
    const cost software = context_switch(driver::software, between);
    compare(what, context_switch(driver::chainpmu, between, direct_reader) - software, "in-tree",
            context_switch(driver::in_tree, between, direct_reader) - software);
}

void compare_switches_and_samples()
{
    compare_switch("switch with 4 events, driver's share", meanwhile::nothing, false);
    compare_switch("the same, after a timer interrupt", meanwhile::timer_interrupt, false);
    compare_switch("the same, between two counted tasks", meanwhile::counted_task, false);
    compare_switch("switch with 4 rdpmc events", meanwhile::nothing, true);
    compare_switch("the same, after a timer interrupt", meanwhile::timer_interrupt, true);

    compare("sample through in-tree", sample(driver::chainpmu), "in-tree", sample(driver::in_tree));
}

void compare_own_samples(const cost& in_tree)
{
    bool has_interrupt = false;
    std::ifstream(CHAINPMU_SYSFS_DIR "/caps/interrupt") >> has_interrupt;
    const cost ours = sample(driver::chainpmu);

    compare(has_interrupt ? "sample on overflow" : "sample by timer", ours, "in-tree", in_tree);
    if (!has_interrupt) {
        compare("the same", ours, "cpu-clock", sample(driver::software));
    }
}

} // namespace

int main(int argc, char** argv)
try {
    check_tally();
    // Before Linux 6.2, the module stays once it has counted a task.
    report("microseconds to load, with one CPU", microseconds_to_load());
    if (argc == 4) {
        compare_own_samples({std::stod(argv[1]), std::stod(argv[2]), std::stod(argv[3])});
        return 0;
    }

    bool chaining = false;
    std::ifstream(CHAINPMU_SYSFS_DIR "/caps/chaining") >> chaining;
    print_heading();
    compare_reads(chaining);
    compare_switches_and_samples();

    report("measure() counts, of one event", library_measure_overhead(1));
    report("measure() counts, of a group of four", library_measure_overhead(4));
    report("a thread's first region", first_region());
    report("any later region", later_region());
    report("bytes kept for a finished thread", bytes_per_finished_thread(false));
    report("the same, if they are merged", bytes_per_finished_thread(true));
    report("timer wake-ups a second, native", timer_wake_ups(0x11, false));
    if (chaining) {
        report("timer wake-ups a second, chained", timer_wake_ups(0x08, true));
    }
    report("timer wake-ups a second, widened", timer_wake_ups(0x08, false));
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
