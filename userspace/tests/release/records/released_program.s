// SPDX-License-Identifier: MIT
// Version 0.1.0, as written by record.sh.
	.arch armv8-a
	.text
	.align	2
	.type	_ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_, %function
_ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_:
.LFB5192:
	.cfi_startproc
	mov	x0, 33920
	movk	x0, 0x1e, lsl 16
	1: subs x0, x0, 2; b.ne 1b
	ret
	.cfi_endproc
.LFE5192:
	.size	_ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_, .-_ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_
	.align	2
	.type	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE, %function
_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE:
.LFB4584:
	.cfi_startproc
	stp	x29, x30, [sp, -48]!
	.cfi_def_cfa_offset 48
	.cfi_offset 29, -48
	.cfi_offset 30, -40
	mrs	x1, tpidr_el0
	mov	x29, sp
	ldr	x2, [x0, 8]
	ldr	x3, [x2]
	cmp	x3, x1
	bne	.L3
	ldr	x3, [x2, 8]
.L4:
	ldr	w6, [x3, 8]
	ldr	w4, [x3, 12]
	cbz	w4, .L3
	mov	w17, 32
	adrp x1, chainpmu_values_v1
add x1, x1, :lo12:chainpmu_values_v1
.ifndef chainpmu_values_v1
.pushsection .text.chainpmu_values_v1,"axG",@progbits,chainpmu_values_v1,comdat
.weak chainpmu_values_v1
.hidden chainpmu_values_v1
.macro chainpmu_mrs x, counter
.inst 0xd53be800 + 32 * (\counter) + \x
.endm
.balign 32
chainpmu_values_v1: udf 0
.irp is_signed, 0, 1
.set .Lchainpmu_n, 0
.rept 31
.balign 32
chainpmu_mrs 17, .Lchainpmu_n
.if \is_signed; sxtw x17, w17; .endif
ret
.set .Lchainpmu_n, .Lchainpmu_n + 1
.endr
.balign 32
mrs x17, pmccntr_el0; ret
.endr
.set .Lchainpmu_n, 0
.rept 15
.balign 32
1: chainpmu_mrs 15, (.Lchainpmu_n+1)
isb
chainpmu_mrs 17, .Lchainpmu_n
isb
chainpmu_mrs 14, (.Lchainpmu_n+1)
cmp x14, x15; b.ne 1b
orr x17, x17, x15, lsl 32; ret
.set .Lchainpmu_n, .Lchainpmu_n + 2
.endr
.purgem chainpmu_mrs
.popsection
.endif
	umaddl	x17, w4, w17, x1
	isb; blr x17
	ldr	x1, [x3, 16]
	ldr	w5, [x3, 8]
	cmp	w6, w5
	bne	.L4
	add	x17, x1, x17
	cmp	w4, 64
	bls	.L5
	ldr	x0, [x2, 24]
.L6:
	cmp	x17, x0
	bcc	.L7
	str	x17, [x2, 24]
.L5:
	ldr	x0, [x2, 16]
	sub	x0, x17, x0
.L2:
	ldp	x29, x30, [sp], 48
	.cfi_remember_state
	.cfi_restore 30
	.cfi_restore 29
	.cfi_def_cfa_offset 0
	ret
.L7:
	.cfi_restore_state
	mov	x1, 4294967296
	add	x17, x17, x1
	b	.L6
.L3:
	add	x1, sp, 16
	mov	x2, 1
	stp	xzr, xzr, [sp, 16]
	stp	xzr, xzr, [sp, 32]
	bl	_ZNK8chainpmu9event_set4readESt4spanINS_5countELm18446744073709551615EE
	ldrb	w1, [sp, 24]
	ldr	x0, [sp, 16]
	cmp	w1, 0
	csel	x0, x0, xzr, ne
	b	.L2
	.cfi_endproc
.LFE4584:
	.size	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE, .-_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC0:
	.string	"# %s: %llu\n"
	.text
	.align	2
	.type	_ZN12_GLOBAL__N_17is_nearEPKcmmm, %function
