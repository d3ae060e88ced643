// SPDX-License-Identifier: MIT
#include "support/error.hpp"

#include <chainpmu/branch_filter.hpp>

namespace chainpmu {
namespace {

enum seen : std::uint64_t { a_branch = 1, a_type = 2, a_flag = 4, a_privilege = 8 };

// As in the x86 and BRBE drivers, entering the kernel is a call and leaving it a return.
flags<branch_kind> kinds_of(const branch_entry& entry)
{
    using enum branch_kind;
    if (entry.abort) {
        return {any, abort};
    }

    switch (entry.type) {
    case branch_type::conditional:
        return {any, conditional};
    case branch_type::indirect_jump:
        return {any, indirect_jump};
    case branch_type::call:
        return {any, any_call, direct_call};
    case branch_type::indirect_call:
        return {any, any_call, indirect_call};
    case branch_type::conditional_call:
        return {any, any_call, conditional};
    case branch_type::system_call:
    case branch_type::interrupt:
    case branch_type::system_error:
        return {any, any_call};
    case branch_type::function_return:
    case branch_type::system_call_return:
    case branch_type::exception_return:
        return {any, any_return};
    case branch_type::conditional_return:
        return {any, any_return, conditional};
    case branch_type::extended:
        return entry.extended_type <= extended_branch_type::instruction_fault ? flags{any, any_call}
                                                                              : flags{any};
    default:
        return any;
    }
}

bool is_kernel_address(std::uint64_t address)
{
    return address >> 63 != 0;
}

branch_privilege privilege_of(const branch_entry& entry)
{
    switch (entry.privilege) {
    case privilege_level::user:
        return branch_privilege::user;
    case privilege_level::kernel:
        return branch_privilege::kernel;
    case privilege_level::hypervisor:
        return branch_privilege::hypervisor;
    default:
        // BRBE blanks the end that the event may not see.
        return is_kernel_address(entry.to != 0 ? entry.to : entry.from) ? branch_privilege::kernel
                                                                        : branch_privilege::user;
    }
}

bool has_privilege(const branch_entry& entry, flags<branch_privilege> wanted)
{
    // A filter for user space shows no kernel address, not even as the source of a return.
    return wanted.empty() || (wanted.has(privilege_of(entry)) &&
                              !(wanted == branch_privilege::user && is_kernel_address(entry.from)));
}

bool has_state(const branch_entry& entry, transaction_state wanted)
{
    return wanted == transaction_state::either ||
           entry.in_transaction == (wanted == transaction_state::inside);
}

bool needs_types(flags<branch_kind> kinds)
{
    return !kinds.has(branch_kind::any) && kinds != branch_kind::abort;
}

} // namespace

branch_selector::branch_selector(branch_filter filter) : request_(filter.request())
{
    if (request_.kinds().has(branch_kind::call_stack)) {
        fail(ENODATA, "'stack' is a mode of the hardware, and cannot be applied to recorded "
                      "branches: use any_call");
    }
}

bool branch_selector::selects(const branch_entry& entry) noexcept
{
    if (entry.is_unused()) {
        return false;
    }

    const bool typed = entry.type != branch_type::unknown;
    const bool flagged =
        entry.mispredicted || entry.predicted || entry.in_transaction || entry.abort;
    seen_ |= a_branch | (typed ? a_type : seen{}) | (flagged ? a_flag : seen{}) |
             (entry.privilege != privilege_level::unknown ? a_privilege : seen{});

    if (!has_privilege(entry, request_.privileges()) || !has_state(entry, request_.transaction())) {
        return false;
    }
    const flags<branch_kind> wanted = request_.kinds();
    untyped_ += !typed && !entry.abort && needs_types(wanted) ? 1U : 0U;
    return wanted.has_any(kinds_of(entry));
}

void branch_selector::finish() const
{
    const flags<branch_kind> kinds = request_.kinds();
    const flags<branch_privilege> levels = request_.privileges();
    const auto require = [&](bool needed, seen field, const char* what) {
        if (needed && (seen_ & a_branch) != 0 && (seen_ & field) == 0) {
            fail(ENODATA, "the filter '" + request_.spelling() + "' needs " + what);
        }
    };

    require(needs_types(kinds), a_type,
            "each branch's type, which the recording lacks: record with '-j any,save_type'");
    require(request_.transaction() != transaction_state::either ||
                (kinds.has(branch_kind::abort) && !kinds.has(branch_kind::any)),
            a_flag,
            "each branch's transaction flags, which the recording lacks: record without no_flags, "
            "on hardware that has them");
    require(levels.has(branch_privilege::hypervisor) && !levels.has(branch_privilege::kernel),
            a_privilege,
            "each branch's privilege level, which the recording lacks: addresses only tell u "
            "from k, so add k");
}

std::vector<branch_entry> branch_filter::apply(std::span<const branch_entry> recorded) const
{
    branch_selector selector(*this);
    std::vector<branch_entry> selected;
    for (const branch_entry& entry : recorded) {
        if (selector.selects(entry)) {
            selected.push_back(entry);
        }
    }
    selector.finish();
    return selected;
}

} // namespace chainpmu
