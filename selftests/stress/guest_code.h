/* SPDX-License-Identifier: GPL-2.0 */
/* The program that a guest runs. */
#ifndef STRESS_GUEST_CODE_H
#define STRESS_GUEST_CODE_H

#define GUEST_INCREMENTS	20

/* There is no memory here, so each store returns to the host. */
#define GUEST_REPORT_INCREMENTS	0x100000
#define GUEST_REPORT_CYCLES	0x100008

#endif
