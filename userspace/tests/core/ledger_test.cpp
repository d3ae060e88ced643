// SPDX-License-Identifier: GPL-2.0
#include "driver.hpp"

#include <rapidcheck.h>

#include <bit>
#include <list>
#include <map>

namespace {

u64 below(u64 limit)
{
    return *rc::gen::resize(100, rc::gen::inRange(u64{0}, limit));
}

// Takes counters as the in-tree driver does: by its mask, and from the bottom.
class other_driver {
public:
    explicit other_driver(shared_pmu& pmu) : pmu_(&pmu) {}

    void add(u32 event)
    {
        const u32 free = pmu_->hw.counters & ~port_read_used(&pmu_->used_mask);
        const u32 candidates =
            event == cycles && free >= cycle_counter ? cycle_counter : free & ~cycle_counter;
        if (candidates != 0) {
            const auto index = static_cast<unsigned>(std::countr_zero(candidates));
            pmu_->used_mask |= std::rotl(1U << index, 1);
            events_[index] = {event, static_cast<u32>(below(wrap))};
            pmu_->start_theirs(index, event, events_[index].value);
        }
    }

    void remove_one()
    {
        if (!events_.empty()) {
            const auto chosen =
                std::next(events_.begin(), static_cast<long>(below(events_.size())));
            pmu_->stop_theirs(chosen->first);
            pmu_->used_mask &= ~static_cast<unsigned long>(std::rotl(1U << chosen->first, 1));
            events_.erase(chosen);
        }
    }

    void power_up()
    {
        pmu_->restart();
        for (const auto& [index, own] : events_) {
            pmu_->start_theirs(index, own.event, own.value);
        }
    }

    void expect(u32 event, u64 times)
    {
        for (auto& [index, own] : events_) {
            own.value += own.event == event ? static_cast<u32>(times) : 0;
            RC_ASSERT(static_cast<u32>(pmu_->value(index)) == own.value);
        }
    }

    [[nodiscard]] u32 counters() const
    {
        u32 set = 0;
        for (const auto& [index, own] : events_) {
            set |= 1U << index;
        }
        return set;
    }

private:
    struct own_event {
        u32 event;
        u32 value;
    };

    shared_pmu* pmu_;
    std::map<unsigned, own_event> events_;
};

struct known_event : counted_event {
    using counted_event::counted_event;
    u64 truth = 0;
};

class history {
public:
    history(const model::core& core, u64 seed) : pmu_(core, seed), theirs_(pmu_)
    {
        for (unsigned kind = 0; kind < 8; ++kind) {
            events_.emplace_back(make_request(kind % 4 == 0 ? cycles : instructions, kind >= 4));
        }
    }

    void step()
    {
        known_event& event = *std::next(events_.begin(), static_cast<long>(below(events_.size())));
        const u32 number = below(2) == 0 ? cycles : instructions;

        switch (below(10)) {
        case 0:
        case 1:
        case 2:
            add_or_remove(event);
            break;
        case 3:
            enable();
            break;
        case 4:
            chainpmu_ledger_disable(&pmu_.ledger, event.slot.counters);
            break;
        case 5:
            theirs_.add(number);
            break;
        case 6:
            theirs_.remove_one();
            break;
        case 7:
            chainpmu_ledger_lend(&pmu_.ledger, below(2) == 0);
            break;
        case 8:
            power_down();
            break;
        default:
            enable();
            let_happen(number, below(wrap / 2));
        }
        check();
    }

private:
    void enable()
    {
        if (pmu_.ledger.held != pmu_.ledger.enabled) {
            chainpmu_ledger_enable(&pmu_.ledger);
        }
    }

    void add_or_remove(known_event& event)
    {
        if (event.slot.counters != 0) {
            chainpmu_ledger_set_sampling(&pmu_.ledger, &event, false);
            RC_ASSERT(event.stop(pmu_) == event.truth);
        } else if (chainpmu_ledger_take(&pmu_.ledger, &event, ~pmu_.ledger.lent)) {
            event.program();
            chainpmu_ledger_set_sampling(&pmu_.ledger, &event, below(4) == 0);
            RC_ASSERT((event.slot.counters & pmu_.ledger.lent) == 0U);
        }
    }

    void for_each_held(auto action)
    {
        u32 counters = pmu_.ledger.held;
        while (chainpmu_entry* entry = chainpmu_ledger_next(&pmu_.ledger, &counters)) {
            action(*std::ranges::find_if(events_, [&](known_event& own) { return &own == entry; }));
        }
    }

