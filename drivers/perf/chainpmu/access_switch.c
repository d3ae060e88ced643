// SPDX-License-Identifier: GPL-2.0

#include <linux/namei.h>
#include <linux/sysctl.h>

#include "access_switch.h"

int chainpmu_own_switch;
static struct ctl_table_header *own_sysctl;
static void (*notify)(bool on);

static int own_switch_handler(COMPAT_SYSCTL_CONST struct ctl_table *table, int write,
			      void *buffer, size_t *length, loff_t *position)
{
	int err = proc_dointvec_minmax(table, write, buffer, length, position);

	if (!err && write)
		notify(READ_ONCE(chainpmu_own_switch));
	return err;
}

static struct ctl_table own_table[] = {
	{
		.procname	= "perf_user_access",
		.data		= &chainpmu_own_switch,
		.maxlen		= sizeof(chainpmu_own_switch),
		.mode		= 0644,
		.proc_handler	= own_switch_handler,
		.extra1		= SYSCTL_ZERO,
		.extra2		= SYSCTL_ONE,
	},
	{ }
};

static int look_up(const char *name)
{
	struct path path;
	int err = kern_path(name, 0, &path);

	if (!err)
		path_put(&path);
	return err;
}

/*
 * The in-tree driver leaves its switch behind if it fails late in its probe. Just
 * trying the name will not do: the kernel then drops all that is in that folder.
 */
static bool switch_name_is_free(void)
{
	return !look_up("/proc/sys/kernel") &&
	       look_up("/proc/sys/kernel/perf_user_access") == -ENOENT;
}

static bool intree_has_switch(void)
{
	return COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree();
}

void chainpmu_access_switch_init(void (*switched)(bool on))
{
	if (intree_has_switch())
		return;

	notify = switched;
	if (switch_name_is_free())
		own_sysctl = compat_register_one_sysctl("kernel", own_table);
	if (!own_sysctl)
		pr_warn("no direct reads: cannot provide kernel.perf_user_access\n");
}

bool chainpmu_access_is_possible(void)
{
	return intree_has_switch() || own_sysctl;
}

void chainpmu_access_switch_exit(void)
{
	unregister_sysctl_table(own_sysctl);
}