_ZN12_GLOBAL__N_17is_nearEPKcmmm:
.LFB4585:
	.cfi_startproc
	stp	x29, x30, [sp, -48]!
	.cfi_def_cfa_offset 48
	.cfi_offset 29, -48
	.cfi_offset 30, -40
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	.cfi_offset 19, -32
	.cfi_offset 20, -24
	mov	x19, x1
	mov	x20, x3
	str	x21, [sp, 32]
	.cfi_offset 21, -16
	mov	x21, x2
	mov	x1, x0
	mov	x2, x19
	adrp	x0, .LC0
	sub	x19, x19, x21
	add	x0, x0, :lo12:.LC0
	bl	printf
	cmp	x19, x20
	ldp	x19, x20, [sp, 16]
	cset	w0, cc
	ldr	x21, [sp, 32]
	ldp	x29, x30, [sp], 48
	.cfi_restore 30
	.cfi_restore 29
	.cfi_restore 21
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	ret
	.cfi_endproc
.LFE4585:
	.size	_ZN12_GLOBAL__N_17is_nearEPKcmmm, .-_ZN12_GLOBAL__N_17is_nearEPKcmmm
	.section	.text._ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv,"axG",@progbits,_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv,comdat
	.align	2
	.weak	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	.type	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv, %function
_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv:
.LFB5022:
	.cfi_startproc
	mov	x2, x0
	mov	x1, x0
	ldr	x0, [x2], 16
	cmp	x0, x2
	beq	.L16
	ldr	x1, [x1, 16]
	add	x1, x1, 1
	b	_ZdlPvm
.L16:
	ret
	.cfi_endproc
.LFE5022:
	.size	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv, .-_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	.section	.text._ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev,"axG",@progbits,_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED5Ev,comdat
	.align	2
	.weak	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev
	.type	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev, %function
_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev:
.LFB5166:
	.cfi_startproc
	mov	x1, x0
	ldr	x0, [x0]
	cbz	x0, .L18
	ldr	x1, [x1, 16]
	sub	x1, x1, x0
	b	_ZdlPvm
.L18:
	ret
	.cfi_endproc
.LFE5166:
	.size	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev, .-_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev
	.weak	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED1Ev
	.set	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED1Ev,_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev
	.section	.text._ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev,"axG",@progbits,_ZNSt6vectorIN8chainpmu5eventESaIS1_EED5Ev,comdat
	.align	2
	.weak	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev
	.type	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev, %function
_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev:
.LFB4981:
	.cfi_startproc
	stp	x29, x30, [sp, -48]!
	.cfi_def_cfa_offset 48
	.cfi_offset 29, -48
	.cfi_offset 30, -40
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	.cfi_offset 19, -32
	.cfi_offset 20, -24
	mov	x19, x0
	ldr	x20, [x0]
	str	x21, [sp, 32]
	.cfi_offset 21, -16
	ldr	x21, [x0, 8]
.L21:
	cmp	x21, x20
	bne	.L22
	ldr	x21, [sp, 32]
	mov	x0, x19
	ldp	x19, x20, [sp, 16]
	ldp	x29, x30, [sp], 48
	.cfi_remember_state
	.cfi_restore 30
	.cfi_restore 29
	.cfi_restore 21
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	b	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev
.L22:
	.cfi_restore_state
	mov	x0, x20
	add	x20, x20, 32
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	b	.L21
	.cfi_endproc
.LFE4981:
	.size	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev, .-_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev
	.weak	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED1Ev
	.set	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED1Ev,_ZNSt6vectorIN8chainpmu5eventESaIS1_EED2Ev
	.section	.text._ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm,"axG",@progbits,_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm,comdat
	.align	2
	.weak	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm
	.type	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm, %function
_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm:
.LFB5327:
	.cfi_startproc
	mov	x4, x0
	cmp	x2, 1
	bne	.L25
	ldrb	w0, [x1]
	strb	w0, [x4]
.L24:
	ret
.L25:
	cbz	x2, .L24
	b	memcpy
	.cfi_endproc
.LFE5327:
	.size	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm, .-_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm
	.section	.rodata._ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_.str1.1,"aMS",@progbits,1
.LC1:
	.string	"basic_string::_M_create"
	.section	.text._ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,"axG",@progbits,_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,comdat
	.align	2
	.weak	_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_
	.type	_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_, %function
