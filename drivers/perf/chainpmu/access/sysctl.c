// SPDX-License-Identifier: GPL-2.0

#include <linux/namei.h>
#include <linux/sysctl.h>

#include "access.h"
#include "intree/intree.h"

static int own_value;
static struct ctl_table_header *own_sysctl;
static void (*notify)(bool on);

static int own_handler(COMPAT_SYSCTL_CONST struct ctl_table *table, int write,
		       void *buffer, size_t *length, loff_t *position)
{
	int err = proc_dointvec_minmax(table, write, buffer, length, position);

	if (!err && write)
		notify(READ_ONCE(own_value));
	return err;
}

static struct ctl_table own_table[] = {
	{
		.procname	= "perf_user_access",
		.data		= &own_value,
		.maxlen		= sizeof(own_value),
		.mode		= 0644,
		.proc_handler	= own_handler,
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
 * The in-tree driver leaves its sysctl behind if it fails late in its probe. Just
 * trying the name will not do: the kernel then drops all that is in that folder.
 */
static bool name_is_free(void)
{
	return !look_up("/proc/sys/kernel") &&
	       look_up("/proc/sys/kernel/perf_user_access") == -ENOENT;
}

static bool intree_has_sysctl(void)
{
	return COMPAT_INTREE_GRANTS_ACCESS && chainpmu_any_intree;
}

void chainpmu_sysctl_init(void (*changed)(bool on))
{
	if (intree_has_sysctl())
		return;

	notify = changed;
	if (name_is_free())
		own_sysctl = compat_register_one_sysctl("kernel", own_table);
	if (!own_sysctl)
		pr_warn("no direct reads: cannot provide kernel.perf_user_access\n");
}

bool chainpmu_access_is_possible(void)
{
	return intree_has_sysctl() || own_sysctl;
}

bool chainpmu_access_is_allowed(void)
{
	static struct perf_event reader = {
		.hw = { .flags = COMPAT_FLAG_USER_READ, .idx = 1 },
	};

	/* The in-tree driver's variable is static, but decides whether a reader gets an index. */
	if (intree_has_sysctl())
		return chainpmu_intree_pmu(chainpmu_any_intree)->event_idx(&reader);
	return READ_ONCE(own_value);
}

void chainpmu_sysctl_exit(void)
{
	unregister_sysctl_table(own_sysctl);
}
