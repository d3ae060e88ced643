// SPDX-License-Identifier: MIT
#include "fake_machine.hpp"
#include "resolve/resolver.hpp"

namespace {

class Crowding : public testing::Test {
protected:
    void SetUp() override
    {
        machine.add_arm_cpus({"0x410fd034"});
        machine.add_pmu("armv8_pmuv3", {{"type", "8"}, {"cpus", "0"}});
        machine.add_pmu("chainpmu", {{"type", "9"},
                                     {"caps/counters", "6"},
                                     {"caps/cycle_counter", "1"},
                                     {"caps/ownership", "shared"},
                                     {"in_tree_counters", "0x00000000"}});
    }

    void set(const std::string& file, const std::string& value) const
    {
        machine.add_pmu("chainpmu", {{file, value}});
    }

    [[nodiscard]] std::string driver_of(const std::vector<chainpmu::event>& events,
                                        const chainpmu::options& options = {}) const
    {
        chainpmu::detail::resolver resolver(machine.discover());
        const auto specs = resolver.read(events);
        resolver.avoid_crowding(specs, options);
        return resolver.pmus_for(specs).front().name;
    }

    static std::vector<chainpmu::event> raw(std::size_t count)
    {
        std::vector<chainpmu::event> events(count, "r08");
        return events;
    }

    fake_machine machine;
};

TEST_F(Crowding, TheModuleCountsWhileThereIsRoom)
{
    EXPECT_EQ(driver_of(raw(20)), "chainpmu");
    set("in_tree_counters", "0x0000000f");
    EXPECT_EQ(driver_of({"r08", "r08", "cycles", "page-faults"}), "chainpmu");
    EXPECT_EQ(driver_of(raw(3)), "armv8_pmuv3");
    set("in_tree_counters", "0x8000000f");
    EXPECT_EQ(driver_of({"r08", "r08", "cycles"}), "armv8_pmuv3");
}

TEST_F(Crowding, AWholeCpuIsNeverFilled)
{
    const chainpmu::options cpu{.target = chainpmu::target::cpu(0)};
    EXPECT_EQ(driver_of(raw(5), cpu), "chainpmu");
    EXPECT_EQ(driver_of(raw(6), cpu), "armv8_pmuv3");

    machine.write("sys/module/chainpmu/parameters/keep_free", "2");
    set("caps/counters", "4");
    EXPECT_EQ(driver_of(raw(4), cpu), "chainpmu");
    EXPECT_EQ(driver_of(raw(5)), "armv8_pmuv3");
}

TEST_F(Crowding, WhatOnlyTheModuleHasStaysWithIt)
{
    set("in_tree_counters", "0x0000003f");
    EXPECT_EQ(driver_of({"r08"}), "armv8_pmuv3");
    EXPECT_EQ(driver_of({"r08", "chainpmu/event=8/"}), "chainpmu");
    EXPECT_EQ(driver_of({"instructions/long/"}), "chainpmu");
    EXPECT_EQ(driver_of({"r08"}, {.chained = true}), "chainpmu");
    set("caps/ownership", "mixed");
    EXPECT_EQ(driver_of({"r08"}), "chainpmu");
}

} // namespace
