# SPDX-License-Identifier: MIT
cmake_minimum_required(VERSION 3.22)
project(chainpmu LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wconversion -Werror)

enable_testing()
add_subdirectory(tests)
