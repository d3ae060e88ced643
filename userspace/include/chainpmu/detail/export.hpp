// SPDX-License-Identifier: MIT
#pragma once

#define CHAINPMU_EXPORT __attribute__((visibility("default")))
#define CHAINPMU_HIDDEN __attribute__((visibility("hidden")))
