# SPDX-License-Identifier: GPL-2.0
# Builds chainpmu.ko for the running kernel, or for KDIR. The module is described in Kbuild.

KDIR ?= /lib/modules/$(shell uname -r)/build

modules clean:
	@./check-headers.sh '$(KDIR)'
	$(MAKE) -C $(KDIR) M=$(CURDIR) $@

.PHONY: modules clean
