# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  counters.cpp
  counting.cpp
  metric_plan.cpp
  metric_report.cpp
  report.cpp
  runner.cpp
  scope.cpp
  summary.cpp)