_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_:
.LFB5395:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__gxx_personality_v0
	.cfi_lsda 0x1b,.LLSDA5395
	stp	x29, x30, [sp, -64]!
	.cfi_def_cfa_offset 64
	.cfi_offset 29, -64
	.cfi_offset 30, -56
	mov	x29, sp
	stp	x19, x20, [sp, 16]
	.cfi_offset 19, -48
	.cfi_offset 20, -40
	mov	x19, x2
	stp	x21, x22, [sp, 32]
	.cfi_offset 21, -32
	.cfi_offset 22, -24
	mov	x22, x0
	mov	x21, x2
	stp	x23, x24, [sp, 48]
	.cfi_offset 23, -16
	.cfi_offset 24, -8
	mov	x23, x1
.L31:
	cmp	x22, x23
	bne	.L35
	ldp	x21, x22, [sp, 32]
	mov	x0, x19
	ldp	x19, x20, [sp, 16]
	ldp	x23, x24, [sp, 48]
	ldp	x29, x30, [sp], 64
	.cfi_remember_state
	.cfi_restore 30
	.cfi_restore 29
	.cfi_restore 23
	.cfi_restore 24
	.cfi_restore 21
	.cfi_restore 22
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	ret
.L35:
	.cfi_restore_state
	ldr	x20, [x22, 8]
	add	x0, x19, 16
	str	x0, [x19]
	ldr	x24, [x22]
	cmp	x20, 15
	bls	.L32
	tbz	x20, #63, .L33
	adrp	x0, .LC1
	add	x0, x0, :lo12:.LC1
.LEHB0:
	bl	_ZSt20__throw_length_errorPKc
.LEHE0:
.L40:
	bl	__cxa_begin_catch
.L37:
	cmp	x19, x21
	bne	.L38
.LEHB1:
	bl	__cxa_rethrow
.LEHE1:
.L41:
	mov	x19, x0
	bl	__cxa_end_catch
	mov	x0, x19
.LEHB2:
	bl	_Unwind_Resume
.LEHE2:
.L33:
	adds	x0, x20, 1
	bpl	.L34
.LEHB3:
	bl	_ZSt17__throw_bad_allocv
.L34:
	bl	_Znwm
.LEHE3:
	str	x0, [x19]
	str	x20, [x19, 16]
.L32:
	ldr	x0, [x19]
	mov	x2, x20
	mov	x1, x24
	add	x22, x22, 32
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm
	str	x20, [x19, 8]
	ldr	x0, [x19], 32
	strb	wzr, [x0, x20]
	b	.L31
.L38:
	mov	x0, x21
	add	x21, x21, 32
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	b	.L37
	.cfi_endproc
.LFE5395:
	.global	__gxx_personality_v0
	.section	.gcc_except_table._ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,"aG",@progbits,_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,comdat
	.align	2
.LLSDA5395:
	.byte	0xff
	.byte	0x9b
	.uleb128 .LLSDATT5395-.LLSDATTD5395
.LLSDATTD5395:
	.byte	0x1
	.uleb128 .LLSDACSE5395-.LLSDACSB5395
.LLSDACSB5395:
	.uleb128 .LEHB0-.LFB5395
	.uleb128 .LEHE0-.LEHB0
	.uleb128 .L40-.LFB5395
	.uleb128 0x1
	.uleb128 .LEHB1-.LFB5395
	.uleb128 .LEHE1-.LEHB1
	.uleb128 .L41-.LFB5395
	.uleb128 0
	.uleb128 .LEHB2-.LFB5395
	.uleb128 .LEHE2-.LEHB2
	.uleb128 0
	.uleb128 0
	.uleb128 .LEHB3-.LFB5395
	.uleb128 .LEHE3-.LEHB3
	.uleb128 .L40-.LFB5395
	.uleb128 0x1
.LLSDACSE5395:
	.byte	0x1
	.byte	0
	.align	2
	.4byte	0
.LLSDATT5395:
	.section	.text._ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,"axG",@progbits,_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_,comdat
	.size	_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_, .-_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_
	.section	.text._ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE,"axG",@progbits,_ZN8chainpmu7counterC5ERKNS_7optionsENS_5eventE,comdat
	.align	2
	.weak	_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE
	.type	_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE, %function
