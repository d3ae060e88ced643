# SPDX-License-Identifier: GPL-2.0
# Builds the program "stress" into OUTPUT. Kbuild builds the module in squatter/.

OUTPUT ?= ../../build/stress
CC := $(CROSS_COMPILE)gcc
CFLAGS := -O2 -Wall -Werror -D_GNU_SOURCE -I../../uapi -I../lib

vpath %.c ../lib
sources := $(wildcard *.c *.S) events.c files.c machine.c program.c reader.c settings.c vm.c \
	workload.c
objects := $(sources:%=$(OUTPUT)/%.o)

$(OUTPUT)/stress: $(objects)
	$(CC) -static -s -o $@ $^

$(objects): $(OUTPUT)/%.o: % $(wildcard *.h ../lib/*.h ../../uapi/linux/*.h) | $(OUTPUT)
	$(CC) $(CFLAGS) -c -o $@ $<

$(OUTPUT):
	mkdir -p $@
