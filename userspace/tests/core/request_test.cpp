// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <map>
#include <vector>

namespace {

constexpr u32 own_type = PERF_TYPE_MAX + 3;
constexpr u32 a53 = 0x41d03;
constexpr u32 a72 = 0x41d08;

perf_event_attr make_attr(u32 type, u64 config, u32 tied_to = 0)
{
    perf_event_attr attr{};
    attr.type = type;
    attr.config = config;
    CHAINPMU_SET(&attr, CHAINPMU_CORE_TYPE, tied_to);
    return attr;
}

struct board {
    board(std::initializer_list<model::core> cores)
    {
        for (const model::core& core : cores) {
            kinds.push_back(describe(core));
        }
    }

    chainpmu_refusal open(const perf_event_attr& attr, const chainpmu_hw* bound = nullptr)
    {
        const chainpmu_machine machine{kinds.data(),
                                       static_cast<unsigned>(kinds.size()),
                                       bound,
                                       vhe,
                                       lacks_direct_reads,
                                       page_lacks_width,
                                       has_unseen_guests};
        return chainpmu_request_parse(&request, &attr, target, &machine);
    }

    // The event number, or 0 for a refusal.
    u32 generic(u32 type, u64 config)
    {
        const chainpmu_refusal refusal = open(make_attr(type, config));
        EXPECT_TRUE(refusal == CHAINPMU_ACCEPTED || refusal == CHAINPMU_REFUSE_GENERIC_EVENT);
        return refusal == CHAINPMU_ACCEPTED ? request.event : 0;
    }

    std::vector<chainpmu_hw> kinds;
    bool vhe = false;
    bool lacks_direct_reads = false;
    bool page_lacks_width = false;
    bool has_unseen_guests = false;
    chainpmu_target target = CHAINPMU_OWN_PROCESS;
    chainpmu_request request{};
};

// Counts 1 event in user mode, 10 in the kernel and 100 at the remaining level.
u64 count_with_filter(bool vhe, const perf_event_attr& attr)
{
    board machine{model::cortex_a53};
    machine.vhe = vhe;
    EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);

    owned_pmu pmu(model::cortex_a53);
    counted_event event(machine.request);
    event.start(pmu);
    pmu.occur(instructions, 1, model::level::el0);
    pmu.occur(instructions, 10, vhe ? model::level::el2 : model::level::el1);
    pmu.occur(instructions, 100, vhe ? model::level::el1 : model::level::el2);
    return event.stop(pmu);
}

TEST(Request, ExcludeBitsWithAndWithoutVhe)
{
    for (unsigned bits = 0; bits < 32; ++bits) {
        perf_event_attr attr = make_attr(own_type, instructions);
        attr.exclude_user = bits & 1U;
        attr.exclude_kernel = bits >> 1 & 1U;
        attr.exclude_hv = bits >> 2 & 1U;
        attr.exclude_guest = bits >> 3 & 1U;
        CHAINPMU_SET(&attr, CHAINPMU_LONG, bits >> 4);

        const u64 host = (attr.exclude_user != 0 ? 0U : 1U) + (attr.exclude_kernel != 0 ? 0U : 10U);
        const u64 hypervisor = attr.exclude_hv != 0 ? 0 : 100;
        const u64 guest_kernel = attr.exclude_kernel != 0 || attr.exclude_guest != 0 ? 0 : 100;
        EXPECT_EQ(count_with_filter(false, attr), host + hypervisor) << bits;
        EXPECT_EQ(count_with_filter(true, attr), host + guest_kernel) << bits;
    }
}

// Counts 1 event in a guest's user mode, 10 in its kernel and 100 at EL2, and then 1000 and
// 10000 in the host's user mode and kernel.
u64 count_around_a_guest(bool vhe, const perf_event_attr& attr)
{
    board machine{model::cortex_a53};
    machine.vhe = vhe;
    EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);

    owned_pmu pmu(model::cortex_a53);
    counted_event event(machine.request);
    event.start(pmu);
    chainpmu_counter_refilter(&event.slot, instructions, machine.request.guest_filter);
    port_isb();
    pmu.occur(instructions, 1, model::level::el0);
    pmu.occur(instructions, 10, model::level::el1);
    pmu.occur(instructions, 100, model::level::el2);
    chainpmu_counter_refilter(&event.slot, instructions, machine.request.filter);
    port_isb();
    pmu.occur(instructions, 1000, model::level::el0);
    pmu.occur(instructions, 10000, vhe ? model::level::el2 : model::level::el1);
    return event.stop(pmu);
}

