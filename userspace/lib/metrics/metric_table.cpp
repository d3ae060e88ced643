// SPDX-License-Identifier: MIT
#include "metric_table.hpp"

#include "support/error.hpp"
#include "support/text.hpp"

#include <algorithm>
#include <functional>
#include <set>

namespace chainpmu::detail::metrics {
namespace {

// A part of a formula, with all that the core decides filled in.
struct bound_part {
    formula steps;
    std::string obstacle{};
    bool has_unknown_name = false;
    // Of the metrics that it names.
    std::size_t depth = 0;

    [[nodiscard]] bool is_constant() const
    {
        return obstacle.empty() && steps.size() == 1 && steps.front().what == operation::number;
    }
};

bound_part constant(double number)
{
    return {{{operation::number, number}}};
}

bound_part combine(operation what, std::span<bound_part> operands)
{
    // Only the events of the branch that is taken are counted.
    if (what == operation::choose && operands[1].is_constant()) {
        return std::move(operands[operands[1].steps.front().number != 0 ? 0 : 2]);
    }
    if (std::all_of(operands.begin(), operands.end(), std::mem_fn(&bound_part::is_constant))) {
        std::vector<double> numbers;
        for (const bound_part& each : operands) {
            numbers.push_back(each.steps.front().number);
        }
        return constant(compute(what, numbers));
    }

    bound_part whole = std::move(operands.front());
    for (const bound_part& each : operands.subspan(1)) {
        whole.steps.insert(whole.steps.end(), each.steps.begin(), each.steps.end());
        whole.depth = std::max(whole.depth, each.depth);
        if (whole.obstacle.empty() || (each.has_unknown_name && !whole.has_unknown_name)) {
            whole.obstacle = each.obstacle;
            whole.has_unknown_name = each.has_unknown_name;
        }
    }
    whole.steps.push_back({what});
    return whole;
}

class binder {
public:
    binder(const core& core, const std::map<std::string, definition>& all) : core_(core), all_(all)
    {
    }

    const bound_part& bind(const std::string& key)
    {
        if (bound_.contains(key)) {
            return bound_.at(key);
        }
        const definition& metric = all_.at(key);
        if (const auto again = std::find(open_.begin(), open_.end(), key); again != open_.end()) {
            refuse(metric, "its formula is circular (" +
                               printable(join({again, open_.end()}, " -> ") + " -> " + key) +
                               "); write one of them with events");
        }
        check_depth(metric, open_.size());

        open_.push_back(key);
        bound_part whole = bind_steps(metric);
        open_.pop_back();
        check_depth(metric, whole.depth++);
        return bound_[key] = std::move(whole);
    }

private:
    [[noreturn]] static void refuse(const definition& metric, const std::string& cause)
    {
        fail(EINVAL, metric.place + ": " + cause);
    }

    static void check_depth(const definition& metric, std::size_t depth)
    {
        if (depth > deepest_reference) {
            refuse(metric, "metrics may name each other at most " +
                               std::to_string(deepest_reference) + " deep; write it with events");
        }
    }

    bound_part bind_steps(const definition& metric)
    {
        std::vector<bound_part> stack;
        std::size_t terms = 0;
        for (const step& next : metric.parsed) {
            const std::size_t count = operand_count(next.what);
            bound_part result = count == 0 ? bind_leaf(metric, next)
                                           : combine(next.what, std::span(stack).last(count));
            if (terms += count == 0 ? result.steps.size() : 1; terms > most_terms) {
                refuse(metric, "with the metrics that it names, a formula may have at most " +
                                   std::to_string(most_terms) + " terms; make it simpler");
            }
            stack.resize(stack.size() - count);
            stack.push_back(std::move(result));
        }
        return std::move(stack.back());
    }

    bound_part bind_leaf(const definition& metric, const step& leaf)
    {
        switch (leaf.what) {
        case operation::slots:
            return core_.slots != 0
                       ? constant(static_cast<double>(core_.slots))
                       : bound_part{{leaf}, "this core's number of slots is not known"};
        case operation::has_event:
            return constant(bind_event(metric, leaf.name).obstacle.empty() ? 1 : 0);
        case operation::cpu_is_at_least:
            return constant(is_at_least(metric, leaf.name) ? 1 : 0);
        case operation::name:
            return bind_name(metric, leaf.name);
        default:
            return {{leaf}};
        }
    }

    [[nodiscard]] bool is_at_least(const definition& metric, const std::string& cpu) const
    {
        const std::optional<cpu_model> least = cpu_model::parse(cpu);
        if (!least) {
            refuse(metric,
                   "strcmp_cpuid_str takes a MIDR such as 0x410fd493, not " + in_quotes(cpu));
        }
        return core_.model.is_a(*least) && core_.model.revision >= least->revision;
    }

    bound_part bind_name(const definition& metric, const std::string& name)
    {
        const std::string key = fold(name);
        if (key == duration_name) {
            return {{{operation::name, 0, key}}};
        }
        // A metric may be called after the event that it scales.
        if (all_.contains(key) && (key != open_.back() || !core_.knows(key))) {
            return bind(key);
        }
        return bind_event(metric, name);
    }

