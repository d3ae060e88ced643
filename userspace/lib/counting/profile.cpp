// SPDX-License-Identifier: MIT
#include "distribution.hpp"
#include "overhead.hpp"
#include "support/error.hpp"
#include "thread_memory.hpp"

#include <chainpmu/profile.hpp>

#include <unistd.h>

#include <atomic>
#include <mutex>
#include <system_error>

namespace chainpmu {

// Reused, so that entering a region allocates nothing that an enclosing one would count.
struct profile::pass {
    std::shared_ptr<thread_state> thread; // only while the pass is under way
    std::size_t region = 0;
    std::vector<count> counts;
};

// One thread's counters and regions. The mutex is for report(), which any thread may call.
class profile::thread_state {
public:
    thread_state(const std::vector<event>& events, const options& options)
        : events_(events), set_(std::in_place, events, options)
    {
        set_->start();
    }

    [[nodiscard]] bool is_in_own_thread() const noexcept
    {
        return identity_.is_in_opening_thread();
    }

    std::size_t find_region(std::string_view name)
    {
        const std::lock_guard lock(mutex_);
        auto found = indices_.find(name);
        if (found == indices_.end()) {
            regions_.push_back(
                {std::string(name), 0, std::vector<detail::distribution>(events_.size())});
            found = indices_.emplace(name, regions_.size() - 1).first;
        }
        return found->second;
    }

    static pass* begin_pass(std::shared_ptr<thread_state> thread, std::string_view name)
    {
        std::unique_ptr<pass> next = thread->take_spare();
        next->region = thread->find_region(name);
        next->thread = std::move(thread);
        if (const std::optional<event_set>& set = next->thread->set_) {
            set->read(next->counts);
        }
        return next.release();
    }

    // A pass that ends in another thread, or cannot be read, has happened but has no counts.
    void end_pass(std::unique_ptr<pass> ended)
    {
        const bool counted = is_in_own_thread() && try_read_since(ended->counts);
        const std::lock_guard lock(mutex_);
        passes& region = regions_[ended->region];

        ++region.total;
        for (std::size_t event = 0; counted && event < events_.size(); ++event) {
            if (ended->counts[event].coverage() == 1) {
                region.events[event].add(ended->counts[event].value.value_or(0));
            }
        }
        spares_.push_back(std::move(ended));
    }

    // Makes the least of the passes so far the overhead of all later ones, and forgets them.
    void adopt_overhead()
    {
        const region_report empty = report().front();
        for (const statistics& least : empty.events) {
            overhead_.push_back({.value = least.minimum});
        }
        regions_.clear();
        indices_.clear();
    }

    void close() { set_.reset(); }

    [[nodiscard]] std::vector<region_report> report() const
    {
        const std::lock_guard lock(mutex_);
        std::vector<region_report> reports;

        for (const passes& region : regions_) {
            reports.push_back({region.name, thread_, region.total, {}});
            for (std::size_t index = 0; index < events_.size(); ++index) {
                reports.back().events.push_back(
                    region.events[index].summarize(events_[index].name()));
            }
        }
        return reports;
    }

private:
    struct passes {
        std::string name;
        std::uint64_t total;
        std::vector<detail::distribution> events;
    };

    std::unique_ptr<pass> take_spare()
    {
        const std::lock_guard lock(mutex_);
        if (spares_.empty()) {
            return std::make_unique<pass>(pass{nullptr, 0, std::vector<count>(events_.size())});
        }
        std::unique_ptr<pass> spare = std::move(spares_.back());
        spares_.pop_back();
        return spare;
    }

    bool try_read_since(std::span<count> counts) const
    try {
        if (set_) {
            set_->read_since(counts);
            detail::subtract(counts, overhead_);
        }
        return set_.has_value();
    } catch (const std::system_error&) {
        return false;
    }

    const std::vector<event> events_;
    const pid_t thread_ = gettid();
    const detail::thread_memory identity_;
    std::optional<event_set> set_;
    std::vector<count> overhead_;

