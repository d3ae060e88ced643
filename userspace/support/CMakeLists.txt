# SPDX-License-Identifier: MIT
# Compiled into the library, hidden. The command gets them from the static one.
target_sources(chainpmu_objects PRIVATE
  columns.cpp csv.cpp error.cpp output_file.cpp sysfs.cpp text.cpp)
