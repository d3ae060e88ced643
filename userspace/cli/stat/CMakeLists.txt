# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  counters.cpp
  counting.cpp
  report.cpp
  scope.cpp
  summary.cpp
  waiter.cpp)
