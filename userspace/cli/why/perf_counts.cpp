// SPDX-License-Identifier: MIT
#include "perf_counts.hpp"

#include "foreign_counts.hpp"
#include "frame/command.hpp"
#include "perf_lines.hpp"
#include "resolve/resolver.hpp"
#include "support/error.hpp"

#include <algorithm>
#include <cmath>

namespace chainpmu::cli::why {
namespace {

constexpr std::size_t most_pmus = 16;

struct parsed_count {
    const perf_count* count;
    detail::event_spec event;
};

// The counts of one PMU, or those that name none.
struct pmu_counts {
    [[nodiscard]] bool has_counted() const
    {
        return std::any_of(counts.begin(), counts.end(), [](const parsed_count& each) {
            return each.count->value > 0U && !detail::is_software({.name = plain(each)});
        });
    }

    // Null if they were not counted.
    [[nodiscard]] const perf_count* cycles() const
    {
        const auto found = std::find_if(counts.begin(), counts.end(), [](const parsed_count& each) {
            return (plain(each) == "cycles" || plain(each) == "r11") && each.count->value;
        });
        return found != counts.end() ? found->count : nullptr;
    }

    static std::string plain(const parsed_count& each)
    {
        const std::vector<detail::event_term>& terms = each.event.terms;
        return detail::plain_name(terms.empty() ? each.event.name : terms.front().key);
    }

    std::string name;
    // The core that the name or a core_type stands for, or empty.
    std::string cpu{};
    std::vector<parsed_count> counts{};
    // The part of the program's time that it spent on this PMU's CPUs.
    double part_of_time = 1;
};

// Empty for what no formula can name, such as a tracepoint.
std::optional<detail::event_spec> event_in(std::string text)
{
    // perf has written modifiers inside the slashes too: "armv8_pmuv3/cycles:u/".
    if (const std::size_t colon = text.find(':');
        colon != std::string::npos && text.ends_with('/')) {
        text = text.substr(0, colon) + '/' + text.substr(colon + 1, text.size() - colon - 2);
    }
    try {
        return detail::parse_event(text);
    } catch (const mistake&) {
        return std::nullopt;
    }
}

// From "armv8_cortex_a76", "armv9_neoverse_n2_0" or "armv8_nvidia_carmel".
std::string core_in_name(const std::string& pmu)
{
    const std::vector<std::string> words = split(pmu, '_');
    for (auto first = words.begin(); first != words.end(); ++first) {
        for (auto last = words.end(); last != first; --last) {
            const auto model = detail::cpu_model::parse(join({first, last}, "_"));
            if (model && !model->name().empty()) {
                return model->name();
            }
        }
    }
    return "";
}

pmu_counts pmu_named_by(const detail::event_spec& event)
{
    if (!metrics::is_core_pmu(event.pmu)) {
        return {""};
    }
    for (const auto& [key, value] : event.terms) {
        if (key == "core_type" && value && detail::cpu_model::parse(hex(*value))) {
            return {event.pmu + "/core_type=" + hex(*value) + '/', hex(*value)};
        }
    }
    return {event.pmu, core_in_name(event.pmu)};
}

// Of a name that comes twice, as from two runs, the first.
std::optional<std::uint64_t> value_named(const perf_output& output, std::string_view name)
{
    for (const perf_count& each : output.counts) {
        if (each.value && detail::plain_name(each.event.substr(0, each.event.find(':'))) == name) {
            return each.value;
        }
    }
    return std::nullopt;
}

std::optional<double> seconds_named(const perf_output& output, std::string_view name)
{
    const std::optional<std::uint64_t> nanoseconds = value_named(output, name);
    return nanoseconds ? std::optional(static_cast<double>(*nanoseconds) / 1e9) : std::nullopt;
}

// For CPUs perf has the clock of each, idle or not, and the times of the command that it waited
// for.
std::optional<time_spent> time_in(const perf_output& output)
{
    const std::optional elapsed = seconds_named(output, metrics::duration_name);
    const std::optional on_cpu = seconds_named(output, "task_clock");
    const std::optional user = seconds_named(output, "user_time");
    const std::optional kernel = seconds_named(output, "system_time");
    const double accounted = user.value_or(0) + kernel.value_or(0);
    if (!elapsed || output.is_of_cpus ||
        (!on_cpu && (accounted == 0 || value_named(output, "cpu_clock")))) {
        return std::nullopt;
    }

    time_spent time{.elapsed = *elapsed,
                    .running = on_cpu.value_or(accounted),
                    .faults = value_named(output, "page_faults"),
                    .major_faults = value_named(output, "major_faults")};
    if (accounted > 0) {
        time.kernel = time.running * kernel.value_or(0) / accounted;
    }
    // A switch happens in the kernel, so it counts 0 in user mode.
    if (const std::optional switches = value_named(output, "context_switches"); switches > 0U) {
        time.switches = switches;
    }
    return time;
}

class perf_sorter {
public:
    perf_sorter(const perf_output& output, const std::filesystem::path& file,
                const perf_hints& hints)
        : output_(output), file_(file), hints_(hints)
    {
    }

