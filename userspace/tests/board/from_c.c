// SPDX-License-Identifier: MIT
#include "from_c.h"

uint64_t count_from_c(const struct chainpmu_set* set, void (*work)(uint64_t), uint64_t amount)
{
    uint64_t before = 0;
    uint64_t after = 0;

    if (chainpmu_read_value(set, &before) != 0) {
        return UINT64_MAX;
    }
    work(amount);
    return chainpmu_read_value(set, &after) != 0 ? UINT64_MAX : after - before;
}
