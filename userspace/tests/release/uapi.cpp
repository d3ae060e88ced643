// SPDX-License-Identifier: MIT
// The values that programs have been built with. Add lines here, and never change one.
#include <linux/chainpmu.h>

#include <string_view>

using text = std::string_view;

#define TEXT_OF(word) #word
#define EXPANDED_TEXT_OF(word) TEXT_OF(word)
#define RELEASED(condition) static_assert(condition, "a released value has changed")
#define RELEASED_FIELD(name, word, shift, width)                                                   \
    RELEASED(text(EXPANDED_TEXT_OF(name##_WORD)) == #word && name##_SHIFT == (shift) &&            \
             name##_WIDTH == (width))

RELEASED(text(CHAINPMU_NAME) == "chainpmu");
RELEASED(text(CHAINPMU_SYSFS_DIR) == "/sys/bus/event_source/devices/chainpmu");
RELEASED(text(CHAINPMU_EVENT_NAME_PREFIX) == "chainpmu_");

RELEASED_FIELD(CHAINPMU_EVENT, config, 0, 16);
RELEASED_FIELD(CHAINPMU_LONG, config1, 0, 1);
RELEASED_FIELD(CHAINPMU_RDPMC, config1, 1, 1);
RELEASED_FIELD(CHAINPMU_CORE_TYPE, config2, 0, 20);
RELEASED_FIELD(CHAINPMU_RDPMC_PAIRS, config2, 20, 1);
RELEASED_FIELD(CHAINPMU_THRESHOLD_COUNT, config1, 2, 1);
RELEASED_FIELD(CHAINPMU_THRESHOLD_COMPARE, config1, 3, 2);
RELEASED_FIELD(CHAINPMU_THRESHOLD, config1, 5, 12);
RELEASED_FIELD(CHAINPMU_PMCCNTR, config2, 21, 1);

RELEASED(CHAINPMU_MAKE_CORE_TYPE(0x41, 0xd03) == 0x41d03);
RELEASED(CHAINPMU_MAX(CHAINPMU_EVENT) == 0xffff);

RELEASED(CHAINPMU_READ_WHOLE == 0);
RELEASED(CHAINPMU_READ_SIGNED == 1);
RELEASED(CHAINPMU_READ_PAIR == 2);
RELEASED(CHAINPMU_INDEX(CHAINPMU_READ_WHOLE, 31) == 32);
RELEASED(CHAINPMU_INDEX(CHAINPMU_READ_PAIR, 4) == 69);
