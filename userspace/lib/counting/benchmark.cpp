// SPDX-License-Identifier: MIT
#include "arithmetic.hpp"
#include "batches.hpp"
#include "catalogue/architected.hpp"
#include "machine/cpu_model.hpp"
#include "resolve/resolver.hpp"
#include "support/affinity.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

#include <cmath>
#include <functional>
#include <iomanip>
#include <ostream>
#include <sstream>

namespace chainpmu {
namespace {

// Long enough to drown the jitter of the reads, and short enough for most to see no interrupt.
constexpr std::chrono::microseconds batch_length{100};
constexpr std::size_t first_review = 16;

// Each event's counts, from the batches in which it was counted all the time.
using samples = std::vector<std::vector<std::uint64_t>>;

struct bound_batch {
    void operator()(std::uint64_t calls) const { function(context, calls); }

    detail::batch function = nullptr;
    void* context = nullptr;
};

struct batch_counts {
    samples work;
    // Of as many calls of nothing.
    samples empty_loop;
    // Of no calls at all.
    samples counting;
};

// A batch is made of pieces, each of which is counted by itself. With a set-up each call is a
// piece, and without one the whole batch is.
class batch_runner {
public:
    batch_runner(event_set& events, bound_batch set_up, bound_batch work, detail::batch nothing)
        : events_(events), set_up_(set_up), work_(work), nothing_{nothing, work.context},
          counts_(events.events().size())
    {
    }

    // Also warms the caches and the predictors.
    void choose_size()
    {
        // The first call may be slow just once.
        run_uncounted();
        for (;; (has_set_up() ? pieces_ : calls_per_piece_) *= 2) {
            const auto start = std::chrono::steady_clock::now();
            run_uncounted();
            if (std::chrono::steady_clock::now() - start >= batch_length) {
                return;
            }
        }
    }

    void add_batches(batch_counts& into)
    {
        add_batch(has_set_up(), work_, calls_per_piece_, into.work);
        add_batch(false, nothing_, calls_per_piece_, into.empty_loop);
        add_batch(false, nothing_, 0, into.counting);
    }

    [[nodiscard]] std::uint64_t calls() const { return pieces_ * calls_per_piece_; }

private:
    [[nodiscard]] bool has_set_up() const { return set_up_.function != nullptr; }

    void run_uncounted() const
    {
        for (std::uint64_t piece = 0; piece < pieces_; ++piece) {
            if (has_set_up()) {
                set_up_(1);
            }
            work_(calls_per_piece_);
        }
    }

    // Not inlined, so that the work and the overheads are counted by the same code.
    [[gnu::noinline]] void add_batch(bool sets_up, bound_batch batch, std::uint64_t calls,
                                     samples& into)
    {
        std::vector<std::optional<std::uint64_t>> sums(counts_.size(), 0);
        for (std::uint64_t piece = 0; piece < pieces_; ++piece) {
            if (sets_up) {
                set_up_(1);
            }
            events_.measure([&] { batch(calls); }, counts_);
            for (std::size_t index = 0; index < counts_.size(); ++index) {
                if (sums[index] && counts_[index].coverage() == 1) {
                    *sums[index] += counts_[index].value.value_or(0);
                } else {
                    sums[index].reset();
                }
            }
        }

        into.resize(counts_.size());
        for (std::size_t index = 0; index < counts_.size(); ++index) {
            if (sums[index]) {
                into[index].push_back(*sums[index]);
            }
        }
    }

    event_set& events_;
    bound_batch set_up_;
    bound_batch work_;
    bound_batch nothing_;
    std::vector<count> counts_;
    std::uint64_t pieces_ = 1;
    std::uint64_t calls_per_piece_ = 1;
};

// Keeps the thread on one type of core while it lives, since each type has its own costs.
class one_type_of_core {
public:
    one_type_of_core(const detail::resolver& here, const std::vector<detail::event_spec>& events)
    {
        std::vector<detail::online_model> types = detail::online_models(here.machine().root);
        if (types.size() > 1) {
            const affinity& allowed = original_.emplace();
            narrow(types, [&](int cpu) { return !allowed.had(cpu); });
            for (const detail::event_spec& event : events) {
                const std::set<int> uncounted = here.uncounted_cpus(event);
                narrow(types, [&](int cpu) { return uncounted.contains(cpu); });
            }
            types = {detail::fastest_of(types, here.machine().root)};
            if (!affinity::move_to({types.front().cpus.begin(), types.front().cpus.end()})) {
                fail_in_call(errno, "cannot keep the benchmark on one type of core");
            }
        }
        midr_ = types.empty() ? 0 : parse_number(types.front().model.id).value_or(0);
    }

    [[nodiscard]] std::uint64_t midr() const { return midr_; }

private:
    // Unless no CPU would be left.
    static void narrow(std::vector<detail::online_model>& types, auto is_unfit)
    {
        std::vector<detail::online_model> left = types;
        for (detail::online_model& type : left) {
            std::erase_if(type.cpus, is_unfit);
        }
        std::erase_if(left, [](const detail::online_model& type) { return type.cpus.empty(); });
        if (!left.empty()) {
            types = std::move(left);
        }
    }

