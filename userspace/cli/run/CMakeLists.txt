# SPDX-License-Identifier: MIT
target_sources(chainpmu_cli PRIVATE command.cpp)
