// SPDX-License-Identifier: GPL-2.0
/* Loads in which an allocation or a registration fails. */

#include <fcntl.h>
#include <glob.h>

#include "kernel.h"
#include "scenarios.h"
#include "stress.h"
#include "watch.h"

static unsigned long long start_of_kernel_text(void)
{
	FILE *symbols = open_file("/proc/kallsyms", "r");
	unsigned long long address;

	if (fscanf(symbols, "%llx", &address) != 1)
		fail_with_errno("reading /proc/kallsyms");
	fclose(symbols);
	return address;
}

static void set_fault_option(const char *kind, const char *name, unsigned long long value)
{
	char path[128], text[32];

	snprintf(path, sizeof(path), "/sys/kernel/debug/%s/%s", kind, name);
	snprintf(text, sizeof(text), "%llu", value);
	write_text(path, text);
}

/* Without KASLR, modules lie below the kernel. Old kernels ignore the range, and fail more. */
static void aim_faults_at_modules(const char *kind)
{
	set_fault_option(kind, "verbose", 0);
	set_fault_option(kind, "ignore-gfp-wait", 0);
	set_fault_option(kind, "stacktrace-depth", 32);
	set_fault_option(kind, "require-start", 1ULL << 63);
	set_fault_option(kind, "require-end", start_of_kernel_text());
}

/* A module that loaded in spite of a failure must work, and one that did not must be gone. */
static void use_and_unload(int load_error)
{
	struct watch counter;

	if (!load_error) {
		counter = watch(open_event(sampling(unfiltered(any_counter())), ANY_TASK,
					   below(nr_cpus), NO_GROUP));
		while (!advance(&counter))
			usleep(1000);
		close(counter.fd);
	}
	unload();
	heartbeat();
}

/* Returns false if the task made fewer allocations than @nth. */
static bool load_with_failure(int fail_nth, unsigned int nth, int *error)
{
	int module = open(CHAINPMU_NAME ".ko", O_RDONLY);
	char text[16] = "";

	/* Nothing but the load may allocate until the countdown has been read. */
	if (module < 0 || write(fail_nth, text, sprintf(text, "%u", nth)) < 0)
		fail_with_errno("preparing a failure");
	*error = insert_module_file(module, "");
	if (pread(fail_nth, text, sizeof(text) - 1, 0) < 0 || write(fail_nth, "0", 1) < 0)
		fail_with_errno("ending a failure");
	close(module);
	return !atoi(text);
}

static unsigned int fail_each_allocation_of(const char *task, unsigned int stride)
{
	unsigned int failures = 0, refusals = 0;
	int fail_nth, error;
	char path[64];

	snprintf(path, sizeof(path), "%s/fail-nth", task);
	fail_nth = open(path, O_RDWR);
	if (fail_nth < 0)
		fail_with_errno("%s", path);

	for (unsigned int nth = 1 + below(stride); load_with_failure(fail_nth, nth, &error);
	     nth += stride) {
		failures++;
		refusals += !!error;
		use_and_unload(error);
		expect_only_complaints(NULL);
	}
	if (error)
		fail("loading without a failure: %s", strerror(-error));
	unload();
	close(fail_nth);

	printf("# %u allocations of %s failed, and %u of them failed the load\n", failures, task,
	       refusals);
	return failures;
}

/* The module sets up each CPU in that CPU's hotplug thread. */
static const char *hotplug_thread(int cpu)
{
	glob_t names = { 0 };
	char wanted[32];

	snprintf(wanted, sizeof(wanted), "cpuhp/%d", cpu);
	glob("/proc/[0-9]*/comm", 0, NULL, &names);
	for (size_t i = 0; i < names.gl_pathc; i++) {
		char *path = names.gl_pathv[i];

		if (exists(path) && !strcmp(read_text(path), wanted))
			return strndup(path, strlen(path) - strlen("/comm"));
	}
	fail("there is no thread %s", wanted);
}

void stress_failed_allocations(unsigned int stride)
{
	aim_faults_at_modules("failslab");
	aim_faults_at_modules("fail_page_alloc");
	set_fault_option("fail_page_alloc", "min-order", 0);

	unload();
	if (!log_is_clean())
		fail("the kernel warned before any failure");
	if (!fail_each_allocation_of("/proc/self", stride))
		fail("no allocation failed");
	fail_each_allocation_of(hotplug_thread(0), 1);
	fail_each_allocation_of(hotplug_thread(nr_cpus - 1), 1);
}

/* What squatter/squatter.c can take, and whether the module can do without it. */
static const struct resource {
	const char *name;
	bool essential;
	bool only_as_owner;
} resources[] = {
	{ "pmu_name", .essential = true },
	{ "prepare_states", .essential = true },
	{ "online_states", .essential = true },
	{ "debugfs_name" },
	{ "sysctl_name", .only_as_owner = true },
	{ "interrupt", .only_as_owner = true },
	{ "stray_interrupt", .only_as_owner = true },
};

static size_t count_sysctls(void)
{
	glob_t names = { 0 };
	size_t count;

	glob("/proc/sys/kernel/*", 0, NULL, &names);
	count = names.gl_pathc;
	globfree(&names);
	return count;
}

static void load_without(const struct resource *resource)
{
	size_t sysctls = count_sysctls();
	int error = insert_module("squatter", resource->name);

	if (error)
		fail("taking %s: %s", resource->name, strerror(-error));

	error = insert_module(CHAINPMU_NAME, "");
	printf("# without %s: %s\n", resource->name, error ? strerror(-error) : "loaded");
	if (resource->essential != !!error)
		fail("the load should have %s", error ? "succeeded" : "failed");
	if (!error && !strcmp(resource->name, "interrupt") && CAP("interrupt"))
		fail("the module claims an interrupt that is taken");
	if (!error && !strcmp(resource->name, "stray_interrupt") && !CAP("interrupt"))
		fail("one stray has made the module give up its interrupt");

	if (remove_module("squatter"))
		fail("cannot unload the squatter");
	use_and_unload(error);
	expect_only_complaints("kernel/cpu.c");
	/* The kernel empties a folder of sysctls when it refuses a name that is already there. */
	if (count_sysctls() != sysctls)
		fail("%zu of the kernel's %zu sysctls are left", count_sysctls(), sysctls);
}

void stress_failed_registrations(unsigned int rounds)
{
	bool owner = is_only_core_pmu();

	unload();
	if (!log_is_clean())
		fail("the kernel warned before any failure");
	/* The kernel has a WARN for running out of hotplug states. */
	override_text("/proc/sys/kernel/panic_on_warn", "0");

	while (rounds--) {
		for (size_t i = 0; i < COUNT_OF(resources); i++) {
			if (owner || !resources[i].only_as_owner)
				load_without(&resources[i]);
		}
	}
}
