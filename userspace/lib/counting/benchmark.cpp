// SPDX-License-Identifier: MIT
#include "arithmetic.hpp"
#include "batches.hpp"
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

class batch_runner {
public:
    batch_runner(event_set& events, void* context)
        : events_(events), context_(context), counts_(events.events().size())
    {
    }

    // Also warms the caches and the predictors.
    void choose_size(detail::batch work)
    {
        // The first call may be slow just once.
        work(context_, 1);
        for (;; calls_ *= 2) {
            const auto start = std::chrono::steady_clock::now();
            work(context_, calls_);
            if (std::chrono::steady_clock::now() - start >= batch_length) {
                return;
            }
        }
    }

    void add_batch(detail::batch batch, samples& into)
    {
        events_.measure([&] { batch(context_, calls_); }, counts_);
        into.resize(counts_.size());
        for (std::size_t index = 0; index < counts_.size(); ++index) {
            if (counts_[index].coverage() == 1) {
                into[index].push_back(counts_[index].value.value_or(0));
            }
        }
    }

    [[nodiscard]] std::uint64_t calls() const { return calls_; }

private:
    event_set& events_;
    void* context_;
    std::vector<count> counts_;
    std::uint64_t calls_ = 1;
};

std::vector<cost_per_call> costs_of(const event_set& events, const samples& work,
                                    const samples& nothing, std::uint64_t calls, double precision)
{
    std::vector<cost_per_call> costs;
    for (std::size_t index = 0; index < work.size(); ++index) {
        const std::vector<std::uint64_t>& empty = nothing[index];
        costs.push_back(
            empty.empty() ? cost_per_call{}
                          : detail::summarize_batches(work[index],
                                                      *std::min_element(empty.begin(), empty.end()),
                                                      calls, precision));
        costs.back().event = events.events()[index].name();
    }
    return costs;
}

} // namespace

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
    if (options.reserved != decltype(options.reserved){}) {
        fail(EINVAL, "an option is set that this release does not know: upgrade libchainpmu");
    }
    if (std::isnan(options.precision) || options.precision <= 0 || options.precision >= 1) {
        fail(EINVAL, "benchmark_options.precision is a share: give it a value above 0 and below 1");
    }

    const auto start = std::chrono::steady_clock::now();
    const auto has_time = [&] {
        return std::chrono::duration_cast<std::chrono::milliseconds>(
                   std::chrono::steady_clock::now() - start) < options.time_limit;
    };
    batch_runner runner(events, context);
    runner.choose_size(work);

    samples of_work;
    samples of_nothing;
    for (std::size_t batches = 1, review = first_review;; ++batches) {
        runner.add_batch(work, of_work);
        runner.add_batch(nothing, of_nothing);
        const bool is_late = !has_time();
        if (batches < review && !is_late) {
            continue;
        }

        review *= 2;
        std::vector<cost_per_call> costs =
            costs_of(events, of_work, of_nothing, runner.calls(), options.precision);
        if (is_late ||
            std::all_of(costs.begin(), costs.end(), std::mem_fn(&cost_per_call::steady))) {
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
    return out << text.str();
}

} // namespace chainpmu
