# SPDX-License-Identifier: GPL-2.0
# The module itself is described in Kbuild. "make help" lists what is here.

# Options reach the scripts through the environment, exactly as they were typed.
options := BOARD KERNEL CMD FILES CPUS ICOUNT PERF TIMEOUT SUITES KSELFTEST_DIR CACHE_DIR \
	DEBIAN_MIRROR TESTS SEED SCENARIOS SAMPLES_DIR STAGES DESTDIR PREFIX TABLES_DIR IMAGE HOTPLUG
$(foreach name,$(options),$(if $(value $(name)),$(eval override $(name) := $$(value $(name)))))
export $(options)
MAKEOVERRIDES :=

KDIR ?= /lib/modules/$(shell uname -r)/build

board_packages := $(if $(filter host,$(BOARD)),host,boards)

define help
Targets:
  make                 build chainpmu.ko for the running kernel, or for KDIR
  make install         install the library, the command and, on arm64, the module
  make install-userspace, install-module
                       one of those two halves
  make install-dkms    give the module to DKMS, which rebuilds it for each new kernel
  make install-selftests
                       install the selftests, in kselftest's layout
  make uninstall       remove what any of them installed
  make deb             build Debian packages for arm64, in build/deb
  make dist            build one archive for any arm64 Linux, in build/dist
  make run             boot a board with no counters, and show perf stat before and after insmod
  make run CMD='...'   load the module on a board, and run a shell command (CMD=sh for a prompt)
  make test            lint, test-unit, test-boards, test-manual and a short stress run
  make test BOARD=...  the selftests on one board
  make test-boards     on every board, the selftests that it exists for
  make test-unit       GoogleTest on this machine: the driver's core, and the library
  make test-manual     type the manual's commands on emulated boards, as an ordinary user
  make test-sources    compile each C++ source by itself, optimised
  make test-profiles   record and report in Chromium, under a fuzzer, and beside perf
  make test-kernels    every selftest on every board, and on Linux 5.10 to 7.3, which it builds
  make check-kernel    build against KDIR with warnings as errors, and say what works there
  make test-packages   install and use the project in new Debian systems (slow)
  make stress          seeded stress scenarios, also on kernels with KASAN and lockdep
  make bench           costs in emulated instructions, beside the in-tree driver's
  make lint            the layers, checkpatch, sparse, clang-format, clang-tidy and shellcheck
  make clean           remove what was built
  make distclean       remove the downloads and the built kernels too