TEST(Request, HostAndGuestAreToldApart)
{
    for (unsigned bits = 0; bits < 4; ++bits) {
        const bool vhe = (bits & 1U) != 0;
        perf_event_attr attr = make_attr(own_type, instructions);
        CHAINPMU_SET(&attr, CHAINPMU_LONG, bits >> 1);
        EXPECT_EQ(count_around_a_guest(vhe, attr), 11111U);
        attr.exclude_guest = 1;
        EXPECT_EQ(count_around_a_guest(vhe, attr), 11100U);
        attr.exclude_host = 1;
        EXPECT_EQ(count_around_a_guest(vhe, attr), 0U);
        attr.exclude_guest = 0;
        EXPECT_EQ(count_around_a_guest(vhe, attr), 11U);
        attr.exclude_user = 1;
        EXPECT_EQ(count_around_a_guest(vhe, attr), 10U);
    }
}

TEST(Request, ExcludeHostIsRefusedWhereGuestsRunUnseen)
{
    board machine{model::cortex_a53};
    machine.has_unseen_guests = true;
    perf_event_attr attr = make_attr(own_type, instructions);

    attr.exclude_guest = 1;
    EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    attr.exclude_host = 1;
    EXPECT_EQ(machine.open(attr), CHAINPMU_REFUSE_EXCLUDE_HOST);
}

TEST(Request, ExactlyTheUndefinedBitsAreReserved)
{
    board machine{model::cortex_a76};

    for (const auto& [word, defined] : {std::pair{0, 16U}, std::pair{1, 17U}, std::pair{2, 22U}}) {
        for (unsigned bit = 0; bit < 64; ++bit) {
            perf_event_attr attr = make_attr(own_type, 0);
            *std::array{&attr.config, &attr.config1, &attr.config2}.at(static_cast<size_t>(word)) =
                u64{1} << bit;
            EXPECT_EQ(machine.open(attr) == CHAINPMU_REFUSE_RESERVED_BITS, bit >= defined);
        }
    }
}

TEST(Request, ChainIsRefusedByAnyRoute)
{
    board machine{model::cortex_a53};
    EXPECT_EQ(machine.open(make_attr(own_type, 0x1e)), CHAINPMU_REFUSE_CHAIN);
    EXPECT_EQ(machine.open(make_attr(PERF_TYPE_RAW, 0x1e)), CHAINPMU_REFUSE_CHAIN);
    // PMUv3.0 would drop the high bits.
    EXPECT_EQ(machine.open(make_attr(own_type, 0x41e)), CHAINPMU_REFUSE_WIDE_EVENT);
}

TEST(Request, OnlyItsOwnTypeRefusesPreciseSamples)
{
    board machine{model::cortex_a53};

    for (const u32 type : {u32{PERF_TYPE_HARDWARE}, u32{PERF_TYPE_RAW}, own_type}) {
        perf_event_attr attr = make_attr(type, 0);
        attr.precise_ip = 2;
        EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
        attr.sample_period = 1000;
        EXPECT_EQ(machine.open(attr),
                  type == own_type ? CHAINPMU_REFUSE_PRECISE_IP : CHAINPMU_ACCEPTED);
        attr.precise_ip = 0;
        EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    }
}

TEST(Request, WhoCannotBeShownACounterKeepsItsPair)
{
    board machine{model::cortex_a53};
    perf_event_attr attr = make_attr(own_type, instructions);
    CHAINPMU_SET(&attr, CHAINPMU_LONG, 1);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);

    for (const bool samples : {false, true}) {
        attr.sample_period = samples ? 1000 : 0;
        machine.lacks_direct_reads = !samples;
        ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
        EXPECT_TRUE(!machine.request.rdpmc && machine.request.is_long);
    }
}

