# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  analysis.cpp
  command.cpp
  guide.cpp
  perf_counts.cpp
  report.cpp
  saved_counts.cpp)
