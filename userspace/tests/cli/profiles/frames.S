// SPDX-License-Identifier: MIT
// arm64 functions with each kind of frame. It is never run: the tests make up samples at its labels.
	.text
	.globl _start
_start:
	.cfi_startproc
	.cfi_undefined x30
	bl	with_record
in_start:
	nop
	.cfi_endproc

with_record:
	.cfi_startproc
	hint	25	// paciasp
	.cfi_negate_ra_state
	stp	x29, x30, [sp, -32]!
	.cfi_def_cfa_offset 32
	.cfi_offset x29, -32
	.cfi_offset x30, -24
in_prologue:
	mov	x29, sp
	bl	leaf
in_with_record:
	nop
	.cfi_endproc

without_record:
	.cfi_startproc
	str	x30, [sp, -16]!
	.cfi_def_cfa_offset 16
	.cfi_offset x30, -16
	bl	leaf
in_without_record:
	nop
	.cfi_endproc

leaf:
	.cfi_startproc
	ret
	.cfi_endproc

undescribed:
	ret
