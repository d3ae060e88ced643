// SPDX-License-Identifier: GPL-2.0

#include <fcntl.h>
#include <sys/klog.h>
#include <sys/syscall.h>
#include <sys/utsname.h>

#include "kernel.h"
#include "stress.h"

#define KLOG_READ_ALL	3
#define KLOG_READ_CLEAR	4
#define WARNING_LEVEL	4

/* Every emulated board has it. */
#define HARMLESS_LIST	"/harmless-warnings"

bool is_emulated_board(void)
{
	return exists(HARMLESS_LIST);
}

bool kernel_is_at_least(const char *version)
{
	struct utsname system;

	uname(&system);
	return strverscmp(system.release, version) >= 0;
}

bool can_unload_after_counting_a_task(void)
{
	return kernel_is_at_least("6.2");
}

int insert_module_file(int fd, const char *parameters)
{
	char all[256];

	snprintf(all, sizeof(all), "%s %s", getenv("MODULE_OPTIONS") ?: "", parameters);
	return syscall(SYS_finit_module, fd, all, 0) ? -errno : 0;
}

int insert_module(const char *name, const char *parameters)
{
	char path[64];
	int fd, result;

	snprintf(path, sizeof(path), "%s.ko", name);
	fd = open(path, O_RDONLY);
	if (fd < 0)
		fail_with_errno("%s", path);
	result = insert_module_file(fd, parameters);
	close(fd);
	return result;
}

int remove_module(const char *name)
{
	return syscall(SYS_delete_module, name, O_NONBLOCK) ? -errno : 0;
}

void ensure_loaded(void)
{
	int error = exists("/sys/module/" CHAINPMU_NAME) ? 0 : insert_module(CHAINPMU_NAME, "");

	if (error)
		fail("loading the module: %s", strerror(-error));
	write_text("/sys/kernel/debug/" CHAINPMU_NAME "/check_ledger", "1");
}

void unload(void)
{
	int error;

	/* A reference that is never dropped shows as a hang. */
	while ((error = remove_module(CHAINPMU_NAME)) == -EWOULDBLOCK)
		usleep(1000);
	if (error && error != -ENOENT)
		fail("unloading the module: %s", strerror(-error));
	expect_no_trace_of_module();
}

bool file_mentions(const char *path, const char *text)
{
	FILE *file = open_file(path, "r");
	bool found = false;
	char line[256];

	while (fgets(line, sizeof(line), file))
		found |= !!strstr(line, text);
	fclose(file);
	return found;
}

void expect_no_trace_of_module(void)
{
	static const char * const lists[] = {
		"/proc/modules", "/proc/interrupts", "/sys/devices/system/cpu/hotplug/states",
	};
	static const char * const folders[] = {
		CHAINPMU_SYSFS_DIR, "/sys/kernel/debug/" CHAINPMU_NAME,
		"/sys/bus/platform/drivers/" CHAINPMU_NAME,
	};

	for (size_t i = 0; i < COUNT_OF(lists); i++) {
		if (file_mentions(lists[i], CHAINPMU_NAME))
			fail("the module is still in %s", lists[i]);
	}
	for (size_t i = 0; i < COUNT_OF(folders); i++) {
		if (exists(folders[i]))
			fail("the module left %s behind", folders[i]);
	}
	/* Follows the pointers of a table that was left registered. */
	if (exists("/proc/sys/kernel/perf_user_access"))
		read_text("/proc/sys/kernel/perf_user_access");
}

static const char *online_file(int cpu)
{
	static char path[64];

	snprintf(path, sizeof(path), "/sys/bus/cpu/devices/cpu%d/online", cpu);
	return path;
}

bool is_online(int cpu)
{
	return read_number(online_file(cpu));
}

void set_online(int cpu, bool online)
{
	write_text(online_file(cpu), online ? "1" : "0");
}

void bring_all_cpus_online(void)
{
	for (int cpu = 0; cpu < nr_cpus; cpu++)
		set_online(cpu, true);
}

static char *read_log(int action)
{
	static char text[1 << 20];
	int length = klogctl(action, text, sizeof(text) - 1);

	if (length < 0)
		fail_with_errno("reading the kernel's log");
	text[length] = '\0';
	return text;
}

bool log_has(const char *text)
{
	return strstr(read_log(KLOG_READ_ALL), text);
}

static bool is_harmless(const char *line)
{
	FILE *list = open_file(HARMLESS_LIST, "r");
	bool found = false;
	char text[256];

	while (fscanf(list, " %255[^\n]", text) == 1)
		found |= !!strstr(line, text);
	fclose(list);
	return found;
}

/*
 * The module cannot tell the emulator's jumps from another module's doing. If its report splits
 * the kernel's "Restarting tasks ... done.", the second half is logged at warning level.
 */
static bool reports_a_jump(const char *line)
{
	return counters_may_jump() && (strstr(line, "has reset a counter") ||
				       strstr(line, "log_harm: ") || strstr(line, "] done."));
}

static bool is_warning(const char *line)
{
	return atoi(line + strlen("<")) <= WARNING_LEVEL && !is_harmless(line) &&
	       !reports_a_jump(line);
}

static bool is_fault(const char *line, const char *excused)
{
	return (strstr(line, "BUG:") || strstr(line, "WARNING:")) &&
	       !(excused && strstr(line, excused));
}

static bool judge_log(bool complaints_are_due, const char *excused)
{
	char *text = read_log(KLOG_READ_CLEAR);
	bool clean = true;

	for (char *line = strtok(text, "\n"); line; line = strtok(NULL, "\n")) {
		if (complaints_are_due ? is_fault(line, excused) : is_warning(line))
			clean = false;
		if (!clean)
			printf("# %s\n", line);
	}
	return clean;
}

bool log_is_clean(void)
{
	return judge_log(false, NULL);
}

void expect_only_complaints(const char *excused)
{
	if (!judge_log(true, excused))
		fail("the kernel found a fault");
}

void show_blocked_tasks(void)
{
	write_text("/proc/sysrq-trigger", "w");
	printf("%s", read_log(KLOG_READ_ALL));
}
