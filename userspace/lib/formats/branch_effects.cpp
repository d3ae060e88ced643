// SPDX-License-Identifier: MIT
// What the kernel makes of a request: the perf core and x86 as of Linux 6.12, BRBE as of 6.17.
#include "layouts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <chainpmu/branch_filter.hpp>

namespace chainpmu {
namespace bits = detail::request_bits;
namespace {

using enum branch_effect::kind;

constexpr std::uint64_t any = flags(branch_kind::any).bits();
constexpr std::uint64_t stack = flags(branch_kind::call_stack).bits();
constexpr std::uint64_t transaction_bits = bits::states | flags(branch_kind::abort).bits();

branch_effect refused_with(int error, const std::string& reason)
{
    return {refused, error,
            (error == EINVAL ? "refused with EINVAL: " : "refused with EOPNOTSUPP: ") + reason};
}

branch_effect as_asked()
{
    return {records, 0, "records what is asked"};
}

std::string names_of(std::uint64_t value)
{
    return branch_request(value).spelling();
}

bool has_one_state(branch_request request)
{
    return request.transaction() != transaction_state::either;
}

bool is_hypervisor_only(branch_request request)
{
    return request.privileges() == branch_privilege::hypervisor;
}

// Without an architectural LBR, the driver skips its filter if it believes that all is wanted.
bool intel_may_ignore_state(branch_request request)
{
    const flags<branch_privilege> levels = request.privileges();
    const bool both_levels = levels.empty() || (levels.has(branch_privilege::user) &&
                                                levels.has(branch_privilege::kernel));
    return has_one_state(request) && request.kinds().has(branch_kind::any) && both_levels &&
           !request.outputs().has(branch_output::type);
}

branch_effect on_x86(branch_request request)
{
    if (request.kinds().empty()) {
        return {records_nothing, 0, "opens, and records nothing"};
    }
    if (is_hypervisor_only(request)) {
        return {records_nothing, 0, "opens, and records nothing: hv is ignored"};
    }
    return as_asked();
}

branch_effect on_intel(branch_request request)
{
    constexpr std::uint64_t beside_stack =
        flags{branch_kind::call_stack, branch_kind::indirect_jump, branch_kind::direct_call}.bits();
    const std::uint64_t clash = request.value() & (bits::kinds | bits::states) & ~beside_stack;

    if (request.kinds().has(branch_kind::call_stack) && clash != 0) {
        return refused_with(EINVAL, "stack does not go with " + names_of(clash));
    }
    if (intel_may_ignore_state(request)) {
        return {records_more, 0,
                std::string("records both transaction states") +
                    (request.privileges().empty() ? " if the event counts user and kernel" : "") +
                    ", except with an architectural LBR"};
    }
    return on_x86(request);
}

branch_effect on_amd_lbr(branch_request request)
{
    const std::uint64_t lacking =
        request.value() & (transaction_bits | stack |
                           flags{branch_output::no_flags, branch_output::no_cycles}.bits());
    return lacking != 0 ? refused_with(EOPNOTSUPP, "it has no " + names_of(lacking))
                        : on_x86(request);
}

branch_effect on_amd_brs(branch_request request)
{
    return (request.value() & ~bits::privileges) == any
               ? as_asked()
               : refused_with(EINVAL, "it takes any, with privileges and nothing else");
}

branch_effect on_brbe(branch_request request)
{
    const std::uint64_t lacking =
        request.value() & (transaction_bits | stack | flags(branch_output::counters).bits());
    if (lacking != 0) {
        return refused_with(EOPNOTSUPP, "it has no " + names_of(lacking));
    }
    if (request.kinds().empty()) {
        return refused_with(EOPNOTSUPP, "there is no kind");
    }
    if (is_hypervisor_only(request)) {
        return {records, 0, "records the kernel if that runs at EL2, and otherwise nothing"};
    }
    return as_asked();
}

} // namespace

branch_effect branch_request::effect_on(branch_hardware hardware) const
{
    if (unknown_bits() != 0) {
        return refused_with(EINVAL, "unknown bits");
    }
    if ((value_ & ~bits::privileges) == 0) {
        return refused_with(EINVAL, "there is no kind");
    }

    switch (hardware) {
    case branch_hardware::intel_lbr:
        return on_intel(*this);
    case branch_hardware::amd_lbr:
        return on_amd_lbr(*this);
    case branch_hardware::amd_brs:
        return on_amd_brs(*this);
    case branch_hardware::arm_brbe:
        return on_brbe(*this);
    }
    fail(EINVAL, "this release does not know that branch hardware: upgrade libchainpmu");
}

std::vector<std::string> branch_request::warnings() const
{
    std::vector<std::string> found;
    const auto warn_if = [&found](bool applies, const std::string& warning) {
        if (applies) {
            found.push_back(warning);
        }
    };
    const bool only_privileges = (value_ & ~bits::privileges) == 0;
    const std::uint64_t within_any = value_ & bits::kinds & ~any & ~stack;

    warn_if(value_ == 0, "Zero does not mean everything: the kernel refuses it. Use any.");
    warn_if(value_ != 0 && only_privileges,
            "The kernel refuses privileges without a kind, and 'perf record -j' replaces them "
            "with a plain any. Use " +
                names_of(value_ | any) + '.');
    warn_if(unknown_bits() != 0,
            "Linux 6.12 refuses the unknown bits " + hex(unknown_bits()) + " with EINVAL.");
    warn_if(kinds().empty() && (value_ & (bits::states | bits::outputs)) != 0,
            "This selects nothing, because it names no kind of branch. Add one, such as any.");
    warn_if((value_ & bits::states) == bits::states,
            "in_tx with no_tx means the same as neither, but AMD and Arm BRBE refuse it. "
            "Leave both out.");
    warn_if(has_one_state(*this), "AMD and Arm BRBE refuse " + names_of(value_ & bits::states) +
                                      ", like every transaction bit.");
    warn_if(intel_may_ignore_state(*this),
            "Intel can skip the transaction filter for any at both user and kernel level. "
            "Add save_type.");
    warn_if(kinds().has(branch_kind::abort),
            "abort_tx is a kind of branch, not a state: it adds aborts to the other kinds and "
            "narrows nothing. AMD and Arm BRBE refuse it.");
    warn_if(kinds().has(branch_kind::any) && within_any != 0,
            "any already includes " + names_of(within_any) + ": kinds add up.");
    warn_if(is_hypervisor_only(*this), "Intel and AMD ignore hv, which leaves no privilege level.");
    return found;
}

} // namespace chainpmu
