// SPDX-License-Identifier: MIT
#include "unwinder.hpp"

#include "support/text.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace chainpmu::cli::stacks {
namespace {

using perf_data::words;
using maybe_word = std::optional<std::uint64_t>;
using rule_kind = frame_rule::kind;

// With the kernel's part, a chain this long still fits a record.
constexpr std::size_t deepest_stack = 4096;

// One sample's user stack, from the innermost frame outwards.
class stack_walk {
public:
    // `kernel_walk` has the return addresses that the kernel found.
    stack_walk(const perf_data::sample_record& taken, const register_numbers& numbers,
               const address_space& code, words kernel_walk, bool is_walk_full)
        : code_(code), copy_(taken.stack), kernel_walk_(kernel_walk), is_walk_full_(is_walk_full),
          has_link_register_(numbers.link_register != register_numbers::none),
          stack_pointer_(taken.user_register(numbers.stack_pointer)),
          frame_pointer_(taken.user_register(numbers.frame_pointer)),
          link_register_(taken.user_register(numbers.link_register)),
          copy_start_(stack_pointer_.value_or(0))
    {
    }

    unwound run(std::uint64_t address, std::vector<std::uint64_t>& chain)
    {
        chain.push_back(address);
        const mapping* in = code_.at(address);
        // A return address may lie past the end of the function that called.
        for (std::uint64_t back = 0; in != nullptr && chain.size() < deepest_stack;) {
            in->file->is_sampled = true;
            const frame_rule rule = in->file->frames().rule_at(in->offset_of(address - back));
            if (rule.what == rule_kind::outermost) {
                return result_;
            }
            const maybe_word caller = step(rule, *in);
            if (!caller || *caller == 0) {
                return result_;
            }

            link_register_.reset();
            back = rule.what == rule_kind::signal ? 0 : 1;
            address = *caller;
            in = locate(address);
            if (in != nullptr) {
                chain.push_back(address);
            }
        }
        stop(in != nullptr ? ending::too_deep : ending::no_information);
        return result_;
    }

private:
    // Also takes off a pointer's signature, which fills the bits above the address. How many those
    // are depends on the kernel's configuration.
    const mapping* locate(std::uint64_t& address) const
    {
        const mapping* found = code_.at(address);
        for (const int bits : {48, 47, 42, 39, 36}) {
            if (found != nullptr || !has_link_register_) {
                break;
            }
            address &= (std::uint64_t{1} << bits) - 1;
            found = code_.at(address);
        }
        return found;
    }

    [[nodiscard]] maybe_word load(std::uint64_t address) const
    {
        const std::uint64_t index = (address - copy_start_) / sizeof(std::uint64_t);
        return index < copy_.size() ? maybe_word(copy_[index]) : std::nullopt;
    }

    [[nodiscard]] maybe_word value_of(const value_rule& rule, maybe_word cfa = {}) const
    {
        const std::array bases{maybe_word(), stack_pointer_, frame_pointer_, link_register_, cfa};
        const maybe_word from = bases.at(static_cast<std::size_t>(rule.from));
        if (!from) {
            return std::nullopt;
        }
        const std::uint64_t sum = *from + static_cast<std::uint64_t>(rule.offset);
        return rule.is_in_memory ? load(sum) : sum;
    }

    maybe_word stop(ending end)
    {
        result_.end = end;
        return std::nullopt;
    }

    maybe_word stop_for_want_of_stack()
    {
        result_.needs_copy = true;
        return stop(copy_.empty() ? ending::no_copy : ending::copy_too_small);
    }

    // False only if the registers show that the frame pointer is not at the function's record.
    [[nodiscard]] bool points_at_record(const frame_rule& rule, maybe_word cfa) const
    {
        return rule.what == rule_kind::with_record &&
               (!cfa || !frame_pointer_ ||
                *frame_pointer_ == *cfa + static_cast<std::uint64_t>(rule.frame_pointer.offset));
    }

