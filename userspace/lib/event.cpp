// SPDX-License-Identifier: MIT
#include "catalogue/spelling.hpp"
#include "names.hpp"

namespace chainpmu {

std::string event::name_of(std::uint64_t number)
{
    return detail::hex(number);
}

std::vector<std::string> event_names()
{
    return detail::known_names(detail::machine::discover().best_pmus());
}

std::vector<catalogue_entry> generic_events()
{
    return detail::generic_entries(detail::machine::discover());
}

std::string event_caveat(const event& event)
{
    return detail::caveat_of(event, detail::machine::discover());
}

} // namespace chainpmu
