# SPDX-License-Identifier: MIT
# abidiff reads the library that is built for the boards, and needs its types.
target_compile_options(chainpmu_objects PRIVATE -g -fno-var-tracking)

set(folder ${PROJECT_BINARY_DIR}/board/tests)
configure_file(release_test.sh ${folder}/release_test COPYONLY)
configure_file(../facts.sh ${folder}/release_facts.sh COPYONLY)
configure_file(../records/board.txt ${folder}/release_record.txt COPYONLY)

enable_language(ASM)
add_executable(released_program ../records/released_program.s)
target_link_libraries(released_program PRIVATE chainpmu_static)
target_link_options(released_program PRIVATE -static -s)
set_target_properties(released_program PROPERTIES
  LINKER_LANGUAGE CXX RUNTIME_OUTPUT_DIRECTORY ${folder})
