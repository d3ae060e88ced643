# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  difference.cpp
  report.cpp
  side.cpp
  trial.cpp)
