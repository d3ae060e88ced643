# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  diagnosis.cpp
  experiments.cpp
  survey.cpp)