    void power_down()
    {
        chainpmu_ledger_disable(&pmu_.ledger, pmu_.ledger.held);
        for_each_held([](known_event& event) { event.read(); });
        pmu_.lose_power();
        theirs_.power_up();
        for_each_held([](known_event& event) { event.program(); });
    }

    // The timer reads only what the ledger calls widened.
    void let_happen(u32 number, u64 times)
    {
        for (int interval = 0; interval < 4; ++interval) {
            pmu_.occur(number, times);
            theirs_.expect(number, times);
            for_each_held([&](known_event& event) {
                event.truth += event.request.event == number ? times : 0;
                if ((event.slot.counters & chainpmu_ledger_widened(&pmu_.ledger)) != 0) {
                    RC_ASSERT(event.read() == event.truth);
                }
            });
        }
    }

    void check()
    {
        const char* fault = chainpmu_ledger_fault(&pmu_.ledger);
        RC_ASSERT(std::string(fault != nullptr ? fault : "none") == "none");
        RC_ASSERT((pmu_.ledger.held & theirs_.counters()) == 0U);
        RC_ASSERT(chainpmu_ledger_used(&pmu_.ledger) == (pmu_.ledger.held | theirs_.counters()));
        RC_ASSERT(pmu_.enabled() == (pmu_.ledger.enabled | theirs_.counters()));
    }

    shared_pmu pmu_;
    other_driver theirs_;
    std::list<known_event> events_;
};

TEST(Ledger, AnyHistoryBesideAnotherDriverKeepsItsRulesAndEveryCount)
{
    EXPECT_TRUE(rc::check([](u64 seed) {
        const std::array cores{model::cortex_a53, model::without_chain, model::cortex_a720};
        history run(cores.at(below(cores.size())), seed);
        for (int step = 0; step < 40; ++step) {
            run.step();
        }
    }));
}

TEST(Ledger, EachBrokenRuleIsFound)
{
    using damage = void (*)(chainpmu_ledger&);
    const std::vector<std::pair<std::string, damage>> cases{
        {"slot", [](chainpmu_ledger& ledger) { ledger.entries[4]->slot.way = CHAINPMU_WIDENED; }},
        {"another event", [](chainpmu_ledger& ledger) { ledger.entries[31]->request.event = 8; }},
        {"halves", [](chainpmu_ledger& ledger) { ledger.enabled &= ~0x20U; }},
        {"entries", [](chainpmu_ledger& ledger) { ledger.held |= 1; }},
        {"entries", [](chainpmu_ledger& ledger) { ledger.carries = 0; }},
        {"not reserved", [](chainpmu_ledger& ledger) { ledger.own_mask = 0; }},
        {"is not held", [](chainpmu_ledger& ledger) { ledger.own_mask |= 2; }},
        {"or sampling", [](chainpmu_ledger& ledger) { ledger.sampling = 1; }},
        {"lent", [](chainpmu_ledger& ledger) { ledger.lent = cycle_counter; }},
    };

    for (const auto& [words, apply] : cases) {
        owned_pmu pmu(model::cortex_a53);
        counted_event pair(make_request(instructions, true));
        counted_event single(make_request(cycles, false));

        pair.start(pmu);
        single.start(pmu);
        ASSERT_EQ(chainpmu_ledger_fault(&pmu.ledger), nullptr);
        apply(pmu.ledger);
        const char* fault = chainpmu_ledger_fault(&pmu.ledger);
        ASSERT_NE(fault, nullptr) << words;
        EXPECT_NE(std::string(fault).find(words), std::string::npos) << fault;
    }
}

TEST(Ledger, AFullGuestOverbooksItsHostOnlyWithCyclesOnAnEventCounter)
{
    for (const bool is_guest : {false, true}) {
        for (const u32 their_event : {instructions, cycles}) {
            model::core core = model::cortex_a53;
            core.is_guest = is_guest;
            shared_pmu pmu(core);
            counted_event own(make_request(cycles, false));

            own.start(pmu);
            pmu.used_mask = std::rotl(pmu.hw.counters, 1);
            for (unsigned index = 0; index < core.counters; ++index) {
                pmu.start_theirs(index, index == 5 ? their_event : instructions, 0);
            }
            EXPECT_EQ(chainpmu_ledger_overbooks_host(&pmu.ledger),
                      is_guest && their_event == cycles);
        }
    }
}

} // namespace
