// SPDX-License-Identifier: MIT
// The limits on descriptors and on locked memory. Events need a descriptor for each thread and CPU,
// and samples need locked buffers.
#pragma once

namespace chainpmu::cli {

// Raises both limits as far as this user may. main() calls it once.
void raise_limits();
// Call before executing a user's program, which must run as it would without us.
void restore_limits() noexcept;

} // namespace chainpmu::cli
