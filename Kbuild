# SPDX-License-Identifier: GPL-2.0

driver := drivers/perf/chainpmu

obj-m := chainpmu.o
chainpmu-y := $(addprefix $(driver)/, \
	main.o access.o access_switch.o controls.o cpu.o debugfs.o fold.o intree_check.o irq.o \
	lend.o node.o open.o power.o repair.o sample.o schedule.o sysfs.o \
	sysfs_events.o take_over.o \
	core/alloc.o core/counter.o core/generic.o core/hw.o core/overflow.o core/pace.o \
	core/request.o core/view.o \
	quirks/deliver.o quirks/raw_type.o quirks/registration_gate.o quirks/safe_unload.o \
	quirks/task_switch.o)
chainpmu-$(CONFIG_PREEMPT_NOTIFIERS) += $(driver)/quirks/vcpu_access.o
chainpmu-$(CONFIG_TRACEPOINTS) += $(driver)/quirks/guest_filter.o
chainpmu-$(CONFIG_ARM_PMU) += $(driver)/intree.o $(driver)/quirks/ask_intree.o

# Beside the real Kbuild, which a build for another kernel reaches through a link.
version := $(shell sed -n 's/^PACKAGE_VERSION=//p' "$$(dirname "$$(realpath '$(src)/Kbuild')")/dkms.conf")
ifeq ($(version),)
$(error no version: copy dkms.conf along with Kbuild)
endif

ccflags-y := -I$(src)/uapi -I$(src)/$(driver)/port -I$(obj)/$(driver)
ccflags-y += -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt' -D'CHAINPMU_VERSION=$(version)'

# Only the exit status counts: a vendor's wrapper may print diagnostics on standard output.
# The first compilation has no probe in it, and shows the errors that would fail them all.
probe = $(CC) $(c_flags) -w -fsyntax-only $<
quiet_cmd_probe = PROBE   $@
      cmd_probe = $(probe); {							\
	echo '/* Probed on $(KERNELRELEASE) */';				\
	for name in $$(sed -n 's/^.ifdef PROBE_//p' $<); do			\
		if $(probe) -DPROBE_$$name >/dev/null 2>&1; then		\
			echo "$(pound)define HAVE_$$name";			\
		fi;								\
	done; } >$@

targets += $(driver)/probed.h
$(obj)/$(driver)/probed.h: $(src)/$(driver)/probes.c FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/,$(chainpmu-y)): $(obj)/$(driver)/probed.h
