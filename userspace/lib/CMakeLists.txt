# SPDX-License-Identifier: MIT
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(uapi ${PROJECT_SOURCE_DIR}/../uapi)

add_library(chainpmu_objects OBJECT
  count.cpp
  distribution.cpp
  errors.cpp
  event.cpp
  event_set.cpp
  kernel_group.cpp
  machine.cpp
  method.cpp
  names.cpp
  opened_events.cpp
  profile.cpp
  report.cpp
  text.cpp
  thread_memory.cpp)
add_subdirectory(catalogue)
add_subdirectory(sampling)
target_include_directories(chainpmu_objects PRIVATE . ../include ${uapi})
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
