# SPDX-License-Identifier: MIT
# Scripts that print TAP, for selftests/run.sh. They go beside the static command.
set(folder ${PROJECT_BINARY_DIR}/board/tests)
configure_file(command_test.sh ${folder}/command_test COPYONLY)
configure_file(command_without_module.sh ${folder}/command_without_module COPYONLY)
configure_file(command_support.sh ${folder}/command_support.sh COPYONLY)
configure_file(answers_test.sh ${folder}/answers_test COPYONLY)
configure_file(false_alarms.sh ${folder}/false_alarms COPYONLY)
