# SPDX-License-Identifier: MIT
# elfutils, for the names of functions. A static command needs what it reads compressed files with.
set(CHAINPMU_LIBDW_ROOT "" CACHE PATH "A root folder with the target's libdw-dev, for a cross build")
set(libraries dw elf)
if(CHAINPMU_STATIC_COMMAND)
  set(libraries libdw.a libelf.a libz.a liblzma.a libbz2.a)
endif()
set(hints)
if(CHAINPMU_LIBDW_ROOT)
  set(hints HINTS ${CHAINPMU_LIBDW_ROOT}/usr NO_DEFAULT_PATH)
  target_link_options(chainpmu_cli PUBLIC
    LINKER:-rpath-link,${CHAINPMU_LIBDW_ROOT}/lib/${CMAKE_LIBRARY_ARCHITECTURE})
endif()

find_path(LIBDW_INCLUDE_DIR elfutils/libdwfl.h ${hints} PATH_SUFFIXES include)
if(NOT LIBDW_INCLUDE_DIR)
  message(FATAL_ERROR "The command needs elfutils' libdw: install libdw-dev or elfutils-devel.")
endif()
target_include_directories(chainpmu_cli SYSTEM PRIVATE ${LIBDW_INCLUDE_DIR})
foreach(name ${libraries})
  find_library(LIBRARY_${name} ${name} ${hints} PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} REQUIRED)
  target_link_libraries(chainpmu_cli PRIVATE ${LIBRARY_${name}})
endforeach()

# Since 0.189 it may also need this one.
find_library(LIBRARY_libzstd.a libzstd.a ${hints})
if(CHAINPMU_STATIC_COMMAND AND LIBRARY_libzstd.a)
  target_link_libraries(chainpmu_cli PRIVATE ${LIBRARY_libzstd.a})
endif()

# libiberty demangles C++ and Rust. It comes only as an archive.
find_path(LIBIBERTY_INCLUDE_DIR demangle.h ${hints} PATH_SUFFIXES include/libiberty libiberty include)
find_library(LIBRARY_iberty iberty ${hints} PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(NOT LIBIBERTY_INCLUDE_DIR OR NOT LIBRARY_iberty)
  message(FATAL_ERROR "The command needs libiberty: install libiberty-dev or binutils-devel.")
endif()
target_include_directories(chainpmu_cli SYSTEM PRIVATE ${LIBIBERTY_INCLUDE_DIR})
target_link_libraries(chainpmu_cli PRIVATE ${LIBRARY_iberty})
# Its macros must not reach other files.
set_source_files_properties(symbols/demangle.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
