// SPDX-License-Identifier: GPL-2.0
// The driver's core, and just enough around it to count one event as schedule.c and fold.c do.
#pragma once

#include "pmu.hpp"

#include <chainpmu_port.h>
#include <gtest/gtest.h>
#include <linux/chainpmu.h>

extern "C" {
#include "core/alloc.h"
#include "core/budget.h"
#include "core/loan.h"
#include "core/overflow.h"
#include "core/pace.h"
#include "core/view.h"
#include "core/wrap.h"
}

inline constexpr u32 instructions = 0x08;
inline constexpr u32 cycles = 0x11;
inline constexpr u32 cycle_counter = 1U << 31;
inline constexpr u64 wrap = u64{1} << 32;

// Probes the active PMU.
inline chainpmu_hw probe()
{
    chainpmu_hw hw{};
    EXPECT_TRUE(chainpmu_hw_probe(&hw));
    return hw;
}

inline chainpmu_hw describe(const model::core& core)
{
    const model::pmu pmu(core);
    return probe();
}

inline chainpmu_request make_request(u32 event, bool is_long, u32 filter = PMUV3_TYPE_NSH)
{
    chainpmu_request request{};
    request.event = event;
    request.filter = filter;
    request.is_long = is_long;
    return request;
}

class counted_event {
public:
    explicit counted_event(const chainpmu_request& request) : request_(request) {}

    void start(const chainpmu_hw& hw, u32 free = ~0U, bool wipe = false)
    {
        ASSERT_TRUE(chainpmu_place(&hw, hw.counters & free, &request_, &slot_));
        position_ = chainpmu_counter_program(&slot_, request_.event, request_.filter, wipe);
        chainpmu_counters_enable(slot_.counters, chainpmu_slot_carry(&slot_));
    }

    u64 read()
    {
        const u64 position = chainpmu_counter_advance(&slot_, position_);
        count_ += position - position_;
        position_ = position;
        return count_;
    }

    u64 stop()
    {
        chainpmu_counters_disable(slot_.counters, chainpmu_slot_carry(&slot_));
        return read();
    }

    // As sample.c does, for an overflow after `left` events.
    void reload(s64 left)
    {
        const u64 position = chainpmu_overflow_position(&slot_, left);
        count_ += chainpmu_overflow_reload(&slot_, position_, position) - position_;
        position_ = position;
    }

    // As page.c and the perf core do. Returns the view, and the page's offset.
    std::pair<chainpmu_view, u64> publish(bool knows_pairs)
    {
        const chainpmu_view view = chainpmu_view_of(&slot_, position_, knows_pairs);
        position_ = view.position;
        return {view, count_ - position_};
    }

    [[nodiscard]] const chainpmu_slot& slot() const { return slot_; }

private:
    chainpmu_request request_;
    chainpmu_slot slot_{};
    u64 position_ = 0;
    u64 count_ = 0;
};

// A modelled PMU that the driver owns and has reset.
struct owned_pmu : model::pmu {
    explicit owned_pmu(const model::core& core, u64 seed = 1) : pmu(core, seed)
    {
        chainpmu_hw_reset(&hw);
    }

    chainpmu_hw hw = probe();
};
