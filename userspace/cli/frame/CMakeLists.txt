# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  command.cpp
  completion.cpp
  json.cpp
  output.cpp
  parser.cpp
  table.cpp)
