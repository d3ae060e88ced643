/* SPDX-License-Identifier: GPL-2.0 */
/* A guest that programs its PMU, counts, reports and starts again. It runs at EL1. */

#include "guest_code.h"

	.section .rodata
	.balign	4
	.global	guest_code, guest_code_end
guest_code:
	ldr	x10, =GUEST_REPORT_INCREMENTS
	ldr	x11, =GUEST_REPORT_CYCLES
	ldr	x12, =0x80000003	/* counters 0 and 1, and the cycle counter */
	mov	x13, #1
	msr	pmuserenr_el0, x12	/* must not reach the host's tasks */

1:	msr	pmevtyper0_el0, xzr	/* SW_INCR */
	mov	x0, #0x11		/* CPU_CYCLES */
	msr	pmevtyper1_el0, x0
	msr	pmccfiltr_el0, xzr
	mov	x0, #7			/* enable, and reset all counters */
	msr	pmcr_el0, x0
	msr	pmcntenset_el0, x12
	isb

	mov	x0, #GUEST_INCREMENTS
2:	msr	pmswinc_el0, x13
	subs	x0, x0, #1
	b.ne	2b
	isb

	mrs	x0, pmevcntr0_el0
	str	x0, [x10]
	mrs	x0, pmccntr_el0
	str	x0, [x11]
	msr	pmcntenclr_el0, x12
	b	1b

	.ltorg
guest_code_end:

	.section .note.GNU-stack, "", %progbits
