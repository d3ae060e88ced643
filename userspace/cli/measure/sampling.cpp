// SPDX-License-Identifier: MIT
#include "sampling.hpp"

#include "counters.hpp"
#include "machine/system.hpp"

namespace chainpmu::cli::measure {

sampling stack_sampling()
{
    return {.frequency = std::min(sampling{}.frequency, detail::highest_frequency()),
            .call_chain = true,
            .mappings = true};
}

sample_source open_source(const std::string& event, sampling how, const target& whom,
                          bool start_on_exec)
{
    const options chosen{.target = whom,
                         .children = true,
                         .kernel = may_count_kernel(),
                         .start_on_exec = start_on_exec};

    for (std::chrono::microseconds interval{50'000};; interval /= 2, how.buffer_size /= 2) {
        try {
            return {sampler(event, how, chosen), interval, chosen.kernel};
        } catch (const lock_limit_error&) {
            if (how.buffer_size <= detail::page_size()) {
                throw;
            }
        }
    }
}

} // namespace chainpmu::cli::measure