_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE:
.LFB4549:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__gxx_personality_v0
	.cfi_lsda 0x1b,.LLSDA4549
	stp	x29, x30, [sp, -128]!
	.cfi_def_cfa_offset 128
	.cfi_offset 29, -128
	.cfi_offset 30, -120
	mov	x29, sp
	stp	x21, x22, [sp, 32]
	.cfi_offset 21, -96
	.cfi_offset 22, -88
	mov	x21, x2
	ldr	x22, [x2, 8]
	str	x23, [sp, 48]
	.cfi_offset 23, -80
	mov	x23, x1
	stp	x19, x20, [sp, 16]
	.cfi_offset 19, -112
	.cfi_offset 20, -104
	mov	x20, x0
	ldr	x1, [x21], 16
	add	x0, sp, 112
	str	x0, [sp, 96]
	mov	x19, x2
	cmp	x1, x21
	bne	.L45
	adds	x2, x22, 1
	beq	.L46
	mov	x1, x21
	bl	memcpy
.L46:
	stp	x21, xzr, [x19]
	mov	x0, 32
	add	x21, sp, 72
	strb	wzr, [x19, 16]
	stp	xzr, xzr, [sp, 72]
	str	xzr, [sp, 88]
	str	x22, [sp, 104]
	add	x22, sp, 96
.LEHB4:
	bl	_Znwm
	b	.L59
.L45:
	ldr	x0, [x2, 16]
	str	x1, [sp, 96]
	str	x0, [sp, 112]
	b	.L46
.L59:
	mov	x2, x0
	add	x0, x0, 32
	add	x1, sp, 128
	str	x2, [sp, 72]
	str	x0, [sp, 88]
	mov	x0, x22
	bl	_ZSt16__do_uninit_copyIPKN8chainpmu5eventEPS1_ET0_T_S6_S5_
.LEHE4:
	mov	x2, x23
	mov	x1, x21
	str	x0, [sp, 80]
	mov	x0, x20
.LEHB5:
	bl	_ZN8chainpmu9event_setC1ESt6vectorINS_5eventESaIS2_EERKNS_7optionsE
.LEHE5:
	b	.L60
.L52:
	mov	x19, x0
	mov	x0, x21
	bl	_ZNSt12_Vector_baseIN8chainpmu5eventESaIS1_EED2Ev
.L49:
	mov	x0, x22
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	mov	x0, x19
.LEHB6:
	bl	_Unwind_Resume
.LEHE6:
.L60:
	mov	x0, x21
	bl	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED1Ev
	mov	x0, x22
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	mov	x0, x20
	bl	_ZNK8chainpmu9event_set12first_readerEv
	ldp	x21, x22, [sp, 32]
	ldr	x23, [sp, 48]
	str	x0, [x20, 8]
	ldp	x19, x20, [sp, 16]
	ldp	x29, x30, [sp], 128
	.cfi_remember_state
	.cfi_restore 30
	.cfi_restore 29
	.cfi_restore 23
	.cfi_restore 21
	.cfi_restore 22
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	ret
.L51:
	.cfi_restore_state
	mov	x19, x0
	mov	x0, x21
	bl	_ZNSt6vectorIN8chainpmu5eventESaIS1_EED1Ev
	b	.L49
	.cfi_endproc
.LFE4549:
	.section	.gcc_except_table._ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE,"aG",@progbits,_ZN8chainpmu7counterC5ERKNS_7optionsENS_5eventE,comdat
.LLSDA4549:
	.byte	0xff
	.byte	0xff
	.byte	0x1
	.uleb128 .LLSDACSE4549-.LLSDACSB4549
.LLSDACSB4549:
	.uleb128 .LEHB4-.LFB4549
	.uleb128 .LEHE4-.LEHB4
	.uleb128 .L52-.LFB4549
	.uleb128 0
	.uleb128 .LEHB5-.LFB4549
	.uleb128 .LEHE5-.LEHB5
	.uleb128 .L51-.LFB4549
	.uleb128 0
	.uleb128 .LEHB6-.LFB4549
	.uleb128 .LEHE6-.LEHB6
	.uleb128 0
	.uleb128 0
.LLSDACSE4549:
	.section	.text._ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE,"axG",@progbits,_ZN8chainpmu7counterC5ERKNS_7optionsENS_5eventE,comdat
	.size	_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE, .-_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE
	.weak	_ZN8chainpmu7counterC1ERKNS_7optionsENS_5eventE
	.set	_ZN8chainpmu7counterC1ERKNS_7optionsENS_5eventE,_ZN8chainpmu7counterC2ERKNS_7optionsENS_5eventE
	.section	.rodata.str1.1