    observation sort()
    {
        observation seen{.subject = file_ == "-" ? "it" : in_quotes(file_.string()),
                         .time = time_in(output_)};
        gather();
        choose(seen);
        undo_scaling();
        name_cores();
        for (const pmu_counts& each : pmus_) {
            seen.cores.push_back(counts_of(each));
        }
        if (!seen.time && seen.cores.empty()) {
            fail_in_file(EINVAL, file_,
                         "it has no counts of a core; name a file of 'chainpmu why --save', or of "
                         "'perf stat' without -I, -A, -G, --per-core or --per-thread");
        }
        seen.counts_kernel = levels_ != "u";
        return seen;
    }

private:
    void gather()
    {
        for (const perf_count& each : output_.counts) {
            const std::optional<detail::event_spec> event = event_in(each.event);
            if (!event) {
                continue;
            }
            const pmu_counts named = pmu_named_by(*event);
            auto known = std::find_if(pmus_.begin(), pmus_.end(),
                                      [&](const auto& other) { return other.name == named.name; });
            known = known != pmus_.end() ? known : pmus_.insert(known, named);
            known->counts.push_back({&each, *event});
            if (pmus_.size() > most_pmus) {
                fail_in_file(EINVAL, file_,
                             "a file may have at most " + std::to_string(most_pmus) +
                                 " PMUs; split it");
            }
            // With no counts of a core, the clock's modifier tells whether the kernel is left out.
            if (event->name == "task-clock" && event->modifiers == "u") {
                clock_is_of_user_ = true;
            }
        }
    }

    [[nodiscard]] std::string names_of_pmus() const
    {
        std::vector<std::string> names;
        names.reserve(pmus_.size());
        for (const pmu_counts& each : pmus_) {
            names.push_back(each.name);
        }
        std::erase(names, "");
        return printable(join(names, ", "));
    }

    // Keeps the PMUs that counted, and gives a single one the events that name none.
    void choose(observation& seen)
    {
        const auto is_wanted = [&](const pmu_counts& each) {
            return each.name == hints_.pmu || each.name.starts_with(hints_.pmu + '/');
        };
        if (!hints_.pmu.empty() && std::none_of(pmus_.begin(), pmus_.end(), is_wanted)) {
            const std::string names = names_of_pmus();
            fail_in_file(
                EINVAL, file_,
                "it has no PMU " + in_quotes(hints_.pmu) +
                    (names.empty() ? ": leave out --pmu" : ": give --pmu one of " + names));
        }

        pmu_counts nameless{""};
        std::erase_if(pmus_, [&](const pmu_counts& each) {
            nameless = each.name.empty() ? each : nameless;
            return each.name.empty() || !each.has_counted() ||
                   (!hints_.pmu.empty() && !is_wanted(each));
        });
        if (pmus_.size() == 1) {
            std::vector<parsed_count>& all = pmus_.front().counts;
            all.insert(all.end(), nameless.counts.begin(), nameless.counts.end());
            std::sort(all.begin(), all.end(),
                      [](const auto& one, const auto& other) { return one.count < other.count; });
        } else if (nameless.has_counted() && pmus_.empty()) {
            pmus_.push_back(nameless);
        } else if (nameless.has_counted()) {
            seen.notes.emplace_back("events that name no PMU were left out, as they may be of any "
                                    "type of core");
        }
        if (pmus_.empty() && clock_is_of_user_) {
            levels_ = "u";
        }
    }