TEST(Request, APageWithoutAWidthIsOnlyForAReaderThatNeedsNone)
{
    board machine{model::cortex_a53};
    machine.page_lacks_width = true;
    perf_event_attr attr = make_attr(own_type, instructions);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);

    for (const bool knows_pairs : {false, true}) {
        CHAINPMU_SET(&attr, CHAINPMU_RDPMC_PAIRS, knows_pairs ? 1 : 0);
        ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
        EXPECT_EQ(machine.request.rdpmc, knows_pairs);
    }
}

perf_event_attr with_threshold(u32 event, u32 threshold, u32 compare = 2, u32 count = 0)
{
    perf_event_attr attr = make_attr(own_type, event);
    CHAINPMU_SET(&attr, CHAINPMU_THRESHOLD, threshold);
    CHAINPMU_SET(&attr, CHAINPMU_THRESHOLD_COMPARE, compare);
    CHAINPMU_SET(&attr, CHAINPMU_THRESHOLD_COUNT, count);
    return attr;
}

// In five cycles, the event happens 1, 2, 2, 3 and 7 times.
u64 count_five_cycles(const perf_event_attr& attr)
{
    board machine{model::pmuv3p9};
    EXPECT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);

    owned_pmu pmu(model::pmuv3p9);
    counted_event event(machine.request);
    event.start(pmu);
    for (const u64 times : {1U, 2U, 2U, 3U, 7U}) {
        pmu.occur_in_one_cycle(machine.request.event, times);
    }
    return event.stop(pmu);
}

TEST(Request, EachComparisonWithAThresholdAddsEventsOrCycles)
{
    constexpr std::array<std::array<u64, 2>, 4> due{{{11, 3}, {4, 2}, {14, 4}, {1, 1}}};

    for (u32 compare = 0; compare < 4; ++compare) {
        for (u32 count = 0; count < 2; ++count) {
            EXPECT_EQ(count_five_cycles(with_threshold(instructions, 2, compare, count)),
                      due.at(compare).at(count));
            EXPECT_EQ(count_five_cycles(with_threshold(instructions, 0, compare, count)), 15U);
        }
    }
    // The cycle counter has no threshold.
    EXPECT_EQ(count_five_cycles(with_threshold(cycles, 3)), 10U);
}

TEST(Request, AThresholdMustFitEveryCoreThatCountsIt)
{
    board machine{model::pmuv3p9};
    EXPECT_EQ(machine.open(with_threshold(instructions, 256)), CHAINPMU_REFUSE_THRESHOLD);
    ASSERT_EQ(machine.open(with_threshold(instructions, 255)), CHAINPMU_ACCEPTED);
    const chainpmu_hw latecomer = describe(model::cortex_a720);
    EXPECT_FALSE(chainpmu_request_counts_on(&machine.request, &latecomer));

    board mixed{model::pmuv3p9, model::cortex_a720};
    EXPECT_EQ(mixed.open(with_threshold(instructions, 1)), CHAINPMU_REFUSE_THRESHOLD);
    EXPECT_EQ(mixed.open(with_threshold(instructions, 1), mixed.kinds.data()), CHAINPMU_ACCEPTED);
}

TEST(Request, PmccntrIsForATasksPinnedCycles)
{
    board machine{model::cortex_a53};
    const auto open_with = [&](auto change) {
        perf_event_attr attr = make_attr(own_type, cycles);
        attr.pinned = attr.inherit = 1;
        CHAINPMU_SET(&attr, CHAINPMU_PMCCNTR, 1);
        change(attr);
        return machine.open(attr);
    };
    const auto nothing = [](perf_event_attr&) {};

    EXPECT_EQ(open_with(nothing), CHAINPMU_ACCEPTED);
    EXPECT_EQ(open_with([](auto& attr) { attr.pinned = 0; }), CHAINPMU_REFUSE_PMCCNTR_MISUSED);
    EXPECT_EQ(open_with([](auto& attr) { attr.config = instructions; }),
              CHAINPMU_REFUSE_PMCCNTR_MISUSED);
    EXPECT_EQ(open_with([](auto& attr) { attr.sample_period = 1; }),
              CHAINPMU_REFUSE_PMCCNTR_MISUSED);
    machine.kinds.front().counters &= ~cycle_counter;
    EXPECT_EQ(open_with(nothing), CHAINPMU_REFUSE_PMCCNTR_UNUSABLE);
    machine.target = CHAINPMU_WHOLE_CPU;
    EXPECT_EQ(open_with(nothing), CHAINPMU_REFUSE_PMCCNTR_MISUSED);
}