.LC2:
	.string	"instructions"
.LC3:
	.string	"first value"
.LC4:
	.string	"one read"
.LC5:
	.string	"across a sleep"
.LC6:
	.string	"since a reset"
.LC7:
	.string	"measured"
	.section	.text.startup,"ax",@progbits
	.align	2
	.global	main
	.type	main, %function
main:
.LFB4586:
	.cfi_startproc
	.cfi_personality 0x9b,DW.ref.__gxx_personality_v0
	.cfi_lsda 0x1b,.LLSDA4586
	stp	x29, x30, [sp, -208]!
	.cfi_def_cfa_offset 208
	.cfi_offset 29, -208
	.cfi_offset 30, -200
	cmp	w0, 1
	cset	w0, gt
	movi	v0.4s, 0
	mov	x29, sp
	mov	x2, 12
	stp	x19, x20, [sp, 16]
	.cfi_offset 19, -192
	.cfi_offset 20, -184
	add	x20, sp, 144
	adrp	x1, .LC2
	stp	x21, x22, [sp, 32]
	add	x1, x1, :lo12:.LC2
	.cfi_offset 21, -176
	.cfi_offset 22, -168
	add	x22, sp, 112
	stp	x23, x24, [sp, 48]
	add	x19, sp, 96
	stp	x25, x26, [sp, 64]
	.cfi_offset 23, -160
	.cfi_offset 24, -152
	.cfi_offset 25, -144
	.cfi_offset 26, -136
	stp	q0, q0, [x20]
	stp	q0, q0, [x20, 32]
	strb	w0, [sp, 154]
	mov	w0, 257
	strh	w0, [sp, 155]
	add	x0, sp, 128
	str	x0, [sp, 112]
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE7_S_copyEPcPKcm
	mov	x0, 12
	mov	x2, x22
	mov	x1, x20
	str	x0, [sp, 120]
	mov	x0, x19
	strb	wzr, [sp, 140]
.LEHB7:
	bl	_ZN8chainpmu7counterC1ERKNS_7optionsENS_5eventE
.LEHE7:
	mov	x0, x22
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	mov	x0, x19
.LEHB8:
	bl	_ZN8chainpmu9event_set5startEv
	mov	x21, 33920
	movk	x21, 0x1e, lsl 16
	mov	x0, x21
	1: subs x0, x0, 2; b.ne 1b
	mov	x0, x19
	bl	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	mov	x24, x0
	mov	x0, x19
	bl	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	mov	x23, x0
	mov	w0, 1000
	bl	usleep
	1: subs x21, x21, 2; b.ne 1b
	mov	x0, x19
	bl	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	mov	x26, x0
	mov	x0, x19
	bl	_ZN8chainpmu9event_set5resetEv
	mov	x0, 33920
	movk	x0, 0x1e, lsl 16
	1: subs x0, x0, 2; b.ne 1b
	mov	x0, x19
	bl	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	mov	x25, x0
	add	x0, sp, 88
	adrp	x1, _ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_
	mov	x3, x20
	mov	x2, x22
	add	x1, x1, :lo12:_ZZN8chainpmu9event_set7measureIZ4mainEUlvE_EEvOT_St4spanINS_5countELm18446744073709551615EEENUlPvE0_4_FUNES8_
	mov	x4, 1
	str	x0, [sp, 112]
	mov	x0, x19
	stp	xzr, xzr, [sp, 144]
	stp	xzr, xzr, [sp, 160]
	bl	_ZN8chainpmu9event_set12measure_callEPFvPvES1_St4spanINS_5countELm18446744073709551615EE
	ldrb	w0, [sp, 152]
	ldr	x21, [sp, 144]
	cmp	w0, 0
	csel	x21, x21, xzr, ne
	bl	fork
	cbnz	w0, .L63
	mov	x0, x19
	bl	_ZN12_GLOBAL__N_18value_ofERKN8chainpmu7counterE
	mov	x1, 2304
	movk	x1, 0x3d, lsl 16
	cmp	x0, x1
	cset	w0, ls
	bl	_exit
.L71:
	mov	x20, x0
	mov	x0, x19
	bl	_ZN8chainpmu9event_setD1Ev
	mov	x0, x20
	b	.L86