    // perf scales each PMU's counts up to all of the program's time, even if it hardly ran there.
    void undo_scaling()
    {
        double covered = 0;
        for (const pmu_counts& each : pmus_) {
            covered += each.cycles() != nullptr ? each.cycles()->coverage : 0;
        }
        constexpr double whole_with_rounding = 1.02;
        for (pmu_counts& each : pmus_) {
            if (!output_.is_of_cpus && covered <= whole_with_rounding && each.cycles() != nullptr &&
                each.cycles()->coverage > 0) {
                each.part_of_time = each.cycles()->coverage / covered;
            }
        }
    }

    [[nodiscard]] bool is_negligible(const pmu_counts& pmu) const
    {
        const auto cycles_of = [](const pmu_counts& each) {
            return each.cycles() != nullptr
                       ? static_cast<double>(*each.cycles()->value) * each.part_of_time
                       : 0;
        };
        double all = 0;
        for (const pmu_counts& each : pmus_) {
            all += cycles_of(each);
        }
        return 100 * cycles_of(pmu) < negligible_percent * all;
    }

    // --cpu is for the one PMU that matters and has no name of a core. It also corrects the name
    // of an only PMU, which comes from a device tree, and adds the revision to a name that agrees.
    void name_cores()
    {
        const auto given = detail::cpu_model::parse(hints_.cpu);
        std::size_t unnamed = 0;
        for (pmu_counts& each : pmus_) {
            const auto named = detail::cpu_model::parse(each.cpu);
            if (!named && is_negligible(each)) {
                each.cpu = "unknown-0-0";
            } else if (!named || (given && (pmus_.size() == 1 || given->is_a(*named)))) {
                unnamed += named ? 0U : 1U;
                each.cpu = hints_.cpu;
            }
        }
        if (unnamed > 1) {
            fail_in_file(
                EINVAL, file_,
                "it has several types of core, and does not say which: give --pmu one of " +
                    names_of_pmus() + ", and --cpu its core");
        }
        if (unnamed == 1 && !given) {
            throw usage_error("perf's counts do not say which core they are from: add --cpu with "
                              "the name that lscpu shows for it, such as --cpu cortex-a76");
        }
    }

    core_counts counts_of(const pmu_counts& pmu)
    {
        core_counts found{metrics::core::named(pmu.cpu, hints_.slots),
                          pmus_.size() > 1 ? pmu.name : ""};
        found.counts.seconds = seconds_named(output_, metrics::duration_name);
        metrics::count_sorter sorter(found.counts.groups);
        for (const auto& [written, event] : pmu.counts) {
            metrics::event_count count{found.core.name_of(event), written->value,
                                       std::min(written->coverage / pmu.part_of_time, 1.0)};
            if (!count.value) {
                count.missing =
                    "perf has " + in_quotes(written->event) + " as " + printable(written->absence);
            } else if (!detail::is_software({.name = count.event}) &&
                       found.core.knows(count.event)) {
                check_levels(event, written->line);
            }
            if (count.value && pmu.part_of_time < 1) {
                count.value = static_cast<std::uint64_t>(
                    std::round(static_cast<double>(*count.value) * pmu.part_of_time));
            }
            sorter.add(std::move(count), written->turn);
        }
        adopt(found, false);
        find_revision(found);
        return found;
    }

    void check_levels(const detail::event_spec& event, std::size_t line)
    {
        std::string levels = event.modifiers;
        std::erase_if(levels, [](char letter) { return letter != 'u' && letter != 'k'; });
        levels = levels == "uk" ? "" : levels;
        if (levels != levels_.value_or(levels)) {
            fail_in_file(EINVAL, file_,
                         "line " + std::to_string(line) + ": " + in_quotes(event.text) +
                             " counts other privilege levels than the events before it; keep those "
                             "of one kind");
        }
        levels_ = levels;
    }

    const perf_output& output_;
    const std::filesystem::path& file_;
    const perf_hints& hints_;
    std::vector<pmu_counts> pmus_;
    std::optional<std::string> levels_;
    bool clock_is_of_user_ = false;
};

} // namespace

observation read_perf_counts(const std::string& text, const std::filesystem::path& file,
                             const perf_hints& hints)
{
    const perf_output output = read_perf_lines(text, file);
    observation seen = perf_sorter(output, file, hints).sort();
    if (!output.skipped.empty()) {
        seen.notes.push_back(
            "line " + std::to_string(output.skipped.front()) +
            (output.skipped.size() == 1
                 ? " was"
                 : " and " + std::to_string(output.skipped.size() - 1) + " more were") +
            " left out, as no count could be read there");
    }
    return seen;
}

} // namespace chainpmu::cli::why
