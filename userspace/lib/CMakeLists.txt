# SPDX-License-Identifier: MIT
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(uapi ${PROJECT_SOURCE_DIR}/../uapi)

add_library(chainpmu_objects OBJECT
  machine/arm_cores.cpp
  machine/cpu_model.cpp
  machine/machine.cpp
  machine/pmu.cpp
  machine/system.cpp

  formats/bit_field.cpp
  formats/branch_effects.cpp
  formats/branch_entry.cpp
  formats/branch_filter.cpp
  formats/branch_selector.cpp
  formats/data_source.cpp
  formats/layout_checks.cpp

  resolve/choice.cpp
  resolve/crowding.cpp
  resolve/event.cpp
  resolve/event_spec.cpp
  resolve/generic.cpp
  resolve/resolver.cpp
  resolve/terms.cpp

  counting/benchmark.cpp
  counting/capacity.cpp
  counting/count.cpp
  counting/cpu_absence.cpp
  counting/distribution.cpp
  counting/event_set.cpp
  counting/kernel_group.cpp
  counting/method.cpp
  counting/open_errors.cpp
  counting/open_plan.cpp
  counting/opened_events.cpp
  counting/profile.cpp
  counting/quick_measure.cpp
  counting/region_tree.cpp
  counting/report.cpp
  counting/thread_memory.cpp

  c/counting.cpp
  c/errors.cpp
  c/regions.cpp

  sampling/record_decoder.cpp
  sampling/ring_reader.cpp
  sampling/sample_buffer.cpp
  sampling/sampled_event.cpp
  sampling/sampler.cpp
  sampling/sampling_errors.cpp)
add_subdirectory(../support support)
add_subdirectory(catalogue)
add_subdirectory(metrics)
set_source_files_properties(formats/layout_checks.cpp PROPERTIES
  COMPILE_OPTIONS "-O2;-fno-sanitize=all")

# Every field of the module's header, so that the library keeps no list of its own.
set(header ${uapi}/linux/chainpmu.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(STRINGS ${header} fields REGEX "^#define CHAINPMU_[A-Z0-9_]+_SHIFT")
list(TRANSFORM fields REPLACE "^#define (CHAINPMU_[A-Z0-9_]+)_SHIFT.*" "X(\\1)")
list(JOIN fields " " fields)
configure_file(chainpmu_fields.hpp.in ${PROJECT_BINARY_DIR}/generated/chainpmu_fields.hpp @ONLY)

# The headers that are not installed, for the command and the tests.
add_library(chainpmu_internals INTERFACE)
target_include_directories(chainpmu_internals INTERFACE . .. ${PROJECT_BINARY_DIR}/generated)

target_link_libraries(chainpmu_objects PRIVATE chainpmu_internals)
target_include_directories(chainpmu_objects PRIVATE ../include ${uapi})
set_target_properties(chainpmu_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)

add_library(chainpmu SHARED $<TARGET_OBJECTS:chainpmu_objects>)
add_library(chainpmu_static STATIC $<TARGET_OBJECTS:chainpmu_objects>)
set_target_properties(chainpmu PROPERTIES VERSION 1.0.0 SOVERSION 1)
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_options(chainpmu PRIVATE LINKER:--version-script=${exports})
set_target_properties(chainpmu PROPERTIES LINK_DEPENDS ${exports})

foreach(library chainpmu chainpmu_static)
  add_library(chainpmu::${library} ALIAS ${library})
  set_target_properties(${library} PROPERTIES OUTPUT_NAME chainpmu)
  target_compile_features(${library} INTERFACE cxx_std_20)
  target_include_directories(${library} INTERFACE
    "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include;${uapi}>"
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
endforeach()

# For a project that has only C.
target_link_libraries(chainpmu_static INTERFACE $<INSTALL_INTERFACE:stdc++> $<INSTALL_INTERFACE:m>)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/chainpmu)
write_basic_package_version_file(chainpmuConfigVersion.cmake COMPATIBILITY AnyNewerVersion)

# Relative to the file itself, so that "cmake --install --prefix" and DESTDIR work.
file(RELATIVE_PATH pc_includedir ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(chainpmu.pc.in chainpmu.pc @ONLY)

install(TARGETS chainpmu chainpmu_static EXPORT chainpmu)
install(EXPORT chainpmu NAMESPACE chainpmu:: FILE chainpmuConfig.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/chainpmuConfigVersion.cmake DESTINATION ${package_dir})
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/chainpmu.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(DIRECTORY ../include/chainpmu ${uapi}/linux TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/../Documentation/man/chainpmu.3
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man3)
