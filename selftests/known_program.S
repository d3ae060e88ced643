/* SPDX-License-Identifier: GPL-2.0 */
/* Executes exactly KNOWN_PROGRAM_INSTRUCTIONS instructions from exec to exit. */

#include <asm/unistd.h>

#include "known_program.h"

#define ITERATIONS	((KNOWN_PROGRAM_INSTRUCTIONS - 4) / 12)

	.globl	_start
_start:
	ldr	x0, =ITERATIONS
1:	.rept	10
	nop
	.endr
	subs	x0, x0, #1
	b.ne	1b

	mov	x0, #0
	mov	x8, #__NR_exit
	svc	#0
