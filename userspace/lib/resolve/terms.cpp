// SPDX-License-Identifier: MIT
#include "terms.hpp"

#include "generic.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <fnmatch.h>

#include <algorithm>

namespace chainpmu::detail {

bool matches_pmu(const std::string& pattern, const std::string& name)
{
    const bool has_suffix = name.starts_with(pattern + '_') &&
                            parse_digits(std::string_view(name).substr(pattern.size() + 1), 16);
    return has_suffix || fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
}

void encode_terms(const event_spec& spec, const pmu_format& format, perf_event_attr& attr)
{
    for (const auto& [key, value] : spec.terms) {
        const std::string subject = "in " + in_quotes(spec.text) + ", the term " + in_quotes(key);
        if (!format.contains(key)) {
            std::vector<std::string> known;
            for (const auto& [name, field] : format) {
                known.push_back(name);
            }
            throw mistake(EINVAL, subject + " is unknown: choose from " + join(known, ", ") +
                                      ", name, period and freq");
        }
        if (const format_field& field = format.at(key); !field.store(value.value_or(1), attr)) {
            throw mistake(EINVAL, subject + " does not fit in " +
                                      std::to_string(field.bits.size()) + " bits: keep it below " +
                                      hex(std::uint64_t{1} << field.bits.size()));
        }
    }
}

std::string event_file(const pmu& pmu, const std::string& name)
{
    for (const std::string& file : pmu.event_files()) {
        if (plain_name(file) == name) {
            return file;
        }
    }
    return "";
}

perf_event_attr encode_event_file(const pmu& pmu, const std::string& file)
{
    const std::string terms = pmu.terms_of(file);
    perf_event_attr attr{};
    attr.type = pmu.type;

    // Such as "umask=?", or a field of config3. That is no mistake of the user's.
    try {
        encode_terms({.terms = parse_terms(terms, file)}, pmu.format(), attr);
    } catch (const mistake&) {
        throw refusal(ENOTSUP,
                      "event " + in_quotes(file) + " of " + pmu.name + " needs the terms " +
                          in_quotes(terms),
                      "give the event's number instead");
    }
    return attr;
}

} // namespace chainpmu::detail