    std::optional<affinity> original_;
    std::uint64_t midr_ = 0;
};

std::vector<cost_per_call> costs_of(const std::vector<detail::event_spec>& events,
                                    const batch_counts& counted, std::uint64_t calls,
                                    double precision)
{
    std::vector<cost_per_call> costs;
    for (std::size_t index = 0; index < events.size(); ++index) {
        const std::vector<std::uint64_t>& overheads =
            (detail::counts_operations(events[index]) ? counted.empty_loop
                                                      : counted.counting)[index];
        costs.push_back(
            overheads.empty()
                ? cost_per_call{}
                : detail::summarize_batches(counted.work[index],
                                            *std::min_element(overheads.begin(), overheads.end()),
                                            calls, precision));
    }
    return costs;
}

} // namespace

bool detail::counts_operations(const event_spec& event)
{
    std::optional<std::uint64_t> number = raw_number(event.name);
    for (const auto& [key, value] : event.terms) {
        number = key == "event" || key == "config" ? value : number;
    }
    std::string name = event.name;
    for (const architected_event& each : architected_events()) {
        name = each.number == number ? fold(each.name) : name;
    }
    return name == "instructions" || name == "branches" || name == "br_pred" ||
           name.ends_with("_retired") || name.ends_with("_spec");
}

cost_per_call detail::summarize_batches(std::vector<std::uint64_t> counts, std::uint64_t overhead,
                                        std::uint64_t calls, double precision)
{
    cost_per_call cost;
    cost.batches = counts.size();
    cost.calls_per_batch = calls;
    if (counts.empty()) {
        return cost;
    }

    std::sort(counts.begin(), counts.end());
    const auto size = static_cast<double>(counts.size());
    const auto at = [&](double rank) {
        const auto index = static_cast<std::size_t>(std::clamp(rank, 0.0, size - 1));
        return static_cast<double>(excess(counts[index], overhead)) / static_cast<double>(calls);
    };
    const double median = at(size / 2);
    cost.median = median;
    cost.spread = at(size * 3 / 4) - at(size / 4);

    // Whatever the distribution, the true median lies between these ranks 95 times in 100.
    const double reach = 0.98 * std::sqrt(size);
    const double doubt =
        std::max(at(size / 2 + reach + 1) - median, median - at(size / 2 - reach - 1));
    // A rare event cannot be known better than to one in a batch.
    cost.steady = counts.size() >= first_review &&
                  doubt <= std::max(precision * median, 1 / static_cast<double>(calls));
    return cost;
}

std::vector<cost_per_call> benchmark_batches(event_set& events, detail::batch work, void* context,
                                             detail::batch nothing,
                                             const benchmark_options& options)
{
    return benchmark_batches(events, nullptr, nullptr, work, context, nothing, options);
}

std::vector<cost_per_call> benchmark_batches(event_set& events, detail::batch set_up,
                                             void* set_up_context, detail::batch work,
                                             void* context, detail::batch nothing,
                                             const benchmark_options& options)
{
    if (options.reserved != decltype(options.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    if (std::isnan(options.precision) || options.precision <= 0 || options.precision >= 1) {
        fail(EINVAL, "benchmark_options.precision is a share: give it a value above 0 and below 1");
    }

    const detail::resolver here;
    const std::vector<detail::event_spec> specs = here.read(events.events());
    const one_type_of_core core(here, specs);

    const auto start = std::chrono::steady_clock::now();
    const auto has_time = [&] {
        return std::chrono::duration_cast<std::chrono::milliseconds>(
                   std::chrono::steady_clock::now() - start) < options.time_limit;
    };
    batch_runner runner(events, {set_up, set_up_context}, {work, context}, nothing);
    runner.choose_size();

    batch_counts counted;
    for (std::size_t batches = 1, review = first_review;; ++batches) {
        runner.add_batches(counted);
        const bool is_late = !has_time();
        if (batches < review && !is_late) {
            continue;
        }

        review *= 2;
        std::vector<cost_per_call> costs =
            costs_of(specs, counted, runner.calls(), options.precision);
        if (is_late ||
            std::all_of(costs.begin(), costs.end(), std::mem_fn(&cost_per_call::steady))) {
            for (std::size_t index = 0; index < costs.size(); ++index) {
                costs[index].event = events.events()[index].name();
                costs[index].midr = core.midr();
            }
            return costs;
        }
    }
}

std::ostream& operator<<(std::ostream& out, const std::vector<cost_per_call>& costs)
{
    std::size_t width = 0;
    for (const cost_per_call& cost : costs) {
        width = std::max(width, printable(cost.event).size());
    }

    // Built apart, so that the stream's flags stay.
    std::ostringstream text;
    text << std::fixed << std::setprecision(2);
    for (const cost_per_call& cost : costs) {
        text << std::left << std::setw(static_cast<int>(width) + 2) << printable(cost.event);
        if (cost.median) {
            text << *cost.median << " per call, spread " << cost.spread
                 << (cost.steady ? "\n" : ", not steady\n");
        } else {
            text << "not counted\n";
        }
    }
    if (!costs.empty() && costs.front().midr != 0) {
        text << "on a core of type " << hex(costs.front().midr) << '\n';
    }
    return out << text.str();
}

} // namespace chainpmu
