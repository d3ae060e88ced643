# SPDX-License-Identifier: MIT
# shellcheck shell=bash
# Completion for chainpmu. The command itself knows what may come next: it prints
# the kind of word, and then the candidates if it has its own.

_chainpmu() {
	local current=${COMP_WORDS[COMP_CWORD]} answer

	[[ $current != = ]] || current=''
	mapfile -t answer < <("${1/#\~\//$HOME/}" --complete "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null)

	case ${answer[0]-} in
	file | directory | command)
		compopt -o filenames 2>/dev/null
		mapfile -t COMPREPLY < <(compgen -A "${answer[0]}" -- "$current" | sort -u)
		;;
	*) COMPREPLY=("${answer[@]:1}") ;;
	esac
}

complete -F _chainpmu chainpmu