    mutable std::mutex mutex_;
    std::vector<passes> regions_;
    std::vector<std::unique_ptr<pass>> spares_;
    std::map<std::string, std::size_t, std::less<>> indices_;
};

class profile::state {
public:
    state(std::vector<event> events, const options& options)
        : events_(std::move(events)), options_(options)
    {
        if (options.target.what != target::kind::this_thread) {
            fail(EINVAL, "a profile counts the threads that enter its regions: leave "
                         "options.target alone, or use a chainpmu::event_set");
        }
    }

    // Null if this thread has none yet. A forked child does not take over its parent's.
    [[nodiscard]] std::shared_ptr<thread_state> find_this_thread() const
    {
        for (const auto& [owner, weak] : this_thread_uses().entries) {
            std::shared_ptr<thread_state> thread = owner == number_ ? weak.lock() : nullptr;
            if (thread && thread->is_in_own_thread()) {
                return thread;
            }
        }
        return nullptr;
    }

    std::shared_ptr<thread_state> add_this_thread(profile& owner)
    {
        options plain = options_;
        plain.subtract_overhead = false;
        auto thread = std::make_shared<thread_state>(events_, plain);

        auto& entries = this_thread_uses().entries;
        std::erase_if(entries, [](const auto& entry) { return entry.second.expired(); });
        entries.emplace_back(number_, thread);

        if (options_.subtract_overhead) {
            for (int round = 0; round < detail::overhead_rounds; ++round) {
                const region nothing = owner.enter("");
            }
            thread->adopt_overhead();
        }

        const std::lock_guard lock(mutex_);
        return threads_.emplace_back(thread);
    }

    [[nodiscard]] std::vector<region_report> report() const
    {
        const std::lock_guard lock(mutex_);
        std::vector<region_report> all;

        for (const std::shared_ptr<thread_state>& thread : threads_) {
            const std::vector<region_report> regions = thread->report();
            all.insert(all.end(), regions.begin(), regions.end());
        }
        return all;
    }

    // Set once the thread's list of profiles is gone, though other destructors may still run.
    static inline thread_local bool thread_is_exiting = false;

private:
    // A thread's part in each profile. Its counters close when it exits, and its results stay.
    struct uses {
        ~uses()
        {
            thread_is_exiting = true;
            for (const auto& [owner, weak] : entries) {
                if (const std::shared_ptr<thread_state> thread = weak.lock()) {
                    thread->close();
                }
            }
        }

        std::vector<std::pair<std::uint64_t, std::weak_ptr<thread_state>>> entries;
    };

    static uses& this_thread_uses()
    {
        thread_local uses mine;
        return mine;
    }

    static inline std::atomic<std::uint64_t> profiles;

    const std::uint64_t number_ = ++profiles;
    const std::vector<event> events_;
    const options options_;
    mutable std::mutex mutex_;
    std::vector<std::shared_ptr<thread_state>> threads_;
};

// Like enter(), not inlined: the regions that measure the overhead must cost what a program's do.
[[gnu::noinline]] profile::region::~region()
{
    if (pass_ != nullptr) {
        const std::shared_ptr<thread_state> thread = std::move(pass_->thread);
        thread->end_pass(std::unique_ptr<pass>(pass_));
    }
}

profile::profile(std::vector<event> events, const options& options)
    : state_(std::make_unique<state>(std::move(events), options))
{
    if (!state::thread_is_exiting) {
        state_->add_this_thread(*this);
    }
}

profile::profile(profile&& other) noexcept = default;
profile& profile::operator=(profile&& other) noexcept = default;
profile::~profile() = default;

[[gnu::noinline]] profile::region profile::enter(std::string_view name)
{
    if (state::thread_is_exiting) {
        return region(nullptr);
    }
    std::shared_ptr<thread_state> thread = state_->find_this_thread();
    return region(thread_state::begin_pass(
        thread ? std::move(thread) : state_->add_this_thread(*this), name));
}

std::vector<region_report> profile::report() const
{
    return state_->report();
}

} // namespace chainpmu
