// SPDX-License-Identifier: MIT
// Exact hardware counts for small pieces of code. See Documentation/library.md.
//
//     chainpmu::group counters{"cycles", "instructions"};
//     auto [cycles, instructions] = counters.measure([&] { sort(data); });
//
// Errors are std::system_error, with a message that names the remedy.
#pragma once

#if __cplusplus <= 201703L
#error                                                                                             \
    "chainpmu.hpp needs C++20: compile with -std=c++20, or use the C header <chainpmu/chainpmu.h>"
#else

#include <chainpmu/benchmark.hpp>
#include <chainpmu/branch_entry.hpp>
#include <chainpmu/branch_filter.hpp>
#include <chainpmu/catalogue.hpp>
#include <chainpmu/count.hpp>
#include <chainpmu/counter.hpp>
#include <chainpmu/data_source.hpp>
#include <chainpmu/do_not_optimize.hpp>
#include <chainpmu/event.hpp>
#include <chainpmu/event_set.hpp>
#include <chainpmu/group.hpp>
#include <chainpmu/method.hpp>
#include <chainpmu/metrics.hpp>
#include <chainpmu/options.hpp>
#include <chainpmu/profile.hpp>
#include <chainpmu/record.hpp>
#include <chainpmu/sampler.hpp>

#endif
