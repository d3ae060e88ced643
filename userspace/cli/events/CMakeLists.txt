# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE
  as_json.cpp
  as_text.cpp
  commands.cpp
  diff.cpp
  metric_list.cpp
  probe.cpp
  selection.cpp
  workloads.cpp)
