# SPDX-License-Identifier: MIT
# abidiff reads the library that is built for the boards, and needs its types.
target_compile_options(chainpmu_objects PRIVATE -g -fno-var-tracking)

set(folder ${PROJECT_BINARY_DIR}/board/tests)
configure_file(release_test.sh ${folder}/release_test COPYONLY)
configure_file(../facts.sh ${folder}/release_facts.sh COPYONLY)
configure_file(../records/board.txt ${folder}/release_record.txt COPYONLY)
