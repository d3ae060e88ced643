// SPDX-License-Identifier: MIT
#include "errors.hpp"

#include "support/error.hpp"

#include <chainpmu/event_set.hpp>

#include <algorithm>
#include <cstdio>

namespace chainpmu::detail {
namespace {

// Not a string, so that it can say that memory has run out, and outlives the thread's destructors.
thread_local std::array<char, 1024> last_message;

int keep(int code, const char* message) noexcept
{
    std::snprintf(last_message.data(), last_message.size(), "%s", message);
    return code;
}

} // namespace

int note_exception() noexcept
{
    try {
        throw;
    } catch (const std::system_error& error) {
        return keep(error.code().value(), error.what());
    } catch (const std::bad_alloc&) {
        return keep(ENOMEM, "chainpmu: out of memory: free some, or raise 'ulimit -v'");
    } catch (const std::exception& error) {
        return keep(EIO, error.what());
    }
}

void fail_as_null(const char* argument)
{
    fail(EINVAL, "the argument '" + std::string(argument) +
                     "' is null: pass a pointer, and check that an earlier open has worked");
}

std::vector<event> events_from_c(const char* const* names, std::size_t count)
{
    if (count == 0 || count > event_set::max_events) {
        fail(EINVAL, "a set takes 1 to " + std::to_string(event_set::max_events) + " events, not " +
                         std::to_string(count));
    }

    std::vector<event> events;
    for (const char* name : std::span(&pointee(names, "names"), count)) {
        events.emplace_back(&pointee(name, "names[i]"));
    }
    return events;
}

options options_from_c(const chainpmu_options* given)
{
    if (given == nullptr) {
        return {};
    }

    constexpr std::uint32_t known_flags = 2 * CHAINPMU_OPEN_MERGE_THREADS - 1;
    const std::array targets{target::this_thread(), target::process(given->id),
                             target::cpu(given->id)};
    if (given->target < 0 || given->target >= std::ssize(targets) ||
        (given->flags & ~known_flags) != 0 ||
        std::ranges::any_of(given->reserved, std::identity{})) {
        fail(EINVAL, "an option is set that this release does not know: zero the structure first, "
                     "or upgrade libchainpmu");
    }

    const auto has = [&](std::uint32_t flag) { return (given->flags & flag) != 0; };
    return {.target = targets.at(static_cast<std::size_t>(given->target)),
            .children = has(CHAINPMU_OPEN_CHILDREN),
            .kernel = has(CHAINPMU_OPEN_KERNEL),
            .chained = has(CHAINPMU_OPEN_CHAINED),
            .multiplex = !has(CHAINPMU_OPEN_TOGETHER),
            .subtract_overhead = has(CHAINPMU_OPEN_SUBTRACT_OVERHEAD),
            .merge_finished_threads = has(CHAINPMU_OPEN_MERGE_THREADS)};
}

} // namespace chainpmu::detail

const char* chainpmu_error()
{
    return chainpmu::detail::last_message.data();
}