TEST(Request, OnlyAReaderThatKnowsPairsGetsOne)
{
    board machine{model::cortex_a53};
    perf_event_attr attr = make_attr(own_type, instructions);
    CHAINPMU_SET(&attr, CHAINPMU_LONG, 1);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);

    ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    EXPECT_TRUE(machine.request.rdpmc && !machine.request.is_long);

    CHAINPMU_SET(&attr, CHAINPMU_RDPMC_PAIRS, 1);
    ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    EXPECT_TRUE(machine.request.rdpmc && machine.request.is_long);
}

TEST(Request, RdpmcIsForATasksOwnUninheritedEvents)
{
    board machine{model::cortex_a53};
    perf_event_attr attr = make_attr(own_type, instructions);
    CHAINPMU_SET(&attr, CHAINPMU_RDPMC, 1);

    machine.target = CHAINPMU_WHOLE_CPU;
    EXPECT_EQ(machine.open(attr), CHAINPMU_REFUSE_CPU_WIDE_RDPMC);

    machine.target = CHAINPMU_OTHER_PROCESS;
    ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    EXPECT_FALSE(machine.request.rdpmc);

    machine.target = CHAINPMU_OWN_PROCESS;
    attr.inherit = 1;
    ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
    EXPECT_FALSE(machine.request.rdpmc);
}

TEST(Generic, HardwareEvents)
{
    board machine{model::cortex_a55};
    constexpr std::array<u32, PERF_COUNT_HW_MAX> expected{0x11, 0x08, 0x04, 0x03, 0x21,
                                                          0x10, 0x1d, 0x23, 0x24, 0};

    for (u64 config = 0; config < expected.size(); ++config) {
        EXPECT_EQ(machine.generic(PERF_TYPE_HARDWARE, config), expected.at(config));
    }
}

TEST(Generic, WhatPerfDoesNotDefineIsRefusedAsSuch)
{
    board machine{model::cortex_a55};

    EXPECT_EQ(machine.open(make_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_MAX)),
              CHAINPMU_REFUSE_UNKNOWN_GENERIC_EVENT);
    for (const u64 config : {0x7U, 0x300U, 0x20000U}) {
        EXPECT_EQ(machine.open(make_attr(PERF_TYPE_HW_CACHE, config)),
                  CHAINPMU_REFUSE_UNKNOWN_GENERIC_EVENT);
    }
}

