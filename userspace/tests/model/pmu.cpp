// SPDX-License-Identifier: GPL-2.0
#include "pmu.hpp"

#include <gtest/gtest.h>

#include <random>
#include <stdexcept>
#include <utility>

namespace model {
namespace {

constexpr unsigned chain = 0x1e;
constexpr unsigned cpu_cycles = 0x11;
// Numbers that no modelled core implements, and that are not common events.
constexpr unsigned first_alias = 0x300;
constexpr unsigned last_alias = 0x3ff;
constexpr std::uint64_t instruction_counter = std::uint64_t{1} << 32;

constexpr std::uint64_t pmcr_e = 1U << 0;
constexpr std::uint64_t pmcr_d = 1U << 3;
constexpr std::uint64_t pmcr_lc = 1U << 6;
constexpr std::uint64_t pmcr_lp = 1U << 7;

constexpr std::uint64_t type_nsh = 1U << 27;
constexpr std::uint64_t type_u = 1U << 30;
constexpr std::uint64_t type_p = 1U << 31;
constexpr std::uint64_t type_event = 0xffff;

constexpr std::uint64_t low_half = 0xffff'ffff;

pmu* active_pmu = nullptr;

constexpr std::uint32_t bit(unsigned index)
{
    return 1U << index;
}

void require(bool condition, const char* rule)
{
    if (!condition) {
        ADD_FAILURE() << "PMU model: " << rule;
    }
}

} // namespace

pmu::pmu(const core& identity, std::uint64_t seed) : identity_(identity), seed_(seed)
{
    lose_power();
    activate();
}

pmu::~pmu()
{
    if (active_pmu == this) {
        active_pmu = nullptr;
    }
}

pmu& pmu::active()
{
    if (active_pmu == nullptr) {
        throw std::logic_error("no PMU model is active");
    }
    return *active_pmu;
}

void pmu::activate()
{
    active_pmu = this;
}

void pmu::lose_power()
{
    std::mt19937_64 garbage(seed_++);

    for (unsigned index = 0; index < counters_.size(); ++index) {
        counters_.at(index) = {.value = garbage() & mask(index), .type = garbage()};
    }
    control_ = garbage() & (pmcr_d | pmcr_lc | pmcr_lp);
    enabled_ = static_cast<std::uint32_t>(garbage()) & implemented();
    interrupts_ = static_cast<std::uint32_t>(garbage()) & implemented();
    overflowed_ = static_cast<std::uint32_t>(garbage()) & implemented();
    pairs_ = 0;
    instructions_ = {identity_.has_instruction_counter, identity_.has_instruction_counter};
    isb();
}

void pmu::share(std::uint32_t lent)
{
    lent_ = lent;
    enabled_ = interrupts_ = implemented() & ~lent;
    control_ = pmcr_e | pmcr_lc | (identity_.version >= 6 ? pmcr_lp : 0);
}

void pmu::hand_over(std::uint32_t counters, bool to_driver)
{
    require(to_driver || (enabled_ & counters) == 0, "counter handed back enabled");
    if (lent_) {
        lent_ = to_driver ? *lent_ | counters : *lent_ & ~counters;
    }
}

void pmu::start_theirs(unsigned index, unsigned event, std::uint64_t value)
{
    require((lent_.value_or(~0U) & bit(index)) == 0, "counter in use but not reserved");
    counters_.at(index) = {.value = value & mask(index), .type = index == cycle_index ? 0 : event};
    pairs_ &= ~bit(index);
    enabled_ |= bit(index);
}

void pmu::stop_theirs(unsigned index)
{
    enabled_ &= ~bit(index);
}

std::uint32_t pmu::implemented() const
{
    return (bit(identity_.counters) - 1) | bit(cycle_index);
}

std::uint64_t pmu::mask(unsigned index) const
{
    return index == cycle_index || identity_.version >= 6 ? ~std::uint64_t{0} : low_half;
}

bool pmu::is_odd_half(unsigned index) const
{
    return index % 2 == 1 && index != cycle_index && (type(index) & type_event) == chain;
}

bool pmu::counts(unsigned index, unsigned event, level at) const
{
    const std::uint64_t filter = type(index);
    std::uint64_t selected =
        index == cycle_index ? cpu_cycles : filter & (identity_.version >= 4 ? type_event : 0x3ff);

    // Only a common event that the core lacks is sure to count nothing. Before PMUv3p8, any other
    // number may count anything.
    if (selected >= first_alias && selected <= last_alias && identity_.version < 8) {
        selected &= 0x3f;
    }

    if ((control_ & pmcr_e) == 0 || (enabled_ & bit(index)) == 0 || selected != event) {
        return false;
    }
    if (at == level::el2) {
        return (filter & type_nsh) != 0;
    }
    return (filter & (at == level::el0 ? type_u : type_p)) == 0;
}

void pmu::add(unsigned index, std::uint64_t times)
{
    counter& target = counters_.at(index);
    const std::uint64_t carries = ((target.value & low_half) + times) >> 32;
    const bool carries_suppressed = identity_.version >= 6 && (control_ & pmcr_lp) != 0;
    const bool overflows_at_64 =
        index == cycle_index ? (control_ & pmcr_lc) != 0 : carries_suppressed;

    target.value = (target.value + times) & mask(index);
    if (overflows_at_64 ? target.value < times : carries != 0) {
        overflowed_ |= bit(index);
    }
    if (index < cycle_index && is_odd_half(index + 1) && !carries_suppressed &&
        (identity_.pmceid0 & chain_bit) != 0) {
        counters_.at(index + 1).waiting_carries += carries;
    }
}

void pmu::occur(unsigned event, std::uint64_t times, level at)
{
    for (unsigned index = 0; index < counters_.size(); ++index) {
        if (counts(index, event, at)) {
            const bool divided = index == cycle_index && (control_ & (pmcr_d | pmcr_lc)) == pmcr_d;
            add(index, divided ? times / 64 : times);
        }
    }
    if (!holding_carries_) {
        deliver_carries();
    }
}

void pmu::occur_in_one_cycle(unsigned event, std::uint64_t times)
{
    for (unsigned index = 0; index < counters_.size(); ++index) {
        const std::uint64_t threshold = type(index) >> 32 & (bit(identity_.pmmir >> 20 & 0xf) - 1);
        const std::array met{times != threshold, times == threshold, times >= threshold,
                             times < threshold};
        if (counts(index, event, level::el0) && met.at(type(index) >> 62)) {
            add(index, (type(index) >> 61 & 1) != 0 ? 1 : times);
        }
    }
}

void pmu::hold_carries()
{
    holding_carries_ = true;
}

void pmu::deliver_carries()
{
    holding_carries_ = false;
    for (unsigned odd = 1; odd < cycle_index; odd += 2) {
        counter& target = counters_.at(odd);
        const std::uint64_t carries = std::exchange(target.waiting_carries, 0);

        // A carry that finds its counter disabled is lost.
        if ((enabled_ & bit(odd)) != 0) {
            overflowed_ |= target.value + carries > mask(odd) ? bit(odd) : 0;
            target.value = (target.value + carries) & mask(odd);
        }
    }
}

void pmu::preset(unsigned index, std::uint64_t value)
{
    counters_.at(index).value = value & mask(index);
}

void pmu::access(unsigned& tally) const
{
    require(identity_.version != 0 && identity_.version != 0xf, "undefined instruction: no PMUv3");
    ++tally;
}

void pmu::require_ours(std::uint32_t counters) const
{
    require((counters & implemented() & ~lent_.value_or(~0U)) == 0,
            "write to somebody else's counter");
}

void pmu::isb()
{
    just_programmed_ = just_enabled_ = just_disabled_ = just_read_ = 0;
}

std::uint64_t pmu::read_pmceid(unsigned which)
{
    access(reads_);
    return which == 0 ? identity_.pmceid0 : identity_.pmceid1;
}

std::uint64_t pmu::read_pmcr()
{
    access(reads_);
    return control_ | identity_.counters << 11;
}

std::uint64_t pmu::read_pmmir()
{
    access(reads_);
    require(identity_.version >= 5, "undefined instruction: PMMIR needs PMUv3p4");
    return identity_.pmmir;
}

std::uint64_t pmu::read_counter(unsigned index)
{
    if (hook_) {
        hook_();
    }
    access(reads_);
    require((implemented() & bit(index)) != 0, "undefined instruction: no such counter");
    require((just_disabled_ & bit(index)) == 0, "missing barrier between disabling and reading");
    require((pairs_ & bit(index | 1)) == 0 || (just_read_ & bit(index ^ 1)) == 0,
            "missing barrier between reading the halves of a pair");
    just_read_ |= bit(index);
    return value(index);
}

std::uint64_t pmu::read_type(unsigned index)
{
    access(reads_);
    require((implemented() & bit(index)) != 0, "undefined instruction: no such counter");
    return type(index);
}

void pmu::write_pmcr(std::uint64_t value)
{
    access(writes_);
    require(!lent_, "write to somebody else's PMCR");
    require((value & pmcr_e) == 0 || just_disabled_ == 0,
            "missing barrier between disabling and starting the PMU");
    control_ = value & (pmcr_e | pmcr_d | pmcr_lc | pmcr_lp);
}

void pmu::check_pair(unsigned odd, std::uint32_t enabling) const
{
    const unsigned even = odd - 1;

    require(counters_.at(even).typed_at < counters_.at(odd).typed_at,
            "CHAIN written before its event");
    require(type(odd) == (chain | type_nsh), "filtered odd counter");
    require(((enabled_ | enabling) & bit(even)) == 0, "odd counter not enabled first");
}

void pmu::write_pmcntenset(std::uint64_t value)
{
    const auto enabling = static_cast<std::uint32_t>(value) & implemented();

    access(writes_);
    require_ours(enabling);
    require((enabling & just_programmed_) == 0, "missing barrier between programming and enabling");
    require((enabling << 1 & pairs_ & just_enabled_) == 0,
            "missing barrier between enabling the halves of a pair");

    for (unsigned odd = 1; odd < cycle_index; odd += 2) {
        if ((enabling & bit(odd)) != 0 && is_odd_half(odd)) {
            check_pair(odd, enabling);
            pairs_ |= bit(odd);
        }
    }
    enabled_ |= enabling;
    just_enabled_ |= enabling;
}

void pmu::write_pmcntenclr(std::uint64_t value)
{
    const auto disabling = static_cast<std::uint32_t>(value) & enabled_;
    const std::uint32_t even_halves = (disabling & pairs_) >> 1;

    access(writes_);
    require_ours(static_cast<std::uint32_t>(value));
    require((even_halves & enabled_) == 0, "odd counter not disabled last");
    require((even_halves & just_disabled_) == 0,
            "missing barrier between disabling the halves of a pair");

    enabled_ &= ~disabling;
    just_disabled_ |= disabling;
}

void pmu::write_pmintenset(std::uint64_t value)
{
    access(writes_);
    require(!lent_, "somebody else's interrupt");
    interrupts_ |= static_cast<std::uint32_t>(value) & implemented();
}

std::uint64_t pmu::read_pmovsclr()
{
    access(reads_);
    const std::uint64_t flags = overflowed_ | (instructions_.overflowed ? instruction_counter : 0);
    if (flags_hook_) {
        flags_hook_();
    }
    return flags;
}

void pmu::write_pmovsset(std::uint64_t value)
{
    access(writes_);
    require(!lent_, "somebody else's interrupt");
    overflowed_ |= ignores_pmovsset_ ? 0 : static_cast<std::uint32_t>(value) & implemented();
}

void pmu::write_pmintenclr(std::uint64_t value)
{
    access(writes_);
    require_ours(static_cast<std::uint32_t>(value));
    interrupts_ &= ~static_cast<std::uint32_t>(value);
    instructions_.interrupts &= (value & instruction_counter) == 0;
}

void pmu::write_pmovsclr(std::uint64_t value)
{
    access(writes_);
    require_ours(static_cast<std::uint32_t>(value));
    overflowed_ &= ~static_cast<std::uint32_t>(value);
    instructions_.overflowed &= (value & instruction_counter) == 0;
}

std::uint64_t pmu::read_pmuserenr()
{
    access(reads_);
    return user_enable_;
}

void pmu::write_pmuserenr(std::uint64_t value)
{
    access(writes_);
    require((value & ~user_enable_ & 0b11) == 0, "user space may write to the PMU");
    user_enable_ = value;
}

void pmu::begin_programming(unsigned index)
{
    access(writes_);
    require((implemented() & bit(index)) != 0, "undefined instruction: no such counter");
    require_ours(bit(index));
    require((enabled_ & bit(index)) == 0, "programming an enabled counter");
    require((just_disabled_ & bit(index)) == 0,
            "missing barrier between disabling and programming");
    just_programmed_ |= bit(index);
}

void pmu::write_counter(unsigned index, std::uint64_t value)
{
    begin_programming(index);
    preset(index, value);
}

std::uint64_t pmu::swap_counter(unsigned index, std::uint64_t value)
{
    const std::uint64_t old = read_counter(index);

    access(writes_);
    require_ours(bit(index));
    require((pairs_ & bit(index | 1)) == 0, "writing half of a running pair");
    preset(index, value);
    return old;
}

void pmu::write_type(unsigned index, std::uint64_t value)
{
    // A counter that is in no pair may change its filter while it runs.
    const bool refilters = (enabled_ & bit(index)) != 0 &&
                           ((pairs_ | pairs_ >> 1) & bit(index)) == 0 &&
                           ((value ^ counters_.at(index).type) & type_event) == 0;
    if (refilters) {
        access(writes_);
        require_ours(bit(index));
    } else {
        begin_programming(index);
    }
    require(index != cycle_index || (value & (type_event | ~low_half)) == 0,
            "reserved bits of PMCCFILTR set");
    counters_.at(index).type = value;
    counters_.at(index).typed_at = writes_;
    pairs_ &= ~bit(index);
}

} // namespace model
