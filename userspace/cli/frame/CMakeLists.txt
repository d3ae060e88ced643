# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  child_process.cpp
  command.cpp
  completion.cpp
  json.cpp
  output.cpp
  parser.cpp
  table.cpp)
