// SPDX-License-Identifier: GPL-2.0
#pragma once

#include "cores.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <optional>

namespace model {

enum class level { el0, el1, el2 };

// One CPU's PMUv3, register by register. It fails the running test on every sequence that the
// architecture does not guarantee, or that would harm another driver, although QEMU and KVM
// tolerate them. It shares no constant with the driver, so that a wrong one shows.
class pmu {
public:
    static constexpr unsigned cycle_index = 31;

    // Starts as after power-up, with garbage in every register, and becomes the active PMU.
    explicit pmu(const core& identity, std::uint64_t seed = 1);
    pmu(const pmu&) = delete;
    pmu& operator=(const pmu&) = delete;
    ~pmu();

    // The one behind the port. Activating another is a migration.
    static pmu& active();
    void activate();

    void lose_power();

    // Another driver resets and starts the PMU, and keeps all but these counters.
    void share(std::uint32_t lent);

    // The driver under test reserves or releases these counters. On a shared PMU it may write to
    // no others, and it must hand them back disabled.
    void hand_over(std::uint32_t counters, bool to_driver);

    // The other driver of a shared PMU starts or stops a counter of its own.
    void start_theirs(unsigned index, unsigned event, std::uint64_t value);
    void stop_theirs(unsigned index);

    // As a hypervisor may, ignores writes to PMOVSSET from now on.
    void ignore_forced_overflows() { ignores_pmovsset_ = true; }

    // Lets events happen.
    void occur(unsigned event, std::uint64_t times, level at = level::el0);

    // Lets one cycle pass, in which an event happens this often. Only this applies thresholds.
    void occur_in_one_cycle(unsigned event, std::uint64_t times);

    // While held, carries wait as they do for a hypervisor's interrupt.
    void hold_carries();
    void deliver_carries();

    // Sets PMUSERENR from outside, as the in-tree driver or KVM would.
    void preset_user_enable(std::uint64_t value) { user_enable_ = value; }
    // Leaves the instruction counter armed and overflowed, as power-up or firmware may.
    void overflow_instruction_counter() { instructions_ = {true, true}; }

    // Sets a counter from outside, as a previous user would.
    void preset(unsigned index, std::uint64_t value);
    void preset_type(unsigned index, std::uint64_t type) { counters_.at(index).type = type; }

    [[nodiscard]] std::uint64_t value(unsigned index) const { return counters_.at(index).value; }
    [[nodiscard]] std::uint64_t type(unsigned index) const { return counters_.at(index).type; }
    [[nodiscard]] std::uint32_t enabled() const { return enabled_; }
    [[nodiscard]] std::uint32_t interrupts_enabled() const { return interrupts_; }
    [[nodiscard]] std::uint32_t overflowed() const { return overflowed_; }
    [[nodiscard]] bool interrupting() const
    {
        return (overflowed_ & interrupts_) != 0 ||
               (instructions_.overflowed && instructions_.interrupts);
    }
    [[nodiscard]] std::uint64_t control() const { return control_; }

    // Accesses to PMU registers, each of which traps in a guest.
    [[nodiscard]] unsigned reads() const { return reads_; }
    [[nodiscard]] unsigned writes() const { return writes_; }

    // Runs before each read of a counter, to let events happen in the middle of a sequence.
    void before_counter_read(std::function<void()> hook) { hook_ = std::move(hook); }

    // Likewise just after each read of the overflow flags.
    void after_flags_read(std::function<void()> hook) { flags_hook_ = std::move(hook); }

    // The port.
    [[nodiscard]] const core& identity() const { return identity_; }
    void isb();
    std::uint64_t read_pmceid(unsigned which);
    std::uint64_t read_pmcr();
    std::uint64_t read_pmmir();
    std::uint64_t read_pmovsclr();
    std::uint64_t read_pmuserenr();
    std::uint64_t read_counter(unsigned index);
    std::uint64_t read_type(unsigned index);
    void write_pmcr(std::uint64_t value);
    void write_pmcntenset(std::uint64_t value);
    void write_pmcntenclr(std::uint64_t value);
    void write_pmintenset(std::uint64_t value);
    void write_pmintenclr(std::uint64_t value);
    void write_pmovsset(std::uint64_t value);
    void write_pmovsclr(std::uint64_t value);
    void write_pmuserenr(std::uint64_t value);
    void write_counter(unsigned index, std::uint64_t value);
    void write_type(unsigned index, std::uint64_t value);
    std::uint64_t swap_counter(unsigned index, std::uint64_t value);

private:
    struct counter {
        std::uint64_t value = 0;
        std::uint64_t type = 0;
        unsigned typed_at = 0; // the number of the write that set the type
        std::uint64_t waiting_carries = 0;
    };

    [[nodiscard]] std::uint32_t implemented() const;
    [[nodiscard]] bool is_odd_half(unsigned index) const;
    [[nodiscard]] bool counts(unsigned index, unsigned event, level at) const;
    [[nodiscard]] std::uint64_t mask(unsigned index) const;
    void add(unsigned index, std::uint64_t times);
    void access(unsigned& tally) const;
    void require_ours(std::uint32_t counters) const;
    void begin_programming(unsigned index);
    void check_pair(unsigned odd, std::uint32_t enabling) const;

    core identity_;
    std::uint64_t seed_;
    std::array<counter, 32> counters_{};
    std::uint64_t control_ = 0;
    std::uint64_t user_enable_ = 0;
    std::uint32_t enabled_ = 0;
    std::uint32_t interrupts_ = 0;
    std::uint32_t overflowed_ = 0;
    std::optional<std::uint32_t> lent_;
    // Bit 32 of the same registers.
    struct {
        bool interrupts = false;
        bool overflowed = false;
    } instructions_;

    // Since the last barrier.
    std::uint32_t just_programmed_ = 0;
    std::uint32_t just_enabled_ = 0;
    std::uint32_t just_disabled_ = 0;
    std::uint32_t just_read_ = 0;

    std::uint32_t pairs_ = 0; // odd counters that the driver enabled as CHAIN
    bool holding_carries_ = false;
    bool ignores_pmovsset_ = false;
    unsigned reads_ = 0;
    unsigned writes_ = 0;
    std::function<void()> hook_;
    std::function<void()> flags_hook_;
};

} // namespace model
