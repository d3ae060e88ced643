// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <rapidcheck.h>

#include <algorithm>
#include <bit>
#include <map>
#include <span>
#include <vector>

namespace {

// Bit 0 is "long", and bit 1 is "cycles".
enum member : unsigned { single, pair, short_cycles, long_cycles };
using group = std::vector<member>;

const std::array requests{make_request(instructions, false), make_request(instructions, true),
                          make_request(cycles, false), make_request(cycles, true)};

bool driver_fits(const chainpmu_hw& hw, u32 free, const group& members)
{
    std::vector<const chainpmu_request*> pointers;
    for (const member kind : members) {
        pointers.push_back(&requests.at(kind));
    }
    return chainpmu_group_fits(&hw, ~0U, free, pointers.data(),
                               static_cast<unsigned>(pointers.size()));
}

std::vector<u32> legal_places(member kind, u32 free)
{
    const unsigned width = kind == pair || kind == long_cycles ? 2 : 1;
    std::vector<u32> places;

    if (kind >= short_cycles && (free & cycle_counter) != 0) {
        places.push_back(cycle_counter);
    }
    for (unsigned index = 0; index + width <= 31; index += width) {
        const u32 place = ((1U << width) - 1) << index;
        if ((free & place) == place) {
            places.push_back(place);
        }
    }
    return places;
}

// Tries every assignment. Order makes no difference to that, so answers are kept by sorted group.
class brute_force {
public:
    bool fits(u32 free, group members)
    {
        std::sort(members.begin(), members.end());
        const auto [entry, is_new] = answers_.try_emplace({free, members}, members.empty());
        if (is_new && !members.empty()) {
            const member last = members.back();
            members.pop_back();
            for (const u32 place : legal_places(last, free)) {
                entry->second = entry->second || fits(free & ~place, members);
            }
        }
        return entry->second;
    }

private:
    std::map<std::pair<u32, group>, bool> answers_;
};

// Visits every ordered group that fits, and each of those with one more member of every kind.
// Longer ones start with a group that was refused, and perf opens a group one member at a time.
void compare_all_groups(const chainpmu_hw& hw, u32 free, group& members, brute_force& oracle,
                        u64& compared)
{
    for (const member kind : {single, pair, short_cycles, long_cycles}) {
        members.push_back(kind);
        const bool fits = oracle.fits(free, members);
        ++compared;
        ASSERT_EQ(driver_fits(hw, free, members), fits)
            << "free " << std::hex << free << ", group " << testing::PrintToString(members);
        if (fits) {
            ASSERT_NO_FATAL_FAILURE(compare_all_groups(hw, free, members, oracle, compared));
        }
        members.pop_back();
    }
}

// A PMU with fewer counters is one whose upper ones are never free.
TEST(Alloc, AgreesWithBruteForceInEveryStateOfEightCounters)
{
    const chainpmu_hw hw = describe(model::cortex_a53);
    brute_force oracle;
    u64 compared = 0;

    for (u32 state = 0; state < 1U << 9; ++state) {
        group members;
        const u32 free = std::rotr(state, 1);
        ASSERT_NO_FATAL_FAILURE(compare_all_groups(hw, free, members, oracle, compared));
    }
    EXPECT_GT(compared, 500'000U);
}

// Counts instead of searching: whole pairs for the long members, and room for the rest.
bool fits_by_counting(u32 free, const group& members)
{
    const auto count = [&](member kind) {
        return std::count(members.begin(), members.end(), kind);
    };
    auto pairs = count(pair) + count(long_cycles);
    auto singles = count(single) + count(short_cycles);

    if ((free & cycle_counter) != 0 && count(long_cycles) > 0) {
        --pairs;
    } else if ((free & cycle_counter) != 0 && count(short_cycles) > 0) {
        --singles;
    }
    return pairs <= std::ssize(legal_places(pair, free)) &&
           2 * pairs + singles <= std::ssize(legal_places(single, free));
}

u32 any_free_set()
{
    const auto bits = rc::gen::resize(100, rc::gen::arbitrary<u32>());
    const u32 existing =
        ((1U << *rc::gen::resize(100, rc::gen::inRange(0, 32))) - 1) | cycle_counter;
    const u32 half = *bits;

    return existing & *rc::gen::element(half, half | *bits, ~0U);
}

member any_member()
{
    return *rc::gen::element(single, pair, short_cycles, long_cycles);
}

TEST(Alloc, GroupsFitToTheLastCounterOfUpTo31)
{
    const chainpmu_hw hw = describe(model::cortex_a53);

    EXPECT_TRUE(rc::check([&] {
        const u32 free = any_free_set();
        group members;
        do {
            members.push_back(any_member());
            RC_ASSERT(driver_fits(hw, free, members) == fits_by_counting(free, members));
        } while (fits_by_counting(free, members));
    }));
}

TEST(Alloc, EveryPlaceIsLegalAndKeepsAsManyPairsAsItCan)
{
    const chainpmu_hw hw = describe(model::cortex_a53);

    EXPECT_TRUE(rc::check([&] {
        const u32 free = any_free_set();
        const member kind = any_member();
        const std::vector<u32> legal = legal_places(kind, free);
        chainpmu_slot slot{};

        RC_ASSERT(chainpmu_place(&hw, free, &requests.at(kind), &slot) == !legal.empty());
        for (const u32 other : legal) {
            RC_ASSERT(std::count(legal.begin(), legal.end(), slot.counters) == 1);
            RC_ASSERT(static_cast<int>(slot.index) == std::countr_zero(slot.counters));
            RC_ASSERT(legal_places(pair, free & ~slot.counters).size() >=
                      legal_places(pair, free & ~other).size());
        }
    }));
}

TEST(Alloc, FillsFromTheTopAwayFromTheInTreeDriver)
{
    const chainpmu_hw hw = describe(model::cortex_a53);
    u32 free = hw.counters;

    for (const auto& [kind, expected] :
         {std::pair{single, 0b100000U}, std::pair{pair, 0b001100U},
          std::pair{short_cycles, cycle_counter}, std::pair{short_cycles, 0b010000U}}) {
        chainpmu_slot slot{};
        ASSERT_TRUE(chainpmu_place(&hw, free, &requests.at(kind), &slot));
        EXPECT_EQ(slot.counters, expected);
        free &= ~slot.counters;
    }
}

TEST(Alloc, LongTakesOneCounterWhereThereIsNoChaining)
{
    for (const model::core& core : {model::without_chain, model::cortex_a720}) {
        const chainpmu_hw hw = describe(core);
        EXPECT_TRUE(driver_fits(hw, hw.counters, group(core.counters, pair)));
        EXPECT_FALSE(driver_fits(hw, hw.counters, group(core.counters + 1, pair)));
    }
}

TEST(Alloc, CycleCounterIsNotCededToAMemberTiedToAnotherCore)
{
    const chainpmu_hw hw = describe(model::cortex_a53);
    chainpmu_request other = requests.at(long_cycles);
    EXPECT_EQ(chainpmu_withheld(&hw, ~0U, &requests.at(short_cycles), &other), cycle_counter);

    other.tied = true;
    other.core_type = 0x41d08;
    EXPECT_EQ(chainpmu_withheld(&hw, ~0U, &requests.at(short_cycles), &other), 0U);
}

TEST(Alloc, OneRdpmcMemberConfinesItsGroupWhereverItStands)
{
    const chainpmu_hw hw = describe(model::cortex_a720);
    const u32 viewable = 0b111111;
    chainpmu_request reader = requests.at(single);
    reader.rdpmc = true;

    for (const unsigned size : {6U, 7U}) {
        for (unsigned place = 0; place < size; ++place) {
            std::vector<const chainpmu_request*> members(size, &requests.at(single));
            EXPECT_TRUE(chainpmu_group_fits(&hw, viewable, hw.counters, members.data(), size));
            members.at(place) = &reader;
            EXPECT_EQ(chainpmu_group_fits(&hw, viewable, hw.counters, members.data(), size),
                      size == 6);
        }
    }
}

TEST(Alloc, AGuestsGroupMayNotNeedMoreThanItsHostHas)
{
    model::core core = model::cortex_a53;
    core.is_guest = true;
    const chainpmu_hw hw = describe(core);
    const chainpmu_request of_cycles = make_request(cycles, false);
    const chainpmu_request other = make_request(instructions, false);
    const auto fits = [&](std::size_t size, std::size_t counting_cycles) {
        std::vector members(size, &other);
        std::fill_n(members.begin(), counting_cycles, &of_cycles);
        return chainpmu_group_fits(&hw, ~0U, hw.counters, members.data(),
                                   static_cast<unsigned>(size));
    };

    EXPECT_TRUE(fits(7, 1));
    EXPECT_FALSE(fits(7, 2));
    EXPECT_TRUE(fits(6, 2));
}

} // namespace
