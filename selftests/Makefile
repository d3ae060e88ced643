# SPDX-License-Identifier: GPL-2.0
# Builds into OUTPUT a folder that runs on any arm64 machine: see run.sh.

OUTPUT ?= ../build/selftests
CC := $(CROSS_COMPILE)gcc

ifndef OUTPUT
$(error OUTPUT is empty, which would build into /)
endif
ifndef KSELFTEST_DIR
$(error set KSELFTEST_DIR to the folder that holds kselftest_harness.h)
endif

CFLAGS := -O2 -Wall -Werror -D_GNU_SOURCE -I../uapi -Ilib -isystem $(KSELFTEST_DIR)

# Present if KSELFTEST_DIR is in a kernel's source tree.
libperf_dir := $(realpath $(KSELFTEST_DIR)/../../lib/perf)
libperf := $(abspath $(OUTPUT)).objects/libperf/libperf.a

# PAPI_DIR is a root folder that has Debian's libpapi-dev and libpfm4-dev.
left_out := $(if $(libperf_dir),,libperf_test.c) $(if $(PAPI_DIR),,papi_test.c)
sources := $(filter-out $(left_out),$(wildcard *.c))
programs := $(patsubst %.c,$(OUTPUT)/%,$(sources))
objects := $(patsubst lib/%.c,$(OUTPUT).objects/%.o,$(wildcard lib/*.c))
scripts := $(addprefix $(OUTPUT)/,run.sh tap.sh keep_settings.sh $(wildcard *_test.sh))
headers := $(wildcard lib/*.h ../uapi/linux/*.h)

all: $(programs) $(scripts) $(OUTPUT)/known_program

$(objects): $(OUTPUT).objects/%.o: lib/%.c $(headers) | $(OUTPUT).objects
	$(CC) $(CFLAGS) -c -o $@ $<

$(programs): $(OUTPUT)/%: %.c $(objects) $(headers) | $(OUTPUT)
	$(CC) $(CFLAGS) -static $(strip_symbols) -o $@ $< $(parts) $(objects) $(LDLIBS)

strip_symbols := -s
$(OUTPUT)/two_phases $(OUTPUT)/shares: private strip_symbols :=
$(OUTPUT)/two_phases: private CFLAGS += -fno-omit-frame-pointer -mno-omit-leaf-frame-pointer

$(OUTPUT)/differential_test: private parts := $(wildcard differential/*.c)
$(OUTPUT)/differential_test: $(wildcard differential/*.[ch])

$(OUTPUT)/sysfs_test: private CFLAGS += -D'$(shell grep ^PACKAGE_VERSION= ../dkms.conf)'
$(OUTPUT)/sysfs_test: ../dkms.conf

$(OUTPUT)/libperf_test: private CFLAGS += -isystem $(libperf_dir)/include
$(OUTPUT)/libperf_test: private LDLIBS := $(libperf) -Wl,--gc-sections
$(OUTPUT)/libperf_test: $(libperf)

$(OUTPUT)/papi_test: private CFLAGS += -idirafter $(PAPI_DIR)/usr/include
$(OUTPUT)/papi_test: private LDLIBS := -L$(PAPI_DIR)/usr/lib/aarch64-linux-gnu -lpapi -lpfm

$(libperf):
	mkdir -p $(@D)
	$(MAKE) -C $(libperf_dir) OUTPUT=$(@D)/ ARCH=arm64 \
		EXTRA_CFLAGS='-O2 -ffunction-sections' $@

$(OUTPUT)/known_program: known_program.S lib/known_program.h | $(OUTPUT)
	$(CC) -Ilib -static -nostdlib -o $@ $<

$(scripts): $(OUTPUT)/%: % | $(OUTPUT)
	install $< $@

$(OUTPUT) $(OUTPUT).objects:
	mkdir -p $@

# Adds a collection to the kselftest installation in INSTALL_PATH, or starts one. Its one test is
# run.sh, since the suites need the module, MODULE, loaded and unloaded between them.
collection = "$(INSTALL_PATH)/chainpmu"
test_list = "$(INSTALL_PATH)/kselftest-list.txt"

install: all
	$(if $(and $(INSTALL_PATH),$(MODULE)),,$(error set INSTALL_PATH, and MODULE to chainpmu.ko))
	install -D -t $(collection) $(OUTPUT)/*
	install -m 644 "$(MODULE)" $(collection)/chainpmu.ko
	echo timeout=0 >$(collection)/settings
	grep -qsx chainpmu:run.sh $(test_list) || echo chainpmu:run.sh >>$(test_list)

.PHONY: all install
