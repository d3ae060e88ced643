# SPDX-License-Identifier: MIT
# The boards get a script, and the arm64 tables that it compares with perf's.
set(board_tests ${PROJECT_BINARY_DIR}/board/tests)
configure_file(events_test.sh ${board_tests}/events_test COPYONLY)

if(CHAINPMU_TABLES_DIR)
  execute_process(COMMAND ${CMAKE_COMMAND} -E tar cf ${board_tests}/tables.tar --format=gnutar arm64
    WORKING_DIRECTORY ${CHAINPMU_TABLES_DIR} COMMAND_ERROR_IS_FATAL ANY)
endif()
