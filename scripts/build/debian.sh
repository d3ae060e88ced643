# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2154
# Debian 12's arm64 packages, through an apt state of our own: it needs no root
# and leaves the machine's package database alone. Source common.sh first, and start with
# debian_update.

# Containers turn apt's binary cache off, and then each call takes seconds.
private_apt() {
	"$1" -o Dir::Etc::SourceList="$apt_state/sources.list" \
		-o Dir::Etc::SourceParts=/dev/null -o Dir::Etc::PreferencesParts=/dev/null \
		-o Dir::State="$apt_state" -o Dir::State::Lists="$apt_state/lists" \
		-o Dir::State::Status="$apt_state/status" -o Dir::Cache="$apt_state" \
		-o Dir::Cache::pkgcache=pkgcache.bin -o Dir::Cache::srcpkgcache=srcpkgcache.bin \
		-o APT::Architecture=arm64 -o APT::Architectures="arm64,$build_arch" \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Languages=none \
		-o Acquire::Retries=3 -q "${@:2}"
}

# Prints where this machine's own apt gets the first of the suites that it knows, or fails.
mirror_of() {
	local suite uri

	for suite; do
		# shellcheck disable=SC2016 # apt expands it
		uri=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' \
			"Release: $suite" "Component: main")
		if [[ $uri ]]; then
			echo "${uri%%$'\n'*}"
			return
		fi
	done
	return 1
}

# A mirror has every release, so the one that serves this machine's will do.
main_mirror() {
	local own

	if [[ ${DEBIAN_MIRROR-} ]]; then
		echo "$DEBIAN_MIRROR"
		return
	fi
	own=$(os_release VERSION_CODENAME)
	# Third parties also name their suites after the release, but none has "-updates".
	[[ $(os_release ID) == debian ]] && mirror_of "$own-updates" stable-updates "$own" && return
	die "this is made from Debian's packages, and apt here has no source of those:" \
		"set DEBIAN_MIRROR to the URL of a Debian mirror, which ends in /debian"
}

# usage: security_mirror MAIN_MIRROR; mirrors keep the security updates beside the rest.
security_mirror() {
	if [[ ${DEBIAN_SECURITY_MIRROR-} ]]; then
		echo "$DEBIAN_SECURITY_MIRROR"
	else
		mirror_of {bookworm,trixie,stable}-security || echo "${1%/}-security"
	fi
}

# usage: list_sources [SUITE]
list_sources() {
	local keyring=/usr/share/keyrings/debian-archive-keyring.gpg main

	main=$(main_mirror) || exit
	if [[ ${1-} ]]; then
		# This machine's keys may be older than that suite.
		keyring=$("$top/scripts/fetch.sh" keyring)$keyring
		echo "deb [signed-by=$keyring] $main $1 main"
		return
	fi
	[[ -f $keyring ]] || die "$keyring is missing: install the package that has Debian's archive keys"
	# Debian 12's Linux 6.12 is among its security updates.
	printf 'deb [signed-by=%s] %s %s main\n' "$keyring" "$main" bookworm \
		"$keyring" "$(security_mirror "$main")" bookworm-security
}

# usage: debian_update [SUITE]
# Reads the lists of Debian 12, or of SUITE instead, for the rest of this shell.
debian_update() {
	hash apt-get dpkg 2>/dev/null ||
		die "this is made from Debian's packages: install apt and dpkg, and set DEBIAN_MIRROR"
	build_arch=$(dpkg --print-architecture)
	apt_state=$cache/apt${1:+-$1}
	(
		lock "$apt_state/update.lock"
		# Mirrors drop old versions, so only a fresh list can be trusted.
		[[ ! -e $apt_state/updated || $(find "$apt_state/updated" -mmin +60) ]] || exit 0

		mkdir -p "$apt_state"/{lists,archives}/partial
		touch "$apt_state/status"
		list_sources "$@" >"$apt_state/sources.list"
		progress "Reading Debian's package lists"
		quietly private_apt apt-get update --error-on=any ||
			die "cannot read those lists: set DEBIAN_MIRROR to a mirror that has them," \
				"or DEBIAN_SECURITY_MIRROR if only bookworm-security is missing"
		touch "$apt_state/updated"
	)
}

# usage: debian_dependency PACKAGE REGEX
debian_dependency() {
	private_apt apt-cache depends "$1" | sed -n 's/^ *Depends: //p' | grep -E "$2" ||
		die "$1 depends on nothing like $2"
}

# usage: debian_unpack DIR PACKAGE...
debian_unpack() {
	local directory=$1 package

	mkdir -p "$directory"
	(cd "$directory" && private_apt apt-get download "${@:2}" >&2)
	for package in "$directory"/*.deb; do
		dpkg-deb -x "$package" "$directory"
		rm "$package"
	done
}

# Prints NAME=VERSION for the packages and all that they depend on.
debian_closure() {
	private_apt apt-get install --simulate --no-install-recommends "$@" |
		sed -n 's/^Inst \([^ ]*\) (\([^ ]*\) .*/\1=\2/p'
}

# usage: debian_download DIR <PACKAGES
debian_download() {
	local packages

	mapfile -t packages
	(cd "$1" && quietly private_apt apt-get download "${packages[@]}")
}

# usage: debian_unpack_with_dependencies DIR PACKAGE...
debian_unpack_with_dependencies() {
	local packages

	packages=$(debian_closure "${@:2}")
	# shellcheck disable=SC2086 # one word for each package
	debian_unpack "$1" $packages 2> >(grep -v '^Get:' >&2)
}
