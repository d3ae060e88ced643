# SPDX-License-Identifier: MIT
target_sources(chainpmu_objects PRIVATE
  bit_field.cpp
  branch_effects.cpp
  branch_entry.cpp
  branch_filter.cpp
  branch_selector.cpp
  data_source.cpp
  layout_checks.cpp
  record_decoder.cpp
  ring_reader.cpp
  sample_buffer.cpp
  sampler.cpp)

# Every field of the module's header, for the checks of its layout.
set(header ${uapi}/linux/chainpmu.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} fields REGEX "^#define CHAINPMU_[A-Z0-9_]+_SHIFT")
list(TRANSFORM fields REPLACE "^#define (CHAINPMU_[A-Z0-9_]+)_SHIFT.*" "X(\\1)")
list(JOIN fields " " fields)
configure_file(chainpmu_fields.hpp.in ${PROJECT_BINARY_DIR}/generated/chainpmu_fields.hpp @ONLY)

set_source_files_properties(layout_checks.cpp TARGET_DIRECTORY chainpmu_objects PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all"
  INCLUDE_DIRECTORIES ${PROJECT_BINARY_DIR}/generated)
