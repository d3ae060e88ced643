# SPDX-License-Identifier: MIT
# Compiled into the library, hidden. The command gets them from the static one.
target_sources(chainpmu_objects PRIVATE csv.cpp error.cpp sysfs.cpp text.cpp)
