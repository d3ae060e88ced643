/* SPDX-License-Identifier: GPL-2.0 */
/* Random choices, which srandom() makes repeatable. */
#ifndef SELFTESTS_CHANCE_H
#define SELFTESTS_CHANCE_H

#include <stdbool.h>
#include <stdlib.h>

static inline unsigned int below(unsigned int limit)
{
	return random() % limit;
}

static inline bool one_in(unsigned int odds)
{
	return !below(odds);
}

#endif
