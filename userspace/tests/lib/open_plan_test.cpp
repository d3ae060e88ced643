// SPDX-License-Identifier: MIT
#include "counting/open_plan.hpp"

#include <gtest/gtest.h>

#include <unistd.h>

#include <future>

namespace {

TEST(OpenPlan, AThreadThatStartsMeanwhileIsOpenedExactlyOnce)
{
    const chainpmu::detail::resolver resolver;
    const chainpmu::detail::open_plan plan(resolver, resolver.read({"task-clock"}),
                                           {.target = chainpmu::target::process(getpid())});
    std::promise<void> finish;
    std::future<pid_t> latecomer;
    std::vector<pid_t> opened;

    plan.open_each_task([&] { opened.clear(); },
                        [&](pid_t task) {
                            opened.push_back(task);
                            if (!latecomer.valid()) {
                                latecomer = std::async(std::launch::async, [&] {
                                    finish.get_future().wait();
                                    return gettid();
                                });
                            }
                        });
    finish.set_value();

    EXPECT_EQ(std::count(opened.begin(), opened.end(), latecomer.get()), 1);
    EXPECT_EQ(std::count(opened.begin(), opened.end(), getpid()), 1);
}

} // namespace
