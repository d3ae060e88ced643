# SPDX-License-Identifier: MIT
# A project of its own, as yours would be: it finds an installed libchainpmu.
cmake_minimum_required(VERSION 3.22)
project(chainpmu_examples LANGUAGES C CXX)

find_package(chainpmu 0.1 REQUIRED)

add_executable(measure measure.cpp)
target_link_libraries(measure PRIVATE chainpmu::chainpmu)

add_executable(regions regions.cpp)
target_link_libraries(regions PRIVATE chainpmu::chainpmu_static)

add_executable(regions_in_c regions_in_c.c)
target_link_libraries(regions_in_c PRIVATE chainpmu::chainpmu)

add_executable(sample sample.cpp)
target_link_libraries(sample PRIVATE chainpmu::chainpmu)

find_package(benchmark)
if(benchmark_FOUND)
  add_executable(google_benchmark google_benchmark.cpp)
  target_link_libraries(google_benchmark PRIVATE chainpmu::chainpmu benchmark::benchmark)
endif()
