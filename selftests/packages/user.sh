# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=sh
# For the stages that run in a Debian system: its ordinary user, who has sudo and types the manual.

manual=/mnt
# shellcheck source=selftests/packages/checks.sh
. /mnt/checks.sh
# shellcheck source=selftests/manual/typing.sh
. /mnt/typing.sh

user_folder=/home/user
# NAME=VALUE words for the user's environment.
user_settings=

as_user() {
	# shellcheck disable=SC2086 # one word for each setting
	(cd "$user_folder" && setpriv --reuid 1000 --regid 1000 --clear-groups \
		env -i HOME=/home/user PATH=/usr/local/bin:/usr/bin:/bin $user_settings bash -c "$1")
}

clone() {
	as_user 'git -c advice.detachedHead=false clone --quiet /mnt/chainpmu.bundle chainpmu'
	user_folder=/home/user/chainpmu
	cd "$user_folder" || exit
}

follow_the_manual() {
	type_commands 0
	the_manual_shows_what_is_printed
}

# Nobody is there to answer apt.
echo 'APT::Get::Assume-Yes "true";' >/etc/apt/apt.conf.d/90yes