    [[nodiscard]] bound_part bind_event(const definition& metric, const std::string& text) const
    {
        event_spec event;
        try {
            event = parse_event(text);
        } catch (const mistake& error) {
            refuse(metric, message_of(error));
        }
        const bool has_fields = std::any_of(event.terms.begin(), event.terms.end(), [](auto& term) {
            return term.value && term.key != "event";
        });
        if (!event.modifiers.empty() || has_fields) {
            refuse(metric, "an event in a formula takes no modifier, and no term but event=; "
                           "take them off " +
                               in_quotes(text));
        }

        const std::string name = core_.name_of(event);
        bound_part part{{{operation::name, 0, name}}};
        if (!core_.knows(name)) {
            part.has_unknown_name = true;
            part.obstacle = metric.place + ": " + in_quotes(text) +
                            " is neither a metric nor an event of this core";
        } else {
            part.obstacle = core_.objection_to(name);
        }
        return part;
    }

    const core& core_;
    const std::map<std::string, definition>& all_;
    std::map<std::string, bound_part> bound_;
    // Those that are being bound, outermost first.
    std::vector<std::string> open_;
};

[[noreturn]] void fail_as_no_metric(std::span<const metric_table> tables, const std::string& name)
{
    std::vector<std::string> known = metric_names(tables);
    std::transform(known.begin(), known.end(), known.begin(), fold);
    const std::string near = printable(join(nearest(fold(name), known), ", "));
    throw mistake(ENOENT, "unknown metric " + in_quotes(name) +
                              (near.empty() ? ": 'chainpmu events metrics' has this core's"
                                            : ": the nearest names are " + near));
}

} // namespace

metric_table::metric_table(metrics::core core, const std::vector<std::filesystem::path>& own_files)
    : core_(std::move(core))
{
    const definitions found = read_definitions(core_, own_files);
    cannot_tell_ = found.cannot_tell;

    binder all(core_, found.by_name);
    for (const auto& [key, defined] : found.by_name) {
        const bound_part& bound = all.bind(key);
        metric next{defined, bound.steps, {}, bound.obstacle, bound.has_unknown_name};
        for (const step& each : next.steps) {
            if (each.what == operation::name && each.name != duration_name &&
                std::count(next.events.begin(), next.events.end(), each.name) == 0) {
                next.events.push_back(each.name);
            }
        }
        by_name_.emplace(key, std::move(next));
    }
}

std::vector<metric_table>
metric_table::of_this_machine(const std::vector<std::filesystem::path>& own_files)
{
    std::vector<metric_table> tables;
    for (metrics::core& each : metrics::core::of_this_machine()) {
        tables.emplace_back(std::move(each), own_files);
    }
    return tables;
}

std::vector<metric> metric_table::all() const
{
    std::vector<metric> list;
    list.reserve(by_name_.size());
    for (const auto& [key, each] : by_name_) {
        list.push_back(each);
    }
    return list;
}

const metric* metric_table::find(std::string_view name) const
{
    const auto found = by_name_.find(fold(name));
    return found != by_name_.end() ? &found->second : nullptr;
}

std::vector<metric> metric_table::named(std::string_view name) const
{
    if (const metric* one = find(name)) {
        return {*one};
    }
    std::vector<metric> members = all();
    std::erase_if(members, [&](const metric& each) {
        return std::none_of(each.groups.begin(), each.groups.end(),
                            [&](const std::string& group) { return fold(group) == fold(name); });
    });
    return members;
}

std::vector<std::vector<metric>> choose_metrics(std::span<const metric_table> tables,
                                                const std::vector<std::string>& names)
{
    std::vector<std::vector<metric>> chosen(tables.size());
    for (const std::string& name : names) {
        bool makes_sense = false;
        std::string misspelling;
        for (std::size_t index = 0; index < tables.size(); ++index) {
            std::vector<metric> some = tables[index].named(name);
            for (const metric& each : some) {
                makes_sense |= !each.has_unknown_name;
                misspelling = each.obstacle;
            }
            if (some.empty()) {
                some.push_back({{.name = name}, {}, {}, "this type of core has no such metric"});
            }
            std::vector<metric>& list = chosen[index];
            std::copy_if(some.begin(), some.end(), std::back_inserter(list), [&](const auto& each) {
                return std::none_of(list.begin(), list.end(),
                                    [&](const metric& other) { return other.name == each.name; });
            });
        }
        if (!makes_sense && misspelling.empty()) {
            fail_as_no_metric(tables, name);
        }
        if (!makes_sense) {
            throw mistake(ENOENT, misspelling + "; 'chainpmu events list' has its events");
        }
    }
    return chosen;
}

std::vector<std::string> metric_names(std::span<const metric_table> tables)
{
    std::set<std::string> names;
    for (const metric_table& table : tables) {
        for (const metric& each : table.all()) {
            names.insert(each.name);
            names.insert(each.groups.begin(), each.groups.end());
        }
    }
    return {names.begin(), names.end()};
}

} // namespace chainpmu::detail::metrics
