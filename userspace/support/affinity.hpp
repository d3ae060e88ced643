// SPDX-License-Identifier: MIT
#pragma once

#include <sched.h>

#include <set>

namespace chainpmu::inline support {

// Moves the calling thread about, and at the end lets it run wherever it could before.
class affinity {
public:
    affinity() { sched_getaffinity(0, sizeof(original_), &original_); }
    affinity(const affinity&) = delete;
    affinity& operator=(const affinity&) = delete;
    ~affinity() { sched_setaffinity(0, sizeof(original_), &original_); }

    // Whether the user allowed it, as with taskset.
    [[nodiscard]] bool had(int cpu) const
    {
        return CPU_ISSET(static_cast<std::size_t>(cpu), &original_);
    }

    // False, with errno set, if the thread may run on none of them.
    static bool move_to(const std::set<int>& cpus)
    {
        cpu_set_t wanted{};
        for (const int cpu : cpus) {
            CPU_SET(static_cast<std::size_t>(cpu), &wanted);
        }
        return sched_setaffinity(0, sizeof(wanted), &wanted) == 0;
    }

private:
    cpu_set_t original_{};
};

} // namespace chainpmu::inline support
