// SPDX-License-Identifier: GPL-2.0
/*
 * usage: count_is_between LEAST MOST COUNT
 * The function of lib/compare.h, for shell scripts. Fails for a word that is no number.
 */

#include <stdlib.h>
#include <string.h>

#include "compare.h"

int main(int argc, char **argv)
{
	__u64 numbers[3];

	if (argc != 4)
		return EXIT_FAILURE;
	for (int i = 0; i < 3; i++) {
		const char *word = argv[i + 1];

		if (!*word || word[strspn(word, "0123456789")])
			return EXIT_FAILURE;
		numbers[i] = strtoull(word, NULL, 10);
	}
	return count_is_between(numbers[0], numbers[1], numbers[2]) ? EXIT_SUCCESS : EXIT_FAILURE;
}
