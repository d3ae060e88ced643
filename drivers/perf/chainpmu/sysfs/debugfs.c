// SPDX-License-Identifier: GPL-2.0

#include <linux/chainpmu.h>
#include <linux/cpu.h>
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/seq_file.h>
#include <linux/slab.h>

#include "state/cpu.h"
#include "sysfs.h"

static struct dentry *directory;

/* Taken on the CPU and printed elsewhere, to keep its interrupts off only briefly. */
struct counter_snapshot {
	const char *holder, *role;
	u64 type, value;
	pid_t pid;
};

static void describe_ours(struct counter_snapshot *snapshot, struct chainpmu_cpu *cpu,
			  unsigned int index)
{
	static const char * const roles[] = {
		[CHAINPMU_NATIVE] = "native",
		[CHAINPMU_CHAINED] = "pair-low",
		[CHAINPMU_WIDENED] = "widened",
	};
	u32 counter = BIT(index);
	const struct perf_event *event = chainpmu_next_event(cpu, &counter);
	const struct chainpmu_slot *slot = chainpmu_slot_of(event);

	snapshot->holder = CHAINPMU_NAME;
	snapshot->role = slot->index == index ? roles[slot->way] : "pair-high";
	/* Not hw.target: perf swaps equal contexts between tasks instead of rescheduling. */
	if (event->attach_state & PERF_ATTACH_TASK)
		snapshot->pid = task_pid_nr(current);
}

static void take_snapshot(void *snapshots)
{
	struct chainpmu_cpu *cpu = chainpmu_this_cpu();
	u32 used = chainpmu_ledger_used(&cpu->ledger);
	unsigned long counters = cpu->hw->counters;
	unsigned int index;

	for_each_set_bit(index, &counters, PMUV3_MAX_COUNTERS) {
		struct counter_snapshot *snapshot = (struct counter_snapshot *)snapshots + index;

		*snapshot = (struct counter_snapshot) {
			.holder = used & BIT(index) ? "in-tree" : "free",
			.role = "-",
			.type = port_read_type(index),
			.value = port_read_counter(index),
			.pid = -1,
		};
		if (cpu->ledger.held & BIT(index))
			describe_ours(snapshot, cpu, index);
	}
}

static void show_counters_of(struct seq_file *file, unsigned int id,
			     struct counter_snapshot *snapshots)
{
	unsigned long counters = chainpmu_cpu_kind(id)->counters;
	unsigned int index;

	smp_call_function_single(id, take_snapshot, snapshots, true);

	for_each_set_bit(index, &counters, PMUV3_MAX_COUNTERS) {
		const struct counter_snapshot *snapshot = &snapshots[index];

		seq_printf(file, "%3u %7u %-8s %-9s %7d 0x%08llx 0x%016llx\n", id, index,
			   snapshot->holder, snapshot->role, snapshot->pid, snapshot->type,
			   snapshot->value);
	}
}

static int counters_show(struct seq_file *file, void *unused)
{
	struct counter_snapshot *snapshots;
	unsigned int id;

	snapshots = kcalloc(PMUV3_MAX_COUNTERS, sizeof(*snapshots), GFP_KERNEL);
	if (!snapshots)
		return -ENOMEM;

	seq_puts(file, "cpu counter holder   role          pid type       value\n");
	cpus_read_lock();
	for_each_online_cpu(id) {
		if (chainpmu_cpu(id)->ready)
			show_counters_of(file, id, snapshots);
	}
	cpus_read_unlock();

	kfree(snapshots);
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(counters);

static int cpus_show(struct seq_file *file, void *unused)
{
	unsigned int id;

	seq_puts(file, "cpu core_type ownership timer expiries\n");
	for_each_possible_cpu(id) {
		const struct chainpmu_cpu *cpu = chainpmu_cpu(id);
		const struct chainpmu_hw *hw = chainpmu_cpu_kind(id);

		if (hw && READ_ONCE(cpu->ready))
			seq_printf(file, "%3u 0x%05x   %-9s %-5s %lu\n", id, hw->core_type,
				   cpu->intree ? "shared" : "owner",
				   hrtimer_active(&cpu->timer) ? "armed" : "idle",
				   READ_ONCE(cpu->timer_expiries));
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(cpus);

static const char *source_of_samples(const struct chainpmu_cpu *cpu)
{
	if (!chainpmu_has_interrupt(cpu))
		return "timer";
	return cpu->intree ? "in-tree" : "overflow";
}

static int sampling_show(struct seq_file *file, void *unused)
{
	unsigned int id;

	seq_puts(file, "cpu source   timer interrupts throttles\n");
	for_each_possible_cpu(id) {
		const struct chainpmu_cpu *cpu = chainpmu_cpu(id);
		const struct chainpmu_sampler *sampler = &cpu->sampler;

		if (READ_ONCE(cpu->ready))
			seq_printf(file, "%3u %-8s %-5s %10lu %lu\n", id, source_of_samples(cpu),
				   hrtimer_active(&sampler->timer) ? "armed" : "idle",
				   READ_ONCE(sampler->interrupts), READ_ONCE(sampler->throttles));
	}
	return 0;
}
DEFINE_SHOW_ATTRIBUTE(sampling);

void chainpmu_debugfs_init(void)
{
	directory = debugfs_create_dir(CHAINPMU_NAME, NULL);
	debugfs_create_file("counters", 0400, directory, NULL, &counters_fops);
	debugfs_create_file("cpus", 0400, directory, NULL, &cpus_fops);
	debugfs_create_file("sampling", 0400, directory, NULL, &sampling_fops);
	debugfs_create_bool("check_ledger", 0600, directory, &chainpmu_checks_ledger);
}

void chainpmu_debugfs_exit(void)
{
	debugfs_remove(directory);
}
