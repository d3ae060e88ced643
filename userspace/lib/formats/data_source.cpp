// SPDX-License-Identifier: MIT
#include "layouts.hpp"
#include "support/text.hpp"

#include <chainpmu/data_source.hpp>

#include <algorithm>
#include <array>
#include <span>

namespace chainpmu {
namespace field = detail::data_source_field;
namespace {

using names = std::span<const char* const>;

// By bit, after "not available", which is the first of each field.
constexpr std::array operation_names{"load", "store", "prefetch", "instruction fetch"};
constexpr std::array level_flag_names{"hit",
                                      "miss",
                                      "L1",
                                      "fill buffer",
                                      "L2",
                                      "L3",
                                      "local RAM",
                                      "remote RAM (1 hop)",
                                      "remote RAM (2 hops)",
                                      "remote cache (1 hop)",
                                      "remote cache (2 hops)",
                                      "I/O",
                                      "uncached memory"};
constexpr std::array snoop_names{"none", "hit", "miss", "hit modified", "forwarded", "from a peer"};
constexpr std::array lock_names{"locked"};
constexpr std::array tlb_names{"hit", "miss", "L1", "L2", "hardware walker", "fault handler"};
constexpr std::array block_names{"by data", "by an address conflict"};

// By number.
constexpr std::array level_names{"",
                                 "L1",
                                 "L2",
                                 "L3",
                                 "L4",
                                 "L2 miss buffer",
                                 "memory-side cache",
                                 "L0",
                                 "uncached memory",
                                 "CXL",
                                 "I/O",
                                 "cache",
                                 "fill buffer",
                                 "RAM",
                                 "persistent memory"};
constexpr std::array hop_names{"", "another core of this node", "another node of this socket",
                               "another socket of this board", "another board"};
constexpr std::array region_names{"",
                                  "",
                                  "this agent's shared cache",
                                  "this agent's private cache",
                                  "another I/O agent",
                                  "another agent's shared cache",
                                  "another agent's private cache",
                                  "memory-mapped I/O",
                                  "memory 0",
                                  "memory 1",
                                  "memory 2",
                                  "memory 3",
                                  "memory 4",
                                  "memory 5",
                                  "memory 6",
                                  "memory 7"};

template <typename Flag>
std::string list(flags<Flag> set, names known)
{
    std::vector<std::string> words;
    std::uint64_t bit = 2;
    for (const std::string_view name : known) {
        if ((set.bits() & bit) != 0) {
            words.emplace_back(name);
        }
        bit <<= 1;
    }
    return join(words, ", ");
}

// Empty for 0.
template <typename Enumeration>
std::string name_of(Enumeration value, names known)
{
    const auto number = static_cast<std::size_t>(value);
    const std::string_view name = number < known.size() ? known[number] : "";
    return number != 0 && name.empty() ? std::to_string(number) : std::string(name);
}

// The places that the older flags name, nearest first, as the newer field would.
std::vector<memory_level> levels_in(flags<memory_level_flag> set)
{
    using enum memory_level_flag;
    constexpr std::array<std::pair<flags<memory_level_flag>, memory_level>, 8> places{
        {{l1, memory_level::l1},
         {fill_buffer, memory_level::fill_buffer},
         {l2, memory_level::l2},
         {l3, memory_level::l3},
         {{remote_cache_1_hop, remote_cache_2_hops}, memory_level::any_cache},
         {{local_ram, remote_ram_1_hop, remote_ram_2_hops}, memory_level::ram},
         {io, memory_level::io},
         {uncached, memory_level::uncached}}};

    std::vector<memory_level> levels;
    for (const auto& [older, level] : places) {
        if (set.has_any(older)) {
            levels.push_back(level);
        }
    }
    return levels;
}

bool is_set(memory_level level)
{
    return level != memory_level::unset && level != memory_level::not_available;
}

bool is_miss(flags<memory_level_flag> set)
{
    return set.has(memory_level_flag::miss) && !set.has(memory_level_flag::hit);
}

// Is the level only where the access was not found? Nothing lies behind memory, and a level
// number other than the one that missed is where the access ended up.
bool names_a_missed_level(data_source source)
{
    const std::vector<memory_level> older = levels_in(source.level_flags());
    const memory_level level = is_set(source.level()) || older.empty() ? source.level() : older[0];
    const bool is_memory = level == memory_level::ram || level == memory_level::persistent_memory ||
                           level == memory_level::cxl || level == memory_level::io ||
                           level == memory_level::uncached;

    return is_miss(source.level_flags()) && is_set(level) && !is_memory &&
           (older.empty() || std::count(older.begin(), older.end(), level) > 0);
}

} // namespace

flags<memory_operation> data_source::operation() const noexcept
{
    return flags<memory_operation>::from_bits(field::operation.in(value_));
}

flags<memory_level_flag> data_source::level_flags() const noexcept
{
    return flags<memory_level_flag>::from_bits(field::level_flags.in(value_));
}

memory_level data_source::level() const noexcept
{
    return static_cast<memory_level>(field::level.in(value_));
}

flags<memory_snoop> data_source::snoop() const noexcept
{
    return flags<memory_snoop>::from_bits(field::snoop.in(value_) |
                                          field::snoop_extension.in(value_) << field::snoop.width);
}

flags<memory_lock> data_source::lock() const noexcept
{
    return flags<memory_lock>::from_bits(field::lock.in(value_));
}

flags<memory_tlb> data_source::tlb() const noexcept
{
    return flags<memory_tlb>::from_bits(field::tlb.in(value_));
}

bool data_source::remote_bit() const noexcept
{
    return field::remote.in(value_) != 0;
}

flags<memory_block> data_source::blocked() const noexcept
{
    return flags<memory_block>::from_bits(field::blocked.in(value_));
}

memory_hops data_source::hops() const noexcept
{
    return static_cast<memory_hops>(field::hops.in(value_));
}

memory_region data_source::region() const noexcept
{
    return static_cast<memory_region>(field::region.in(value_));
}

std::uint64_t data_source::unknown_bits() const noexcept
{
    return value_ & field::unknown.mask();
}

data_source data_source::with(flags<memory_operation> operation) const
{
    return data_source(field::operation.replaced(value_, operation.bits()));
}

data_source data_source::with(flags<memory_level_flag> level_flags) const
{
    return data_source(field::level_flags.replaced(value_, level_flags.bits()));
}

data_source data_source::with(memory_level level) const
{
    return data_source(field::level.replaced(value_, static_cast<std::uint64_t>(level)));
}

data_source data_source::with(flags<memory_snoop> snoop) const
{
    const std::uint64_t word = field::snoop.replaced(value_, snoop.bits() & field::snoop.max());
    return data_source(field::snoop_extension.replaced(word, snoop.bits() >> field::snoop.width));
}

data_source data_source::with(flags<memory_lock> lock) const
{
    return data_source(field::lock.replaced(value_, lock.bits()));
}

data_source data_source::with(flags<memory_tlb> tlb) const
{
    return data_source(field::tlb.replaced(value_, tlb.bits()));
}

data_source data_source::with_remote_bit(bool remote) const
{
    return data_source(field::remote.replaced(value_, remote ? 1 : 0));
}

data_source data_source::with(flags<memory_block> blocked) const
{
    return data_source(field::blocked.replaced(value_, blocked.bits()));
}

data_source data_source::with(memory_hops hops) const
{
    return data_source(field::hops.replaced(value_, static_cast<std::uint64_t>(hops)));
}

data_source data_source::with(memory_region region) const
{
    return data_source(field::region.replaced(value_, static_cast<std::uint64_t>(region)));
}

bool data_source::is_available() const noexcept
{
    std::uint64_t word = is_set(level()) ? value_ : value_ & ~field::level.mask();
    for (const detail::bit_field flags : {field::operation, field::level_flags, field::snoop,
                                          field::lock, field::tlb, field::blocked}) {
        word &= ~(std::uint64_t{1} << flags.shift);
    }
    return word != 0;
}

bool data_source::is_remote() const noexcept
{
    using enum memory_level_flag;
    return remote_bit() || level_flags().has_any({remote_ram_1_hop, remote_ram_2_hops,
                                                  remote_cache_1_hop, remote_cache_2_hops});
}

std::string data_source::served_by() const
{
    std::vector<std::string> places;
    for (const memory_level place :
         is_set(level()) ? std::vector{level()} : levels_in(level_flags())) {
        places.push_back(name_of(place, level_names));
    }
    if (places.empty()) {
        return is_remote() ? "remote" : "unknown";
    }
    if (names_a_missed_level(*this)) {
        return (is_remote() ? "remote, beyond " : "beyond ") + places.back();
    }
    return (is_remote() ? "remote " : "") + join(places, " or ");
}

std::vector<data_source::fact> data_source::describe() const
{
    std::vector<fact> facts{{"operation", list(operation(), operation_names)},
                            {"level", is_set(level()) ? name_of(level(), level_names) : ""},
                            {"level flags", list(level_flags(), level_flag_names)},
                            {"location", remote_bit() ? "remote" : ""},
                            {"hops", name_of(hops(), hop_names)},
                            {"region", name_of(region(), region_names)},
                            {"snoop", list(snoop(), snoop_names)},
                            {"TLB", list(tlb(), tlb_names)},
                            {"lock", list(lock(), lock_names)},
                            {"blocked", list(blocked(), block_names)},
                            {"unknown bits", unknown_bits() != 0 ? hex(unknown_bits()) : ""}};
    std::erase_if(facts, [](const fact& fact) { return fact.meaning.empty(); });
    return facts;
}

std::vector<std::string> data_source::warnings() const
{
    // Neither of the first two names the other's meaning: the text must say only what is set.
    std::vector<std::string> found;
    if (remote_bit()) {
        found.emplace_back("Code built on the headers of Linux 4.14 to 5.9 misreads bit 37 as "
                           "SNOOPX, whose shift was 37 there instead of 38.");
    }
    if (field::snoop_extension.in(value_) != 0) {
        found.emplace_back("Code built on the headers of Linux 4.14 to 5.9 misreads the snoop, "
                           "because SNOOPX's shift was 37 there instead of 38.");
    }
    if (names_a_missed_level(*this)) {
        found.emplace_back("The level is where the access missed, not where it was served.");
    }
    if (!is_available()) {
        found.emplace_back("No field is set: the event or the PMU gives no data source.");
    }
    if (unknown_bits() != 0) {
        found.emplace_back("Some bits belong to no known field: the value is from a later kernel, "
                           "or is no data source.");
    }
    return found;
}

} // namespace chainpmu
