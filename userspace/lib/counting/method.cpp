// SPDX-License-Identifier: MIT
#include "support/text.hpp"

#include <chainpmu/method.hpp>

#include <ostream>

namespace chainpmu {

std::ostream& operator<<(std::ostream& out, const method& method)
{
    out << (method.pmus.empty() ? "software events" : join(method.pmus, " + "))
        << (method.direct ? ", direct reads" : ", read()");
    if (method.chained) {
        out << ", chained pairs";
    }
    if (method.timer) {
        out << ", widened by timer";
    }
    if (method.parts > 1) {
        out << ", multiplexed in " << method.parts << " parts";
    }
    if (method.may_lose_wraps) {
        out << ", may lose wraps: load the chainpmu module";
    }
    return out;
}

} // namespace chainpmu
