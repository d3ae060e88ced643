# SPDX-License-Identifier: MIT
# Holds every commit to what has been released. record.sh writes records/ anew at a release.
add_library(released_values OBJECT c_interface.cpp uapi.cpp)
target_include_directories(released_values PRIVATE
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/../uapi)
add_dependencies(host_tests released_values chainpmu_static chainpmu_command)

set(check ${CMAKE_CURRENT_SOURCE_DIR}/check.sh)
add_test(NAME release.abi COMMAND ${check} abi)
add_test(NAME release.layout COMMAND ${check} layout)
add_test(NAME release.exports
  COMMAND ${check} exports $<TARGET_FILE:chainpmu_static> $<TARGET_FILE:chainpmu>)
add_test(NAME release.loading COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/loading.sh $<TARGET_FILE:chainpmu>)
add_test(NAME release.command COMMAND ${check} command $<TARGET_FILE:chainpmu_command>)