.L63:
	mov	w0, 1
	str	w0, [sp, 144]
	mov	x0, x20
	bl	wait
	mov	x2, 33920
	adrp	x0, .LC3
	mov	x1, x24
	add	x0, x0, :lo12:.LC3
	mov	x3, 500
	movk	x2, 0x1e, lsl 16
	bl	_ZN12_GLOBAL__N_17is_nearEPKcmmm
	tst	w0, 255
	bne	.L64
.L66:
	mov	w20, 1
.L65:
	mov	x0, x19
	bl	_ZN8chainpmu9event_setD1Ev
	ldp	x21, x22, [sp, 32]
	mov	w0, w20
	ldp	x19, x20, [sp, 16]
	ldp	x23, x24, [sp, 48]
	ldp	x25, x26, [sp, 64]
	ldp	x29, x30, [sp], 208
	.cfi_remember_state
	.cfi_restore 30
	.cfi_restore 29
	.cfi_restore 25
	.cfi_restore 26
	.cfi_restore 23
	.cfi_restore 24
	.cfi_restore 21
	.cfi_restore 22
	.cfi_restore 19
	.cfi_restore 20
	.cfi_def_cfa_offset 0
	ret
.L64:
	.cfi_restore_state
	adrp	x0, .LC4
	sub	x1, x23, x24
	add	x0, x0, :lo12:.LC4
	mov	x3, 60
	mov	x2, 1
	bl	_ZN12_GLOBAL__N_17is_nearEPKcmmm
	tst	w0, 255
	beq	.L66
	mov	x2, 33920
	adrp	x0, .LC5
	sub	x1, x26, x23
	add	x0, x0, :lo12:.LC5
	mov	x3, 500
	movk	x2, 0x1e, lsl 16
	bl	_ZN12_GLOBAL__N_17is_nearEPKcmmm
	tst	w0, 255
	beq	.L66
	mov	x2, 33920
	adrp	x0, .LC6
	mov	x1, x25
	add	x0, x0, :lo12:.LC6
	mov	x3, 500
	movk	x2, 0x1e, lsl 16
	bl	_ZN12_GLOBAL__N_17is_nearEPKcmmm
	tst	w0, 255
	beq	.L66
	mov	x2, 33920
	adrp	x0, .LC7
	mov	x1, x21
	add	x0, x0, :lo12:.LC7
	mov	x3, 100
	movk	x2, 0x1e, lsl 16
	bl	_ZN12_GLOBAL__N_17is_nearEPKcmmm
.LEHE8:
	tst	w0, 255
	beq	.L66
	ldr	w0, [sp, 144]
	cmp	w0, 0
	cset	w20, ne
	b	.L65
.L70:
	mov	x19, x0
	mov	x0, x22
	bl	_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE10_M_disposeEv
	mov	x0, x19
.L86:
.LEHB9:
	bl	_Unwind_Resume
.LEHE9:
	.cfi_endproc
.LFE4586:
	.section	.gcc_except_table,"a",@progbits
.LLSDA4586:
	.byte	0xff
	.byte	0xff
	.byte	0x1
	.uleb128 .LLSDACSE4586-.LLSDACSB4586
.LLSDACSB4586:
	.uleb128 .LEHB7-.LFB4586
	.uleb128 .LEHE7-.LEHB7
	.uleb128 .L70-.LFB4586
	.uleb128 0
	.uleb128 .LEHB8-.LFB4586
	.uleb128 .LEHE8-.LEHB8
	.uleb128 .L71-.LFB4586
	.uleb128 0
	.uleb128 .LEHB9-.LFB4586
	.uleb128 .LEHE9-.LEHB9
	.uleb128 0
	.uleb128 0
.LLSDACSE4586:
	.section	.text.startup
	.size	main, .-main
	.hidden	DW.ref.__gxx_personality_v0
	.weak	DW.ref.__gxx_personality_v0
	.section	.data.rel.local.DW.ref.__gxx_personality_v0,"awG",@progbits,DW.ref.__gxx_personality_v0,comdat
	.align	3
	.type	DW.ref.__gxx_personality_v0, %object
	.size	DW.ref.__gxx_personality_v0, 8
DW.ref.__gxx_personality_v0:
	.xword	__gxx_personality_v0
	.section	.note.GNU-stack,"",@progbits
