// SPDX-License-Identifier: MIT
#pragma once

#include <pthread.h>

namespace chainpmu::inline support {

// Makes pthread_cancel() wait while it lives. Calls such as close() act on that request by
// unwinding the thread, which in a destructor aborts the process.
class cancellation_delay {
public:
    cancellation_delay() noexcept { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &earlier_); }
    cancellation_delay(const cancellation_delay&) = delete;
    cancellation_delay& operator=(const cancellation_delay&) = delete;
    ~cancellation_delay() { pthread_setcancelstate(earlier_, nullptr); }

private:
    int earlier_ = PTHREAD_CANCEL_ENABLE;
};

} // namespace chainpmu::inline support
