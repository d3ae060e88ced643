// SPDX-License-Identifier: GPL-2.0

#include <linux/namei.h>
#include <linux/sysctl.h>

#include "access_switch.h"
#include "compat.h"

int chainpmu_own_switch;
static struct ctl_table_header *own_sysctl;
static void (*notify_off)(void);

static int own_switch_handler(COMPAT_SYSCTL_CONST struct ctl_table *table, int write,
			      void *buffer, size_t *length, loff_t *position)
{
	int err = proc_dointvec_minmax(table, write, buffer, length, position);

	if (!err && write && !READ_ONCE(chainpmu_own_switch))
		notify_off();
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

void chainpmu_access_switch_init(void (*switched_off)(void))
{
	if (!COMPAT_HAS_DIRECT_READS || chainpmu_any_intree())
		return;

	notify_off = switched_off;
	if (switch_name_is_free())
		own_sysctl = compat_register_one_sysctl("kernel", own_table);
	if (!own_sysctl)
		pr_warn("no direct reads: cannot provide kernel.perf_user_access\n");
}

bool chainpmu_access_is_possible(void)
{
	return COMPAT_HAS_DIRECT_READS && (chainpmu_any_intree() || own_sysctl);
}

void chainpmu_access_switch_exit(void)
{
	unregister_sysctl_table(own_sysctl);
}
