// SPDX-License-Identifier: GPL-2.0
/*
 * usage: sudo COMMAND...
 * For emulated boards, where it is set-user-ID root. As the real one does, it gives the command
 * root's PATH and none of the caller's environment.
 */

#include <err.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv)
{
	if (argc < 2)
		errx(EXIT_FAILURE, "no command");
	if (setgid(0) || setuid(0) || clearenv() ||
	    setenv("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", 1))
		err(EXIT_FAILURE, "cannot become root");
	execvp(argv[1], argv + 1);
	err(127, "%s", argv[1]);
}
