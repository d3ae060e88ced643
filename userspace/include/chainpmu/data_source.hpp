// SPDX-License-Identifier: MIT
// Where a memory access was served: the kernel's perf_mem_data_src.
// Nothing here comes from <linux/perf_event.h>, which had a wrong shift from 4.14 to 5.9.
#pragma once

#include <chainpmu/detail/export.hpp>
#include <chainpmu/flags.hpp>

#include <string>
#include <vector>

namespace chainpmu {

// The numbers are the kernel's. Those that have no name here are kept.
enum class memory_operation : std::uint8_t {
    not_available = 1,
    load = 2,
    store = 4,
    prefetch = 8,
    execute = 16,
};

// The older of the two level fields, and the only one that tells a hit from a miss.
enum class memory_level_flag : std::uint16_t {
    not_available = 1,
    hit = 2,
    miss = 4,
    l1 = 8,
    fill_buffer = 0x10,
    l2 = 0x20,
    l3 = 0x40,
    local_ram = 0x80,
    remote_ram_1_hop = 0x100,
    remote_ram_2_hops = 0x200,
    remote_cache_1_hop = 0x400,
    remote_cache_2_hops = 0x800,
    io = 0x1000,
    uncached = 0x2000,
};

enum class memory_level : std::uint8_t {
    unset,
    l1,
    l2,
    l3,
    l4,
    l2_miss_buffer,
    memory_side_cache,
    l0,
    uncached,
    cxl,
    io,
    any_cache,
    fill_buffer,
    ram,
    persistent_memory,
    not_available,
};

// The kernel's SNOOP and SNOOPX, which lie apart in the word, as one set.
enum class memory_snoop : std::uint8_t {
    not_available = 1,
    none = 2,
    hit = 4,
    miss = 8,
    hit_modified = 16,
    forwarded = 32,
    peer = 64,
};

enum class memory_lock : std::uint8_t { not_available = 1, locked = 2 };

enum class memory_tlb : std::uint8_t {
    not_available = 1,
    hit = 2,
    miss = 4,
    l1 = 8,
    l2 = 16,
    walker = 32,
    fault_handler = 64,
};

enum class memory_block : std::uint8_t { not_available = 1, data = 2, address = 4 };

enum class memory_hops : std::uint8_t { unset, same_node, same_socket, same_board, other_board };

// From Linux 7.0. "Local" and "other" are caching agents, and 8 to 15 are memory regions 0 to 7.
enum class memory_region : std::uint8_t {
    unset,
    local_shared_cache = 2,
    local_private_cache,
    other_io_agent,
    other_shared_cache,
    other_private_cache,
    mmio,
    memory_0,
};

// The kernel's word, with a function to read each field and one to replace it.
class CHAINPMU_EXPORT data_source {
public:
    // One field that is set, in plain words, such as {"snoop", "forwarded"}.
    struct fact {
        std::string field;
        std::string meaning;

        // Compares both strings.
        friend bool operator==(const fact&, const fact&) = default;
    };

    // Has no field set.
    constexpr data_source() noexcept = default;
    // Holds a perf_mem_data_src as it is, unchecked.
    constexpr explicit data_source(std::uint64_t value) noexcept : value_(value) {}

    // The whole word.
    [[nodiscard]] constexpr std::uint64_t value() const noexcept { return value_; }

    // OP: whether it was a load, a store, a prefetch or an instruction fetch.
    [[nodiscard]] flags<memory_operation> operation() const noexcept;
    // LVL: the level that it hit or missed.
    [[nodiscard]] flags<memory_level_flag> level_flags() const noexcept;
    // LVLNUM: the level, in the newer encoding.
    [[nodiscard]] memory_level level() const noexcept;
    // SNOOP and SNOOPX: what other cores' caches answered.
    [[nodiscard]] flags<memory_snoop> snoop() const noexcept;
    // LOCK: whether it was part of a locked operation.
    [[nodiscard]] flags<memory_lock> lock() const noexcept;
    // TLB: how its address was translated.
    [[nodiscard]] flags<memory_tlb> tlb() const noexcept;
    // REMOTE, the bit alone: see is_remote().
    [[nodiscard]] bool remote_bit() const noexcept;
    // BLK: why a load could not be forwarded from an earlier store.
    [[nodiscard]] flags<memory_block> blocked() const noexcept;
    // HOPS: how far away it was served.
    [[nodiscard]] memory_hops hops() const noexcept;
    // REGION: which agent or memory region served it.
    [[nodiscard]] memory_region region() const noexcept;
    // The bits that belong to no known field, in place.
    [[nodiscard]] std::uint64_t unknown_bits() const noexcept;

    // Each returns a copy with one field replaced. Throws EINVAL if the value does not fit it.
    [[nodiscard]] data_source with(flags<memory_operation> operation) const;
    [[nodiscard]] data_source with(flags<memory_level_flag> level_flags) const;
    [[nodiscard]] data_source with(memory_level level) const;
    [[nodiscard]] data_source with(flags<memory_snoop> snoop) const;
    [[nodiscard]] data_source with(flags<memory_lock> lock) const;
    [[nodiscard]] data_source with(flags<memory_tlb> tlb) const;
    [[nodiscard]] data_source with_remote_bit(bool remote) const;
    [[nodiscard]] data_source with(flags<memory_block> blocked) const;
    [[nodiscard]] data_source with(memory_hops hops) const;
    [[nodiscard]] data_source with(memory_region region) const;

    // False if every field is unset or "not available", as from a PMU without data sources.
    [[nodiscard]] bool is_available() const noexcept;
    // Whether it was served remotely, by the bit or by the older level flags.
    [[nodiscard]] bool is_remote() const noexcept;

    // Where it was served, from both level fields: "L1", "remote RAM", "beyond L3" after a miss, or
    // "unknown".
    [[nodiscard]] std::string served_by() const;

    // A fact for each field that is set, and no others. Unknown values are numbers.
    [[nodiscard]] std::vector<fact> describe() const;
    // A sentence for each way in which the value is easy to misread.
    [[nodiscard]] std::vector<std::string> warnings() const;

    // Compares the words.
    friend constexpr bool operator==(data_source, data_source) = default;

private:
    std::uint64_t value_ = 0;
};

} // namespace chainpmu
