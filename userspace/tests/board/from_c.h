// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/chainpmu.h>

#ifdef __cplusplus
extern "C"
#endif
    // The inline reads around `work`, as a C compiler makes them. UINT64_MAX after an error.
    uint64_t count_from_c(const struct chainpmu_set* set, void (*work)(uint64_t), uint64_t amount);
