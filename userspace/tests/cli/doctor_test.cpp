// SPDX-License-Identifier: MIT
// What doctor makes of machines that no board here is.
#include "doctor/diagnosis.hpp"
#include "run_command.hpp"
#include "support/text.hpp"

#include <gtest/gtest.h>

#include <endian.h>

namespace chainpmu::cli::doctor {
namespace {

// The boards test the rest.
class Diagnosis : public testing::Test {
protected:
    Diagnosis()
    {
        machine.architecture = "aarch64";
        machine.online = {0, 1};
        machine.in_tree = {{"armv8_cortex_a55", {0, 1}}};
        machine.paranoid = 2;
    }

    [[nodiscard]] finding find(const std::string& id) const
    {
        for (const finding& each : diagnose(machine, tried)) {
            if (each.id == id) {
                return each;
            }
        }
        ADD_FAILURE() << "no finding " << id;
        return {};
    }

    survey machine;
    experiments tried;
};

TEST_F(Diagnosis, NamesTheCpusWhoseInterruptIsDead)
{
    tried.interrupts = {{0, true}, {1, false}};
    machine.module_installed = true;

    EXPECT_NE(find("interrupt.dead").text.find(" on CPU 1,"), std::string::npos);
    EXPECT_EQ(find("interrupt.dead").fix, "sudo modprobe chainpmu");
}

TEST_F(Diagnosis, JudgesEachCpusLoop)
{
    tried.loops = {{0, {loop_instructions + 3, 500}}, {1, {0, 0}}};

    EXPECT_TRUE(find("loop.right").text.starts_with("On CPU 0,"));
    EXPECT_TRUE(find("loop.wrong").text.starts_with("On CPU 1,"));
    EXPECT_EQ(find("loop.wrong").verdict, verdict::problem);
}

TEST_F(Diagnosis, AllowsForACoreThatCountsMoreAtEachBranch)
{
    tried.loops = {{0, {loop_instructions + 4 * loop_branches, 500'000}},
                   {1, {loop_instructions * 102 / 100, 500'000}}};
    EXPECT_TRUE(find("loop.right").text.starts_with("On CPU 0,"));
    EXPECT_TRUE(find("loop.wrong").text.starts_with("On CPU 1,"));

    tried.loops[1] = {loop_instructions - 2 * loop_branches, 500'000};
    EXPECT_TRUE(find("loop.wrong").text.starts_with("On CPU 1,"));
}

TEST_F(Diagnosis, LeavesAHealthyBigLittleToPlainPerf)
{
    machine.in_tree = {{"armv8_cortex_a55", {0}}, {"armv8_cortex_a76", {1}}};
    tried.access = access::user_mode;
    tried.interrupts = {{0, true}, {1, true}};
    tried.plain = {{0, trial::sampled}, {1, trial::sampled}};

    for (const std::string take_over : {"", "0", "1"}) {
        machine.module_loaded = !take_over.empty();
        machine.capabilities = {
            {"ownership", "shared"}, {"take_over", take_over}, {"interrupt", "1"}};
        for (const finding& each : diagnose(machine, tried)) {
            EXPECT_NE(each.verdict, verdict::problem) << each.id;
            EXPECT_EQ(each.fix.find("initcall_blacklist"), std::string::npos) << each.id;
            EXPECT_EQ(each.fix.find("chainpmu_cycles"), std::string::npos) << each.id;
        }
    }
    EXPECT_EQ(find("sampling.interrupt").verdict, verdict::ok);
}

TEST_F(Diagnosis, SaysWhichLinesWereFound)
{
    machine.module_loaded = true;
    machine.capabilities = {{"interrupt_source", "found"},
                            {"interrupt_lines", "0-2:PPI7 3:SPI100"}};
    EXPECT_TRUE(find("interrupt.found").text.ends_with("SPI 100 on CPU 3, PPI 7 on CPUs 0-2."));
}

TEST_F(Diagnosis, FailsWhereRecordDoes)
{
    tried.recording = {.error = "its cause"};
    EXPECT_EQ(find("record.fails").verdict, verdict::problem);
    EXPECT_TRUE(find("record.fails").text.ends_with(": its cause."));
}

TEST_F(Diagnosis, TellsAContainersPolicyFromTheSetting)
{
    EXPECT_EQ(find("access.blocked").verdict, verdict::problem);
    machine.paranoid = 4;
    EXPECT_EQ(find("access.denied").fix, "sudo sysctl kernel.perf_event_paranoid=2");
}

TEST_F(Diagnosis, DoesNotRecommendTheModuleWhereItCannotLoad)
{
    machine.in_tree = {{"apple_icestorm_pmu", {0}}};
    tried.interrupts = {{0, false}};

    for (const finding& each : diagnose(machine, tried)) {
        EXPECT_EQ(each.fix.find("insmod"), std::string::npos) << each.id;
    }
}

TEST_F(Diagnosis, FailsWhilePlainCyclesFailsEvenWithTheModule)
{
    machine.module_loaded = true;
    tried.interrupts = {{0, true}, {1, false}};
    tried.plain = {{0, trial::sampled}, {1, trial::no_sample}};

    EXPECT_EQ(find("plain.fails").verdict, verdict::problem);
    EXPECT_TRUE(find("plain.fails").fix.ends_with("take_over=auto"));

    tried.plain[1] = trial::sampled;
    EXPECT_EQ(find("plain.works").verdict, verdict::ok);
    machine.in_tree = {{"armv8_cortex_a55", {0}}, {"armv8_cortex_a76", {1}}};
    EXPECT_EQ(find("plain.clusters").verdict, verdict::problem);
    EXPECT_TRUE(find("lasting.blacklist").fix.starts_with("initcall_blacklist="));
}

TEST_F(Diagnosis, SendsAStarvedGuestToItsHost)
{
    tried.loops = {{0, {0, 0}}};
    EXPECT_EQ(find("loop.wrong").fix.find("host"), std::string::npos);
    machine.is_guest = true;
    EXPECT_NE(find("loop.wrong").fix.find("on the host"), std::string::npos);
}

TEST_F(Diagnosis, SpeaksOfNoDeviceTreeUnderAcpi)
{
    machine.in_tree.clear();
    for (const bool loaded : {false, true}) {
        machine.module_loaded = loaded;
        for (const finding& each : diagnose(machine, tried)) {
            EXPECT_EQ(each.text.find("device tree"), std::string::npos) << each.text;
        }
    }
}

class DeviceTree : public testing::Test {
protected:
    DeviceTree()
    {
        write_cells("interrupt-parent", {5});
        write_cells("gic/phandle", {5});
        write_cells("gic/#interrupt-cells", {4});
        write_text("cpus/cpu@0/compatible", "arm,cortex-a55");
        write_cells("cpus/cpu@0/phandle", {10});
        write_text("cpus/cpu@100/compatible", "arm,cortex-a55");
        write_cells("cpus/cpu@100/phandle", {11});
        write_text("timer/compatible", "arm,armv8-timer");
        write_cells("timer/interrupts", {1, 13, 0xf08, 0, 1, 14, 0xf08, 0});
    }

    void write_text(const std::string& property, const std::string& text) const
    {
        folder.write(property, text + '\0');
    }

    void write_cells(const std::string& property, const std::vector<std::uint32_t>& cells) const
    {
        std::string bytes;
        for (const std::uint32_t cell : cells) {
            const std::uint32_t big = htobe32(cell);
            bytes.append(reinterpret_cast<const char*>(&big), sizeof(big));
        }
        folder.write(property, bytes);
    }

    void add_pmu(const std::string& name, const std::vector<std::uint32_t>& affinity) const
    {
        write_text(name + "/compatible", "arm,cortex-a55-pmu");
        write_cells(name + "/interrupts", {0, 200, 4, 0});
        write_cells(name + "/interrupt-affinity", affinity);
    }

    [[nodiscard]] std::vector<std::string> overlay() const
    {
        return make_overlay(folder.path(), {{folder.path() + "/cpus/cpu@0", lines[0]},
                                            {folder.path() + "/cpus/cpu@100", lines[1]}});
    }

    // Properties, as "NODE NAME...", once the overlay has been compiled and applied.
    [[nodiscard]] std::string with_overlay(const std::string& properties) const
    {
        const scratch_folder work;
        work.write("pmu.dts", join(overlay(), "\n"));
        const outcome result = run_script(
            "cd " + work.path() + "&& dtc -o pmu.dtbo pmu.dts && dtc -I fs -o base.dtb " +
            folder.path() + "&& fdtoverlay -i base.dtb -o new.dtb pmu.dtbo && " +
            "fdtget -d none new.dtb " + properties);
        return result.status == 0 ? result.out : result.err;
    }

    const scratch_folder folder;
    std::array<gic_line, 2> lines{{{true, 5}, {true, 5}}};
    static constexpr std::array<gic_line, 2> spis{{{false, 40}, {false, 33}}};
};

TEST_F(DeviceTree, TheOverlayFitsTheCoresAndTheGic)
{
    EXPECT_EQ(
        with_overlay("/pmu-cores compatible /pmu-cores interrupts /pmu-cores interrupt-parent"),
        "arm,cortex-a55-pmu arm,armv8-pmuv3\n1 5 3844 0\nnone\n");

    write_text("cpus/cpu@100/compatible", "arm,cortex-a76");
    EXPECT_EQ(with_overlay("/pmu-cores compatible"), "arm,armv8-pmuv3\n");
}

TEST_F(DeviceTree, TheOverlayNamesCpusAndTheGicOnlyByLabel)
{
    lines = spis;
    EXPECT_EQ(with_overlay("/pmu-cores interrupts /pmu-cores interrupt-affinity"),
              "0 40 4 0 0 33 4 0\nnone\n");

    write_cells("interrupt-parent", {6});
    write_cells("timer/interrupt-parent", {5});
    EXPECT_TRUE(overlay().empty());

    write_text("__symbols__/gic", "/gic");
    write_text("__symbols__/little", "/cpus/cpu@0");
    write_text("__symbols__/big", "/cpus/cpu@100");
    EXPECT_EQ(with_overlay("/pmu-cores interrupt-parent /pmu-cores interrupt-affinity"),
              "5\n10 11\n");
    EXPECT_NE(join(overlay(), "").find("<&little>, <&big>"), std::string::npos);
}

TEST_F(DeviceTree, TheOverlayEnablesANodeAndFollowsItsOrder)
{
    lines = spis;
    add_pmu("pmu", {11, 10});
    write_text("pmu/status", "disabled");
    EXPECT_EQ(with_overlay("/pmu status /pmu interrupts"), "okay\n0 33 4 0 0 40 4 0\n");
}

TEST_F(DeviceTree, TheOverlayKeepsClustersUnlessTheyShareAPpi)
{
    add_pmu("little", {10});
    add_pmu("big", {11});
    EXPECT_EQ(with_overlay("/little status /big status /pmu-cores interrupts"),
              "disabled\ndisabled\n1 5 3844 0\n");
    lines = spis;
    EXPECT_EQ(with_overlay("/little interrupts /big interrupts"), "0 40 4 0\n0 33 4 0\n");
}

TEST_F(DeviceTree, TheOverlayReplacesANodeThatLacksACpu)
{
    lines = spis;
    add_pmu("pmu", {10});
    EXPECT_EQ(with_overlay("/pmu status /pmu-cores interrupts"), "disabled\n0 40 4 0 0 33 4 0\n");
}

TEST_F(DeviceTree, ThereIsNoOverlayForLinesThatNoNodeCouldName)
{
    lines[1] = {true, 6};
    EXPECT_TRUE(overlay().empty());
    lines[1] = {false, 5};
    EXPECT_TRUE(overlay().empty());
}

TEST_F(DeviceTree, NamesTheDeviceThatHasThePmusInterruptToo)
{
    write_text("pmu/compatible", "arm,cortex-a55-pmu");
    write_cells("pmu/interrupts", {0, 13, 4, 0, 0, 20, 4, 0});
    EXPECT_TRUE(device_tree::read(folder.path()).clashes.empty());

    write_cells("soc/uart/interrupts-extended", {5, 0, 20, 4, 0});
    write_cells("soc/unused/interrupts", {0, 13, 4, 0});
    write_text("soc/unused/status", "disabled");
    write_cells("other/phandle", {6});
    write_cells("other/#interrupt-cells", {3});
    write_cells("other/child/interrupts", {0, 13, 4});

    const device_tree tree = device_tree::read(folder.path());
    EXPECT_EQ(tree.clashes, std::vector<std::string>{"SPI 20 is also /soc/uart's"});
}

} // namespace
} // namespace chainpmu::cli::doctor
