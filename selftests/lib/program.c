// SPDX-License-Identifier: GPL-2.0

#include <err.h>
#include <errno.h>
#include <linux/bpf.h>
#include <linux/bpf_perf_event.h>
#include <linux/perf_event.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "program.h"

#define ADD_TO_TALLY(member, source) \
	{ BPF_STX | BPF_XADD | BPF_DW, BPF_REG_1, source, offsetof(struct tally, member) }

/* The kernel wants what a command does not use to be zero, in all of the union. */
static union bpf_attr *blank_request(void)
{
	static union bpf_attr request;

	return memset(&request, 0, sizeof(request));
}

/* Linux 7.3 reads two more arguments. */
static int bpf(enum bpf_cmd command, union bpf_attr *request)
{
	int result;

	/* The verifier gives up when a suspend freezes the task. */
	do {
		result = syscall(SYS_bpf, command, request, sizeof(*request), NULL, 0);
	} while (result < 0 && errno == EAGAIN);
	if (result < 0)
		err(EXIT_FAILURE, "BPF command %d", command);
	return result;
}

bool kernel_has_bpf(void)
{
	return syscall(SYS_bpf, -1, NULL, 0, NULL, 0) < 0 && errno == EINVAL;
}

static int create_map(void)
{
	const struct rlimit unlimited = { RLIM_INFINITY, RLIM_INFINITY };
	union bpf_attr *request = blank_request();

	/* Before Linux 5.11 maps count as locked memory, which a ring has used up. */
	setrlimit(RLIMIT_MEMLOCK, &unlimited);
	request->map_type = BPF_MAP_TYPE_ARRAY;
	request->key_size = sizeof(__u32);
	request->value_size = sizeof(struct tally);
	request->max_entries = 1;
	return bpf(BPF_MAP_CREATE, request);
}

int attach_program(int event, bool keeps_samples)
{
	int map = create_map(), loaded;
	const struct bpf_insn program[] = {
		{ BPF_LDX | BPF_MEM | BPF_DW, BPF_REG_2, BPF_REG_1,
		  offsetof(struct bpf_perf_event_data, sample_period) },
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_3, .imm = 1 },
		{ BPF_LD | BPF_IMM | BPF_DW, BPF_REG_1, BPF_PSEUDO_MAP_VALUE, .imm = map },
		{ 0 },
		ADD_TO_TALLY(weight, BPF_REG_2),
		ADD_TO_TALLY(runs, BPF_REG_3),
		{ BPF_ALU64 | BPF_MOV | BPF_K, BPF_REG_0, .imm = keeps_samples },
		{ BPF_JMP | BPF_EXIT },
	};
	union bpf_attr *request = blank_request();

	request->prog_type = BPF_PROG_TYPE_PERF_EVENT;
	request->insns = (unsigned long)program;
	request->insn_cnt = sizeof(program) / sizeof(*program);
	request->license = (unsigned long)"GPL";
	loaded = bpf(BPF_PROG_LOAD, request);
	if (ioctl(event, PERF_EVENT_IOC_SET_BPF, loaded))
		err(EXIT_FAILURE, "attaching a BPF program");
	close(loaded);
	return map;
}

struct tally read_tally(int map)
{
	union bpf_attr *request = blank_request();
	struct tally tally;
	__u32 key = 0;

	request->map_fd = map;
	request->key = (unsigned long)&key;
	request->value = (unsigned long)&tally;
	bpf(BPF_MAP_LOOKUP_ELEM, request);
	return tally;
}