    // The rule of the code that the link register points to, which it then holds without signature.
    frame_rule rule_at_link()
    {
        const mapping* in = link_register_ ? locate(*link_register_) : nullptr;
        return in != nullptr ? in->file->frames().rule_at(in->offset_of(*link_register_ - 1))
                             : frame_rule{};
    }

    // Returns the caller's address, and gives the registers the caller's values.
    maybe_word step(const frame_rule& rule, const mapping& in)
    {
        if (rule.what == rule_kind::unknown) {
            return step_without_information(in);
        }
        const maybe_word cfa = value_of(rule.cfa);
        if (points_at_record(rule, cfa)) {
            stack_pointer_ = frame_pointer_
                                 ? maybe_word(*frame_pointer_ -
                                              static_cast<std::uint64_t>(rule.frame_pointer.offset))
                                 : cfa;
            const maybe_word caller = follow_record();
            return caller ? caller : stop_for_want_of_stack();
        }
        if (rule.what == rule_kind::with_record && is_in_prologue(*cfa)) {
            return link_register_;
        }

        const maybe_word caller = value_of(rule.return_address, cfa);
        if (!caller) {
            const bool is_on_stack = rule.return_address.is_in_memory && (cfa || copy_.empty());
            return is_on_stack ? stop_for_want_of_stack() : stop(ending::no_information);
        }
        const maybe_word frame_pointer = value_of(rule.frame_pointer, cfa);
        // Below the stack pointer, it has been restored already.
        const bool is_restored =
            cfa && rule.frame_pointer.is_in_memory &&
            rule.frame_pointer.from == value_rule::base::cfa &&
            *cfa + static_cast<std::uint64_t>(rule.frame_pointer.offset) < copy_start_;
        if (!is_restored && frame_pointer != frame_pointer_) {
            frame_pointer_ = frame_pointer;
            kernel_walk_ = {};
        }
        result_.needs_copy |= rule.return_address.is_in_memory;
        stack_pointer_ = cfa;
        return caller;
    }

    // There the record is stored, and the frame pointer is still the caller's. The link register
    // names the caller, if that one's own record is where the frame pointer is.
    bool is_in_prologue(std::uint64_t cfa)
    {
        const frame_rule caller = rule_at_link();
        const maybe_word own = std::exchange(stack_pointer_, cfa);
        if (*frame_pointer_ >= cfa && points_at_record(caller, value_of(caller.cfa))) {
            return true;
        }
        stack_pointer_ = own;
        return false;
    }

    // Assembly or generated code, which can only be hoped to keep a record, or to be a leaf.
    maybe_word step_without_information(const mapping& in)
    {
        // After a call that it made itself, the link register would point back into it.
        const bool is_link_elsewhere = rule_at_link().what != rule_kind::unknown ||
                                       (link_register_ && code_.at(*link_register_) != nullptr &&
                                        code_.at(*link_register_)->file != in.file);
        stack_pointer_.reset();
        if (is_link_elsewhere &&
            (kernel_walk_.empty() || kernel_walk_.front() != *link_register_)) {
            return link_register_;
        }

        const bool ends_chain = frame_pointer_.value_or(0) == 0 && !is_walk_full_;
        if (frame_pointer_ && !has_link_register_) {
            stack_pointer_ = *frame_pointer_ + 16;
        }
        const maybe_word caller = follow_record();
        return caller || ends_chain ? caller
               : is_walk_full_      ? stop_for_want_of_stack()
                                    : stop(ending::no_information);
    }

    maybe_word follow_record()
    {
        maybe_word caller = frame_pointer_ ? load(*frame_pointer_ + 8) : std::nullopt;
        frame_pointer_ = frame_pointer_ ? load(*frame_pointer_) : std::nullopt;
        if (kernel_walk_.empty()) {
            result_.needs_copy |= caller.value_or(0) != 0;
        } else {
            caller = caller.value_or(kernel_walk_.front());
            kernel_walk_ = kernel_walk_.subspan(1);
        }
        return caller;
    }

