# SPDX-License-Identifier: GPL-2.0
# The module itself is described in Kbuild. "make help" lists what is here.

# Options reach the scripts through the environment, exactly as they were typed.
options := BOARD KERNEL CMD FILES CPUS ICOUNT PERF TIMEOUT SUITES KSELFTEST_DIR CACHE_DIR
$(foreach name,$(options),$(if $(value $(name)),$(eval override $(name) := $$(value $(name)))))
export $(options)
MAKEOVERRIDES :=

KDIR ?= /lib/modules/$(shell uname -r)/build

# The slowest come first, so that no processor is left waiting for them at the end.
all_boards := $(addsuffix :6.12,kvm kvm-owner) kvm:6.1 \
	$(addsuffix :6.12,stock no-node dead-irq partial clusters owner idle idle-owner pmuv3p5 nvhe vhe) \
	$(addsuffix :6.1,stock no-node clusters) no-pmu:6.12

ifeq ($(BOARD),host)
board_packages := host
else
board_packages := boards
endif

define help
Targets:
  make                 build chainpmu.ko for the running kernel, or for KDIR
  make run             boot a board with no counters, and show perf stat before and after insmod
  make run CMD='...'   load the module on a board, and run a shell command (CMD=sh for a prompt)
  make test            lint, test-unit and test-boards
  make test BOARD=...  the selftests on one board
  make test-boards     the selftests on every board
  make test-unit       GoogleTest on this machine: the driver's core, and the library
  make bench           costs in emulated instructions, beside the in-tree driver's
  make lint            checkpatch, sparse, clang-format, clang-tidy and shellcheck
  make clean           remove what was built
  make distclean       remove the downloads too

Options:
  BOARD          stock no-node dead-irq partial clusters owner idle idle-owner pmuv3p5 no-pmu
                 nvhe vhe kvm kvm-owner, or host for the arm64 machine that you are on
  KERNEL         6.12 (default) or 6.1
  PERF           6.12 or 6.1 (default: as KERNEL)
  FILES          files to put in CMD's folder on an emulated board, separated by spaces
  CPUS           1 (default) to 8, for run; instruction counts are exact only with 1
  ICOUNT         QEMU's -icount shift: 0 (default) to 9, or off, which has no instruction counts
  TIMEOUT        seconds after which a board is stopped (default 1200; 0 for never)
  SUITES         the selftests to run, such as 'wrap_test perf_test.sh' (default: all)
  KSELFTEST_DIR  a folder with kselftest_harness.h (default: from Debian's kernel source)
  CACHE_DIR      where downloads are kept (default: ~/.cache/chainpmu)
endef

.NOTPARALLEL:
.PHONY: module run test test-boards test-unit bench lint clean distclean help

module:
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

run:
	@scripts/install-packages.sh $(board_packages)
	@scripts/run.sh

test: $(if $(BOARD),,lint test-unit) test-boards

test-boards:
	@scripts/install-packages.sh $(board_packages)
ifeq ($(BOARD),host)
	@scripts/test-host.sh
else ifdef BOARD
	@selftests/boards/test.sh "$$BOARD:$${KERNEL:-6.12}"
else
	@selftests/boards/test.sh $(if $(KERNEL),$(filter %:$(KERNEL),$(all_boards)),$(all_boards))
endif

test-unit:
	@scripts/install-packages.sh unit
	@scripts/test-unit.sh

bench:
	@scripts/install-packages.sh boards
	@scripts/bench.sh

lint:
	@scripts/install-packages.sh boards unit lint
	@scripts/lint.sh

clean:
	rm -rf build
	rm -f Module.symvers modules.order chainpmu.ko chainpmu.mod chainpmu.mod.c
	rm -f drivers/perf/chainpmu/probed.h
	find . -name .git -prune -o \( -name '*.o' -o -name '.*.cmd' -o -name '.*.d' \) -exec rm {} +

distclean: clean
	@scripts/forget-downloads.sh

help:
	@:$(info $(help))
