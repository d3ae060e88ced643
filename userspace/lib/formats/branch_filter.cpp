// SPDX-License-Identifier: MIT
// A request's parts and its spelling, and the filters that can be made of one.
#include "layouts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <chainpmu/branch_filter.hpp>

#include <algorithm>
#include <array>

namespace chainpmu {
namespace bits = detail::request_bits;
namespace {

// perf's name for each bit.
constexpr std::array<std::string_view, 20> words{
    "u",        "k",         "hv",        "any",      "any_call", "any_ret", "ind_call",
    "abort_tx", "in_tx",     "no_tx",     "cond",     "stack",    "ind_jmp", "call",
    "no_flags", "no_cycles", "save_type", "hw_index", "priv",     "counter"};
static_assert(bits::known == (1U << words.size()) - 1);

std::uint64_t bit_named(std::string_view given)
{
    const std::string word = lower(trim(given));
    const auto* const found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
        fail(EINVAL, "unknown branch filter " + in_quotes(word) + ": choose from " +
                         join({words.begin(), words.end()}, ", "));
    }
    return std::uint64_t{1} << (found - words.begin());
}

// A cast can make an enumerator of anything.
template <typename Flag>
std::uint64_t checked(Flag flag, std::uint64_t part)
{
    const std::uint64_t value = flags(flag).bits();
    if (value == 0 || (value & ~part) != 0) {
        fail(EINVAL, hex(value) + " is not a value of that part of a filter; use an enumerator");
    }
    return value;
}

} // namespace

branch_request branch_request::parse(std::string_view spelling)
{
    std::uint64_t value = 0;
    // The comma makes an empty last word visible.
    for (const std::string& word :
         spelling.empty() ? std::vector<std::string>(1) : split(spelling, ',')) {
        value |= bit_named(word);
    }
    return branch_request(value);
}

flags<branch_privilege> branch_request::privileges() const noexcept
{
    return flags<branch_privilege>::from_bits(value_ & bits::privileges);
}

flags<branch_kind> branch_request::kinds() const noexcept
{
    return flags<branch_kind>::from_bits(value_ & bits::kinds);
}

transaction_state branch_request::transaction() const noexcept
{
    switch (value_ & bits::states) {
    case bits::inside:
        return transaction_state::inside;
    case bits::outside:
        return transaction_state::outside;
    default:
        return transaction_state::either;
    }
}

flags<branch_output> branch_request::outputs() const noexcept
{
    return flags<branch_output>::from_bits(value_ & bits::outputs);
}

std::uint64_t branch_request::unknown_bits() const noexcept
{
    return value_ & ~bits::known;
}

std::string branch_request::spelling() const
{
    std::vector<std::string> list;
    for (const std::uint64_t part : {bits::kinds, bits::privileges, bits::states, bits::outputs}) {
        for (std::size_t bit = 0; bit < words.size(); ++bit) {
            if (((value_ & part) >> bit & 1) != 0) {
                list.emplace_back(words[bit]);
            }
        }
    }
    if (unknown_bits() != 0) {
        list.push_back(hex(unknown_bits()));
    }
    return join(list, ",");
}

branch_filter::branch_filter(branch_kind kind) : request_(checked(kind, bits::kinds)) {}

branch_filter branch_filter::decode(std::uint64_t value)
{
    const branch_request request(value);
    if (value == 0) {
        fail(EINVAL, "a branch filter of zero is an error, and not 'everything': that is 'any'");
    }
    if (request.unknown_bits() != 0) {
        fail(EINVAL, "the branch filter has bits that this release does not know: " +
                         hex(request.unknown_bits()) + "; leave them out, or upgrade chainpmu");
    }
    if (request.kinds().empty()) {
        fail(EINVAL, "the branch filter '" + request.spelling() +
                         "' selects nothing, because it names no kind of branch: add one, such "
                         "as 'any'");
    }
    return branch_filter(request).with(request.transaction());
}

branch_filter branch_filter::parse(std::string_view spelling)
{
    const std::uint64_t value = branch_request::parse(spelling).value();
    const bool only_privileges = (value & ~bits::privileges) == 0;
    return decode(only_privileges ? value | flags(branch_kind::any).bits() : value);
}

branch_filter branch_filter::with(branch_kind kind) const
{
    return branch_filter(branch_request(encode() | checked(kind, bits::kinds)));
}

branch_filter branch_filter::with(branch_privilege privilege) const
{
    return branch_filter(branch_request(encode() | checked(privilege, bits::privileges)));
}

branch_filter branch_filter::with(branch_output output) const
{
    return branch_filter(branch_request(encode() | checked(output, bits::outputs)));
}

branch_filter branch_filter::with(transaction_state state) const
{
    return branch_filter(branch_request((encode() & ~bits::states) |
                                        (state == transaction_state::inside ? bits::inside : 0) |
                                        (state == transaction_state::outside ? bits::outside : 0)));
}

} // namespace chainpmu
