# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  device_tree.cpp
  diagnosis.cpp
  experiments.cpp
  plain_events.cpp
  report.cpp
  survey.cpp)
