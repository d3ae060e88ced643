/* SPDX-License-Identifier: GPL-2.0 */
/* Executes exactly KNOWN_PROGRAM_INSTRUCTIONS instructions from exec to exit. */

#include <asm/unistd.h>

#include "known_program.h"

/* Branches are few, since a Cortex-A53 may count extra instructions at each. */
#define LENGTH		501
#define ITERATIONS	((KNOWN_PROGRAM_INSTRUCTIONS - 4) / LENGTH)

	.globl	_start
_start:
	ldr	x0, =ITERATIONS
1:	.rept	LENGTH - 2
	nop
	.endr
	subs	x0, x0, #1
	b.ne	1b

	mov	x0, #0
	mov	x8, #__NR_exit
	svc	#0
