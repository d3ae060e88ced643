# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Keeps each kernel to one chainpmu.ko, whichever way it was installed before.
# Source common.sh and installed.sh first.

# usage: dkms_has_module [RELEASE]; for that kernel, or for any.
dkms_has_module() {
	[[ ! $destination ]] && compgen -G "/var/lib/dkms/chainpmu/kernel-${1-}*" >/dev/null
}

refuse_packaged_module() {
	[[ $destination || $(dpkg-query -Wf '${db:Status-Status}' chainpmu-dkms 2>&1) != installed ]] ||
		die "the package chainpmu-dkms provides the module: remove it, or use 'make install-userspace'"
}

remove_from_dkms() {
	[[ ! -d /var/lib/dkms/chainpmu/$1 ]] || as_root dkms remove "chainpmu/$1" --all
}

# usage: hand_to_dkms VERSION; after its source is installed.
hand_to_dkms() {
	local releases=("$(uname -r)") release path

	[[ ! $destination ]] || return 0
	# A kernel without headers keeps the module that it has, since DKMS can build it none.
	for path in /lib/modules/*/updates/{,dkms/}chainpmu.ko* /lib/modules/*/extra/chainpmu.ko*; do
		release=${path#/lib/modules/} release=${release%%/*}
		[[ ! -e $path || ! -d /lib/modules/$release/build ]] ||
			is_among "$release" "${releases[@]}" || releases+=("$release")
	done
	# This version too, or what was built from its earlier sources would be used again.
	for path in /var/lib/dkms/chainpmu/[0-9]*; do
		remove_from_dkms "${path##*/}"
	done
	for release in "${releases[@]}"; do
		as_root dkms build "chainpmu/$1" -k "$release"
		as_root rm -f "/lib/modules/$release/updates/chainpmu.ko"
		as_root dkms install "chainpmu/$1" -k "$release"
	done
}
