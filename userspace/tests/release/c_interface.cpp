// SPDX-License-Identifier: MIT
// What C programs have compiled in. They are never asked to rebuild, so unlike records/ this file
// is not written anew: add lines here, and never change one.
#include <chainpmu/chainpmu.h>

#define RELEASED_IN_C(condition) static_assert(condition, "C programs would break")
#define RELEASED_MEMBER(type, member, offset, size)                                                \
    RELEASED_IN_C(sizeof(void*) != 8 ||                                                            \
                  (offsetof(type, member) == (offset) && sizeof(type::member) == (size)))

// NOLINTBEGIN(bugprone-sizeof-expression): some members are pointers
// chainpmu_read_value() inlines these.
RELEASED_MEMBER(chainpmu_set, reader, 0, 8);
RELEASED_MEMBER(chainpmu_reader, thread, 0, 8);
RELEASED_MEMBER(chainpmu_reader, page, 8, 8);
RELEASED_MEMBER(chainpmu_reader, last, 24, 8);
// NOLINTEND(bugprone-sizeof-expression)

RELEASED_IN_C(sizeof(chainpmu_options) == 32);
RELEASED_MEMBER(chainpmu_options, target, 0, 4);
RELEASED_MEMBER(chainpmu_options, id, 4, 4);
RELEASED_MEMBER(chainpmu_options, flags, 8, 4);

RELEASED_IN_C(sizeof(chainpmu_count) == 32);
RELEASED_MEMBER(chainpmu_count, value, 0, 8);
RELEASED_MEMBER(chainpmu_count, enabled_ns, 8, 8);
RELEASED_MEMBER(chainpmu_count, running_ns, 16, 8);
RELEASED_MEMBER(chainpmu_count, has_value, 24, 8);

RELEASED_IN_C(sizeof(chainpmu_region) == sizeof(void*));

RELEASED_IN_C(CHAINPMU_TARGET_THIS_THREAD == 0);
RELEASED_IN_C(CHAINPMU_TARGET_PROCESS == 1);
RELEASED_IN_C(CHAINPMU_TARGET_CPU == 2);

RELEASED_IN_C(CHAINPMU_OPEN_KERNEL == 0x01);
RELEASED_IN_C(CHAINPMU_OPEN_CHILDREN == 0x02);
RELEASED_IN_C(CHAINPMU_OPEN_CHAINED == 0x04);
RELEASED_IN_C(CHAINPMU_OPEN_TOGETHER == 0x08);
RELEASED_IN_C(CHAINPMU_OPEN_SUBTRACT_OVERHEAD == 0x10);
RELEASED_IN_C(CHAINPMU_OPEN_MERGE_THREADS == 0x20);

RELEASED_IN_C(CHAINPMU_FORMAT_TEXT == 0);
RELEASED_IN_C(CHAINPMU_FORMAT_JSON == 1);
RELEASED_IN_C(CHAINPMU_FORMAT_CSV == 2);