    const address_space& code_;
    words copy_;
    // What is left of it. It begins with the record that the frame pointer is at.
    words kernel_walk_;
    bool is_walk_full_;
    bool has_link_register_;
    maybe_word stack_pointer_;
    maybe_word frame_pointer_;
    // Only in the innermost frame.
    maybe_word link_register_;
    std::uint64_t copy_start_;
    unwound result_;
};

} // namespace

register_numbers register_numbers::of(std::string_view architecture)
{
    if (architecture == "aarch64" || architecture == "arm64") {
        return {31, 29, 30, 32};
    }
    return architecture == "x86_64" ? register_numbers{7, 6, none, 8} : register_numbers{};
}

std::uint64_t register_numbers::mask() const
{
    std::uint64_t bits = 0;
    for (const unsigned int number : {stack_pointer, frame_pointer, link_register}) {
        bits |= number != none ? std::uint64_t{1} << number : 0;
    }
    return bits;
}

unwound unwinder::unwind(const perf_data::sample_record& taken, const address_space& code,
                         std::vector<std::uint64_t>& chain) const
{
    const auto marker = std::find(taken.chain.begin(), taken.chain.end(), PERF_CONTEXT_USER);
    const words user(marker + (marker != taken.chain.end() ? 1 : 0), taken.chain.end());
    const maybe_word start =
        !user.empty() ? user.front() : taken.user_register(numbers_.program_counter);
    const auto addresses =
        std::count_if(taken.chain.begin(), taken.chain.end(),
                      [](std::uint64_t each) { return each < PERF_CONTEXT_MAX; });
    const bool is_full = std::cmp_greater_equal(addresses, deepest_chain_);

    unwound result;
    if (start && (taken.register_mask & numbers_.mask()) != 0) {
        chain.assign(taken.chain.begin(), marker);
        chain.push_back(PERF_CONTEXT_USER);
        result = stack_walk(taken, numbers_, code, user.subspan(user.empty() ? 0 : 1), is_full)
                     .run(*start, chain);
        if (result.end == ending::no_copy && (taken.wants_stack || is_full)) {
            result.end = taken.wants_stack ? ending::no_stack : ending::too_deep;
        }
    } else {
        // Where a frame pointer was something else, the rest is garbage.
        const auto bad = std::find_if(user.begin() + (user.empty() ? 0 : 1), user.end(),
                                      [&](std::uint64_t each) { return code.at(each) == nullptr; });
        chain.assign(taken.chain.begin(), taken.chain.end() - (user.end() - bad));
        result.end = bad != user.end() ? ending::no_copy
                     : is_full         ? ending::too_deep
                                       : ending::whole;
    }
    if (result.end != ending::whole) {
        chain.push_back(cut_mark);
    }
    return result;
}

std::string ending_tally::note() const
{
    constexpr std::array causes{
        "",
        "go on past the part of the stack that is copied (build with -fno-omit-frame-pointer, "
        "which needs no copy)",
        "are in code without frame pointers, and came without a copy of the stack (build it with "
        "-fno-omit-frame-pointer)",
        "came as the stack grew into a new page, when the kernel cannot copy it",
        "are deeper than the kernel follows (raise kernel.perf_event_max_stack with sysctl)",
        "reach code that does not say where its caller is, such as assembly, generated code or a "
        "file that is gone"};
    const auto all =
        static_cast<double>(std::accumulate(weights_.begin(), weights_.end(), std::uint64_t{0}));
    const auto percent = [&](double weight) {
        return std::to_string(std::lround(100 * weight / all)) + '%';
    };

    const double cut = all - static_cast<double>(weights_.front());
    if (cut <= all / 200) {
        return "";
    }
    std::vector<std::string> parts;
    for (std::size_t index = 1; index < weights_.size(); ++index) {
        const auto weight = static_cast<double>(weights_.at(index));
        if (weight >= cut / 10) {
            parts.push_back(
                (weight > cut * 0.9 ? "they" : percent(weight * all / cut) + " of them") + ' ' +
                causes.at(index));
        }
    }
    return percent(cut) +
           " of the stacks were cut short, so their outer callers' totals are too low: " +
           join(parts, "; ");
}

} // namespace chainpmu::cli::stacks
