# SPDX-License-Identifier: MIT
# Scripts that print TAP, for selftests/run.sh. They go beside the static command.
set(folder ${PROJECT_BINARY_DIR}/board/tests)
configure_file(command_test.sh ${folder}/command_test COPYONLY)
configure_file(command_without_module.sh ${folder}/command_without_module COPYONLY)
configure_file(command_support.sh ${folder}/command_support.sh COPYONLY)
configure_file(answers_test.sh ${folder}/answers_test COPYONLY)
configure_file(false_alarms.sh ${folder}/false_alarms COPYONLY)
configure_file(before_after_test.sh ${folder}/before_after_test.sh COPYONLY)
configure_file(profile_test.sh ${folder}/profile_test COPYONLY)

# What that one profiles: as the compiler builds by default, and without frame pointers.
foreach(name subject subject_without_frames)
  add_executable(${name} ../profiles/subject.c)
  target_link_options(${name} PRIVATE -static)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder} UNITY_BUILD OFF)
endforeach()
target_compile_options(subject_without_frames PRIVATE -fomit-frame-pointer)
