// SPDX-License-Identifier: MIT
#include "sampling.hpp"

#include "counters.hpp"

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

    return with_lockable_buffers(how.buffer_size, [&](std::size_t size) {
        how.buffer_size = size;
        return sample_source{sampler(event, how, chosen)};
    });
}

} // namespace chainpmu::cli::measure
