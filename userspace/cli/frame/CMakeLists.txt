# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  child_process.cpp
  command.cpp
  completion.cpp
  input.cpp
  json.cpp
  output.cpp
  parser.cpp
  shell_words.cpp
  table.cpp
  waiter.cpp)
