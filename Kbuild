# SPDX-License-Identifier: GPL-2.0

driver := drivers/perf/chainpmu

obj-m := chainpmu.o
chainpmu-y := $(addprefix $(driver)/, \
	main.o counting.o guest_filter.o open.o pmccntr.o power.o repair.o schedule.o timer.o \
	access/context_switch.o access/grant.o access/sysctl.o \
	core/alloc.o core/counter.o core/generic.o core/hw.o core/ledger.o core/overflow.o \
	core/pace.o core/request.o core/search.o \
	interrupt/choose.o interrupt/gic.o interrupt/line.o interrupt/node.o interrupt/trial.o \
	intree/forward.o intree/lend.o intree/poll.o intree/take_over.o \
	kernel/registration.o kernel/unload.o \
	sampling/deliver.o sampling/sample.o \
	state/cpu.o state/fold.o \
	sysfs/attributes.o sysfs/debugfs.o sysfs/events.o)
chainpmu-$(CONFIG_PREEMPT_NOTIFIERS) += $(driver)/access/vcpu.o
chainpmu-$(CONFIG_ARM_PMU) += $(driver)/intree/share.o

# Beside the real Kbuild, which a build for another kernel reaches through a link.
version := $(shell sed -n 's/^PACKAGE_VERSION=//p' "$$(dirname "$$(realpath '$(src)/Kbuild')")/dkms.conf")
ifeq ($(version),)
$(error no version: copy dkms.conf along with Kbuild)
endif

ccflags-y := -I$(src)/uapi -I$(src)/$(driver) -I$(src)/$(driver)/port -I$(obj)/$(driver)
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
$(obj)/$(driver)/probed.h: $(src)/$(driver)/kernel/probes.c FORCE
	$(call if_changed,probe)

$(addprefix $(obj)/,$(chainpmu-y)): $(obj)/$(driver)/probed.h