TEST(Generic, CacheEvents)
{
    board machine{model::cortex_a55};
    // L1D, L1I, LL, DTLB, ITLB, BPU and NODE: reads, and read misses.
    constexpr std::array<u32, 7> reads{0x04, 0x14, 0x36, 0x25, 0x26, 0x12, 0};
    constexpr std::array<u32, 7> misses{0x03, 0x01, 0x37, 0x05, 0x02, 0x10, 0};

    for (u64 cache = 0; cache < reads.size(); ++cache) {
        EXPECT_EQ(machine.generic(PERF_TYPE_HW_CACHE, cache), reads.at(cache));
        EXPECT_EQ(machine.generic(PERF_TYPE_HW_CACHE, cache | 0x1'0000), misses.at(cache));
        EXPECT_EQ(machine.generic(PERF_TYPE_HW_CACHE, cache | 0x100), 0U);
        EXPECT_EQ(machine.generic(PERF_TYPE_HW_CACHE, cache | wrap), 0U);
    }
}

// By perf's config, whose bytes are the result, the operation and the cache.
using cache_map = std::map<u64, u32>;

cache_map cache_events(board machine)
{
    cache_map events;
    for (u64 index = 0; index < 42; ++index) {
        const u64 config = index / 6 | index % 3 << 8 | index / 3 % 2 << 16;
        if (const u32 event = machine.generic(PERF_TYPE_HW_CACHE, config); event != 0) {
            events[config] = event;
        }
    }
    return events;
}

// Advertises no cache event, so that only its own are left.
model::core bare(u64 midr)
{
    return {midr, 1, 6, 1U << cycles, 0};
}

TEST(Generic, CacheEventsOfEachFamily)
{
    const cache_map a53_events{{0x10200, 0xc2}, {0x00006, 0x60}, {0x00106, 0x61}};
    const cache_map a57_events{{0x00000, 0x40}, {0x10000, 0x42}, {0x00100, 0x41}, {0x10100, 0x43},
                               {0x10003, 0x4c}, {0x10103, 0x4d}, {0x00006, 0x60}, {0x00106, 0x61}};
    const cache_map thunderx{{0x00000, 0x40}, {0x10000, 0x42}, {0x00100, 0x41}, {0x10100, 0xe9},
                             {0x00200, 0xea}, {0x10200, 0xeb}, {0x00201, 0xec}, {0x10201, 0xed},
                             {0x00003, 0x4e}, {0x10003, 0x4c}, {0x00103, 0x4f}, {0x10103, 0x4d}};
    cache_map thunderx2 = a57_events;
    thunderx2.insert({{0x00003, 0x4e}, {0x00103, 0x4f}});

    const std::map<u64, cache_map> by_midr{{0x410fd034, a53_events},
                                           {0x410fd040, a53_events},
                                           {0x411fd070, a57_events},
                                           {0x410fd083, a57_events},
                                           {0x410fd092, {{0x00000, 0x40}, {0x00100, 0x41}}},
                                           {0x431f0a11, thunderx},
                                           {0x430f0a20, thunderx},
                                           {0x430f0a30, thunderx},
                                           {0x431f0af1, thunderx2},
                                           {0x420f5160, thunderx2},
                                           {0x412fd050, {}}};
    for (const auto& [midr, events] : by_midr) {
        EXPECT_EQ(cache_events({bare(midr)}), events) << std::hex << midr;
    }
}

TEST(Generic, CommonEventComesBeforeACoresOwn)
{
    const cache_map events = cache_events({model::cortex_a72});
    EXPECT_EQ(events.at(0x00000), 0x04U);
    EXPECT_EQ(events.at(0x10000), 0x03U);
    EXPECT_EQ(events.at(0x10003), 0x05U);
    EXPECT_EQ(events.at(0x00100), 0x41U);
}

TEST(Generic, BranchesAreWhateverEveryCoreAdvertises)
{
    const auto branches = [](board machine) {
        return machine.generic(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
    };
    EXPECT_EQ(branches({model::cortex_a53}), 0x0cU);
    EXPECT_EQ(branches({model::cortex_a76}), 0x21U);
    EXPECT_EQ(branches({model::cortex_a72}), 0U);
    EXPECT_EQ(branches({model::cortex_a55, model::cortex_a53}), 0x0cU);
    EXPECT_EQ(branches({model::cortex_a53, model::cortex_a76}), 0U);
}

class MixedCores : public testing::Test {
protected:
    [[nodiscard]] bool counts_on(const chainpmu_hw& hw) const
    {
        return chainpmu_request_counts_on(&machine.request, &hw);
    }

    [[nodiscard]] bool dormant_on(const chainpmu_hw& hw) const
    {
        return chainpmu_request_is_dormant(&machine.request, &hw);
    }

    board machine{model::cortex_a53, model::cortex_a72};
    const chainpmu_hw& little = machine.kinds.at(0);
    const chainpmu_hw& big = machine.kinds.at(1);
};

TEST_F(MixedCores, CommonEventCountsEverywhere)
{
    ASSERT_EQ(machine.open(make_attr(own_type, instructions)), CHAINPMU_ACCEPTED);
    EXPECT_TRUE(counts_on(little) && counts_on(big));
    EXPECT_FALSE(dormant_on(little) || dormant_on(big));
}

TEST_F(MixedCores, OtherNumbersAreRefusedUnlessTiedOrBound)
{
    EXPECT_EQ(machine.open(make_attr(own_type, 0xc2)), CHAINPMU_REFUSE_AMBIGUOUS_EVENT);
    EXPECT_EQ(machine.open(make_attr(own_type, 0x0c)), CHAINPMU_REFUSE_PARTIAL_EVENT);

    for (const u32 event : {0xc2U, 0x0cU}) {
        EXPECT_EQ(machine.open(make_attr(own_type, event, a53)), CHAINPMU_ACCEPTED);
        EXPECT_EQ(machine.open(make_attr(own_type, event), &little), CHAINPMU_ACCEPTED);
    }
}

TEST_F(MixedCores, CacheEventThatBothHaveCountsEverywhere)
{
    // By its generic name, and by the number that events/ gives for that.
    for (const perf_event_attr& attr :
         {make_attr(PERF_TYPE_HW_CACHE, PERF_COUNT_HW_CACHE_NODE), make_attr(own_type, 0x60)}) {
        ASSERT_EQ(machine.open(attr), CHAINPMU_ACCEPTED);
        EXPECT_EQ(machine.request.event, 0x60U);
        EXPECT_TRUE(counts_on(little) && counts_on(big));
        EXPECT_FALSE(counts_on(describe(model::cortex_a76)));
    }
}

TEST_F(MixedCores, CacheEventOfOneTypeIsRefusedUnlessTiedOrBound)
{
    const perf_event_attr stores = make_attr(PERF_TYPE_HW_CACHE, 0x100);
    EXPECT_EQ(machine.open(stores), CHAINPMU_REFUSE_GENERIC_EVENT);
    EXPECT_EQ(machine.open(stores, &little), CHAINPMU_REFUSE_GENERIC_EVENT);

    ASSERT_EQ(machine.open(stores, &big), CHAINPMU_ACCEPTED);
    EXPECT_EQ(machine.request.event, 0x41U);
    EXPECT_FALSE(counts_on(little));

    ASSERT_EQ(machine.open(make_attr(PERF_TYPE_HW_CACHE, 0x100, a72)), CHAINPMU_ACCEPTED);
    EXPECT_EQ(machine.request.event, 0x41U);
    EXPECT_TRUE(counts_on(big) && dormant_on(little));
}

TEST_F(MixedCores, TiedEventIsDormantElsewhere)
{
    for (const chainpmu_hw* bound : {static_cast<const chainpmu_hw*>(nullptr), &little, &big}) {
        ASSERT_EQ(machine.open(make_attr(own_type, 0xc2, a72), bound), CHAINPMU_ACCEPTED);
        EXPECT_TRUE(counts_on(big) && dormant_on(little));
        EXPECT_FALSE(counts_on(little) || dormant_on(big));
    }
}

TEST_F(MixedCores, TieToAnAbsentTypeIsRefused)
{
    EXPECT_EQ(machine.open(make_attr(own_type, instructions, 0x41d0b)),
              CHAINPMU_REFUSE_UNKNOWN_CORE_TYPE);
}

// It is neither counted as something else, nor passed off as having run.
TEST_F(MixedCores, EarlierEventDoesNotRunOnACoreTypeThatCameOnlineLater)
{
    board before{model::cortex_a53};

    for (const u32 event : {0xc2U, 0x0cU}) {
        ASSERT_EQ(before.open(make_attr(own_type, event)), CHAINPMU_ACCEPTED);
        machine.request = before.request;
        EXPECT_TRUE(counts_on(little));
        EXPECT_FALSE(counts_on(big) || dormant_on(big));
    }
}

TEST(Request, OneCoreTypeBuiltTwoWaysOffersOnlyWhatBothHave)
{
    model::core without_l2 = model::cortex_a53;
    without_l2.pmceid0 &= ~(u64{1} << 0x16);
    board machine{model::cortex_a53, without_l2};

    EXPECT_EQ(machine.open(make_attr(own_type, 0x16)), CHAINPMU_REFUSE_PARTIAL_EVENT);
    EXPECT_EQ(machine.open(make_attr(own_type, 0xc2)), CHAINPMU_ACCEPTED);
}

} // namespace