Options:
  PREFIX         where the library and the command go (default: /usr/local)
  DESTDIR        a folder to install into as if it were /
  TABLES_DIR     a kernel's tools/perf/pmu-events/arch to install, or none
                 (default: from this machine's kernel source package, if it has one)
  CROSS_COMPILE  for install: the prefix of an arm64 compiler; set KDIR and DESTDIR with it
  KDIR           a prepared kernel tree (default: the running kernel's headers)
  IMAGE          for check-kernel: that tree's kernel, to run the selftests on
  BOARD          one of the boards below, or host for the arm64 machine that you are on
  HOTPLUG        1 lets the tests take CPUs of the host offline; some boards cannot bring them back
  KERNEL         one of the kernels below (default: 6.12)
  PERF           6.12 or 6.1 (default: the one that goes with KERNEL)
  FILES          files to put in CMD's folder on an emulated board, separated by spaces
  CPUS           1 (default) to 8, for run; instruction counts are exact only with 1
  ICOUNT         QEMU's -icount shift: 0 to 9, or off, which has no instruction counts
                 (default: the board's, which is 0, or 2 on uneven)
  TIMEOUT        seconds after which a board is stopped (default 1200; 0 for never)
  SUITES         the selftests to run, such as 'wrap_test perf_test.sh', or
                 direct_test:reset for one test (default: all)
  TESTS          the unit tests to run, such as Alloc or Alloc.SomeTest (default: all)
  SCENARIOS      the stress scenarios to run, separated by spaces (default: all)
  SEED           the number that the stress scenarios and differential_test take their choices from
  STAGES         the parts of test-packages to run: clients staged debian-12 debian-13 building
                 dist debs clone clone-dkms (default: all)
  SAMPLES_DIR    a folder of real recordings, for the unit tests that need them
  KSELFTEST_DIR  a folder with kselftest_harness.h (default: from Debian's kernel source)
  DEBIAN_MIRROR  where the emulated boards' parts come from (default, on Debian: apt's mirror)
  CACHE_DIR      where downloads and built kernels are kept (default: ~/.cache/chainpmu)
endef

.NOTPARALLEL:
.PHONY: module run test test-boards test-unit test-manual test-sources test-stress test-kernels \
	install install-userspace install-module install-dkms install-selftests uninstall deb dist \
	check-kernel test-packages test-profiles stress bench lint clean distclean help

module:
	@scripts/build/check-headers.sh '$(KDIR)'
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

# The library also works on other processors.
install:
	@scripts/install/install.sh userspace $(if $(CROSS_COMPILE)$(filter aarch64,$(shell uname -m)),module)

install-userspace install-module install-dkms install-selftests:
	@scripts/install/install.sh $(@:install-%=%)

uninstall:
	@scripts/install/uninstall.sh

deb:
	@scripts/install/packages.sh deb
	@scripts/build/deb.sh

dist:
	@scripts/install/packages.sh dist
	@scripts/build/dist.sh

run:
	@scripts/install/packages.sh $(board_packages)
	@scripts/run.sh

ifdef BOARD
test: test-boards
else
test:
	@scripts/install/packages.sh boards unit lint
	@scripts/test/all.sh
endif

test-boards:
	@scripts/install/packages.sh $(board_packages)
ifeq ($(BOARD),host)
	@scripts/test/host.sh
else ifdef BOARD
	@selftests/boards/test.sh "$$BOARD:$${KERNEL:-6.12}"
else
	@selftests/boards/test.sh test
endif

test-unit:
	@scripts/install/packages.sh unit
	@scripts/test/unit.sh

test-manual:
	@scripts/install/packages.sh boards
	@selftests/manual/test.sh

test-sources:
	@scripts/install/packages.sh unit
	@scripts/test/sources.sh

test-profiles:
	@scripts/install/packages.sh boards unit profiles
	@scripts/test/profiles.sh

test-stress:
	@scripts/install/packages.sh $(board_packages)
	@scripts/test/stress.sh --short

test-kernels:
	@scripts/install/packages.sh boards kernels lint toolchains unit
	@scripts/test/metrics.sh
	@scripts/test/probes.sh backport ccache llvm
	@KERNEL=6.1 scripts/test/lint.sh sparse
	@selftests/boards/test.sh test_kernels
	@selftests/boards/overlay-test.sh no-node disabled-node clusters no-irq partial kvm-spi-missing \
		kvm-spi-wrong kvm-spi-swapped

check-kernel: export KDIR := $(KDIR)
check-kernel:
	@scripts/install/packages.sh $(if $(IMAGE),boards,compiler)
	@scripts/check-kernel.sh

test-packages:
	@scripts/install/packages.sh boards deb dist system
	@selftests/packages/test.sh

stress:
	@scripts/install/packages.sh boards kernels
	@scripts/test/stress.sh

bench:
	@scripts/install/packages.sh boards $(if $(BOARD),,unit bench)
	@scripts/bench/bench.sh

lint:
	@scripts/install/packages.sh boards unit lint
	@scripts/test/lint.sh

clean:
	rm -rf build
	rm -f Module.symvers modules.order chainpmu.ko chainpmu.mod chainpmu.mod.c
	rm -f drivers/perf/chainpmu/probed.h
	find . -name .git -prune -o \( -name '*.o' -o -name '.*.cmd' -o -name '.*.d' \) -exec rm {} +

distclean: clean
	@scripts/build/forget-downloads.sh

help:
	@$(info $(help))selftests/boards/list.sh
