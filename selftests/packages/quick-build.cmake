# SPDX-License-Identifier: GPL-2.0
# For CMAKE_TOOLCHAIN_FILE: each target is compiled as one file, without optimisation.
set(CMAKE_BUILD_TYPE None CACHE STRING "")
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
