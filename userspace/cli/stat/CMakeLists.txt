# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  counters.cpp
  event_list.cpp
  report.cpp
  summary.cpp
  waiter.cpp)
