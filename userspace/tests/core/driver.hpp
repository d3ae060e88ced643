// SPDX-License-Identifier: GPL-2.0
// The driver's core, on the model.
#pragma once

#include "pmu.hpp"

#include <chainpmu_port.h>
#include <gtest/gtest.h>
#include <linux/chainpmu.h>

#include <utility>

extern "C" {
#include "core/alloc.h"
#include "core/ledger.h"
#include "core/overflow.h"
#include "core/pace.h"
#include "core/search.h"
#include "core/view.h"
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

// A modelled PMU, and the driver's ledger of it.
struct driven_pmu : model::pmu {
    explicit driven_pmu(const model::core& core, u64 seed, unsigned long* used_mask)
        : pmu(core, seed)
    {
        chainpmu_ledger_init(&ledger, &hw, used_mask);
    }

    chainpmu_hw hw = probe();
    chainpmu_ledger ledger{};
};

struct owned_pmu : driven_pmu {
    explicit owned_pmu(const model::core& core, u64 seed = 1) : driven_pmu(core, seed, nullptr)
    {
        chainpmu_hw_reset(&hw);
    }
};

// The other driver has started the PMU, and has no events yet.
struct shared_pmu : driven_pmu {
    explicit shared_pmu(const model::core& core, u64 seed = 1) : driven_pmu(core, seed, &used_mask)
    {
        restart();
    }

    // As that driver does after power-up.
    void restart()
    {
        share(ledger.held);
        for (unsigned index = 0; index <= cycle_index; ++index) {
            stop_theirs(index);
        }
    }

    unsigned long used_mask = 0;
};

// An entry for a ledger, with the two numbers that the perf core keeps for it.
struct counted_event : chainpmu_entry {
    explicit counted_event(const chainpmu_request& asked, u64 first_position = 0)
        : chainpmu_entry{asked, {}}, position(first_position)
    {
    }

    void program()
    {
        position = chainpmu_counter_program(&slot, request.event, request.filter, position);
    }

    void start(driven_pmu& pmu)
    {
        ASSERT_TRUE(chainpmu_ledger_take(&pmu.ledger, this, ~0U));
        program();
        chainpmu_ledger_enable(&pmu.ledger);
    }

    u64 read()
    {
        const u64 now = chainpmu_position(&slot, position, chainpmu_counter_read(&slot, position));
        count += now - std::exchange(position, now);
        return count;
    }

    u64 stop(driven_pmu& pmu)
    {
        chainpmu_ledger_disable(&pmu.ledger, slot.counters);
        read();
        chainpmu_ledger_release(&pmu.ledger, this);
        return count;
    }

    u64 position;
    u64 count = 0;
};
