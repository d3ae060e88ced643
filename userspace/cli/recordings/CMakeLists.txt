# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  branches.cpp
  explain.cpp
  memory.cpp
  memory_summary.cpp
  perf_script.cpp
  recording.cpp
  script_text.cpp)
