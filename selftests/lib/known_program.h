/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_KNOWN_PROGRAM_H
#define SELFTESTS_KNOWN_PROGRAM_H

#define KNOWN_PROGRAM			"./known_program"
#define KNOWN_PROGRAM_INSTRUCTIONS	1000000

#endif
