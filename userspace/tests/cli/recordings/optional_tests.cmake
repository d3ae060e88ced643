# SPDX-License-Identifier: MIT
# ctest reads this on every run. A test that cannot run here is left out, and never skips.

if("$ENV{SAMPLES_DIR}" STREQUAL "")
  message("Left out: Samples, which needs SAMPLES_DIR to name a folder of real recordings")
else()
  get_filename_component(samples "$ENV{SAMPLES_DIR}" ABSOLUTE BASE_DIR "$ENV{PWD}")
  if(NOT EXISTS "${samples}/perf.data.branch-4.14")
    message(FATAL_ERROR "SAMPLES_DIR: '${samples}' has no perf.data.branch-4.14; check the name")
  endif()
  add_test(Samples ./recording_tests --gtest_filter=Samples.*)
  set_tests_properties(Samples PROPERTIES ENVIRONMENT "SAMPLES_DIR=${samples}")
endif()

execute_process(COMMAND id -u OUTPUT_VARIABLE user OUTPUT_STRIP_TRAILING_WHITESPACE)
if(user EQUAL 0)
  add_test(AsRoot ./recording_tests --gtest_filter=AsRoot.*)
else()
  message("Left out: AsRoot, which gives a file to another user")
endif()
