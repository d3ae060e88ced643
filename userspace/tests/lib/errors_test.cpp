// SPDX-License-Identifier: MIT
#include "../seccomp.hpp"
#include "../throws.hpp"
#include "counting/open_errors.hpp"

#include <chainpmu/chainpmu.hpp>

#include <unistd.h>

#include <thread>

namespace {

using chainpmu::target;

static_assert(!std::is_copy_constructible_v<chainpmu::counter> &&
              std::is_nothrow_move_constructible_v<chainpmu::counter> &&
              !std::is_copy_constructible_v<chainpmu::group<2>> &&
              std::is_nothrow_move_assignable_v<chainpmu::group<2>>);
// Programs allocate these themselves, so a new release cannot change their sizes.
static_assert(sizeof(chainpmu::options) == 64);
static_assert(sizeof(void*) != 8 || sizeof(chainpmu::count) == 32);

auto opening(int error, target target, bool kernel, int paranoid)
{
    return [=] {
        perf_event_attr attr{};
        attr.exclude_kernel = kernel ? 0 : 1;
        chainpmu::detail::fail_to_open(error, {"cycles", attr, target, nullptr, paranoid});
    };
}

TEST(Errors, ParanoidNamesTheLevelThatWouldDo)
{
    EXPECT_TRUE(throws(EACCES, {"is 3", "paranoid=2"}, opening(EACCES, {}, false, 3)));
    EXPECT_TRUE(throws(EACCES, {"is 2", "paranoid=1"}, opening(EACCES, {}, true, 2)));
    EXPECT_TRUE(throws(EACCES, {"paranoid=0"}, opening(EACCES, target::cpu(0), false, 1)));
}

TEST(Errors, ParanoidIsNotBlamedForOtherRefusals)
{
    EXPECT_TRUE(throws(EACCES, {"policy"}, opening(EACCES, target::process(getpid()), false, 2)));
    EXPECT_TRUE(throws(EPERM, {"container"}, opening(EPERM, {}, false, 2)));
    EXPECT_TRUE(throws(EMFILE, {"descriptor", "ulimit -"}, opening(EMFILE, {}, false, 2)));
}

TEST(Errors, ASeccompFilterIsNamed)
{
    for (const int code : {EPERM, ENOSYS}) {
        std::thread([code] {
            filter_perf_event_open(static_cast<unsigned int>(code));
            EXPECT_TRUE(throws(code, {"seccomp filter"},
                               [] { const chainpmu::counter one("task-clock"); }));
            EXPECT_TRUE(throws(code, {"seccomp filter"},
                               [] { const chainpmu::sampler one("task-clock"); }));
        }).join();
    }
}

TEST(Errors, NumberOfEventsIsCheckedBeforeAnythingOpens)
{
    for (const std::size_t size : {0U, 129U}) {
        EXPECT_TRUE(throws(EINVAL, {"1 to 128"}, [&] {
            const chainpmu::event_set set(std::vector<chainpmu::event>(size, "cycles"));
        }));
    }
}

TEST(Errors, AnOptionOfALaterReleaseIsNotIgnored)
{
    EXPECT_TRUE(throws(EINVAL, {"upgrade"},
                       [] { const chainpmu::counter counter({.reserved = {1}}, "cycles"); }));
}

TEST(Errors, ASamplerChecksWhatACounterChecks)
{
    const auto both_throw = [](int code, const char* phrase, const char* event,
                               const chainpmu::options& options) {
        EXPECT_TRUE(throws(code, {phrase}, [&] { const chainpmu::counter one(options, event); }));
        EXPECT_TRUE(
            throws(code, {phrase}, [&] { const chainpmu::sampler one(event, {}, options); }));
    };

    both_throw(EINVAL, "upgrade", "task-clock", {.reserved = {1}});
    both_throw(EINVAL, "start_on_exec", "task-clock", {.start_on_exec = true});
    both_throw(ENODEV, "no CPU -1", "task-clock", {.target = target::cpu(-1)});
    both_throw(ENODEV, "no CPU 99999", "task-clock", {.target = target::cpu(99'999)});
    both_throw(ESRCH, "no process", "task-clock", {.target = target::process(99'999'999)});
    both_throw(ENOENT, "the modifier 'z'", "task-clock:z", {});
}

TEST(Errors, AProfileTakesNoTarget)
{
    EXPECT_TRUE(throws(EINVAL, {"options.target"}, [] {
        const chainpmu::profile profile({"cycles"}, {.target = target::cpu(0)});
    }));
}

} // namespace
