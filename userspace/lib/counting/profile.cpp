// SPDX-License-Identifier: MIT
#include "open_plan.hpp"
#include "overhead.hpp"
#include "region_tree.hpp"
#include "support/error.hpp"
#include "thread_memory.hpp"

#include <chainpmu/profile.hpp>

#include <unistd.h>

#include <atomic>
#include <functional>
#include <list>
#include <mutex>
#include <system_error>

namespace chainpmu {

// Reused, so that entering a region allocates nothing that an enclosing one would count.
struct profile::pass {
    std::shared_ptr<thread_state> thread; // only while the pass is under way
    detail::region_tree::node region = detail::region_tree::root;
    std::vector<count> counts;
    // What the regions inside it have counted.
    std::vector<std::uint64_t> inner;
};

// One thread's counters and regions. The mutex is for the reports, which any thread may ask for.
class profile::thread_state {
public:
    explicit thread_state(const detail::open_plan& plan)
        : size_(plan.specs().size()), set_(std::in_place, plan), regions_(size_)
    {
        set_->start();
    }

    [[nodiscard]] bool is_in_own_thread() const
    {
        return identity_ == detail::this_thread_identity();
    }

    static pass* begin_pass(std::shared_ptr<thread_state> thread, std::string_view name)
    {
        std::unique_ptr<pass> next = thread->open_pass(name);
        thread_state& own = *thread;
        next->thread = std::move(thread);
        try {
            if (own.set_) {
                own.set_->read(next->counts);
            }
        } catch (...) {
            const std::lock_guard lock(own.mutex_);
            std::erase(own.open_, next.get());
            throw;
        }
        return next.release();
    }

    // A pass that ends in another thread, or cannot be read, has happened but has no counts.
    void end_pass(std::unique_ptr<pass> ended)
    {
        const bool counted = is_in_own_thread() && try_read_since(ended->counts);
        const std::span<const count> counts =
            counted ? std::span(ended->counts) : std::span<count>{};
        const std::lock_guard lock(mutex_);

        regions_.add_pass(ended->region, counts, ended->inner);
        // Passes nearly always end in the reverse order of their starts, but need not.
        const auto place = std::find(open_.rbegin(), open_.rend(), ended.get());
        if (const auto outer = std::next(place); outer != open_.rend()) {
            for (std::size_t event = 0; event < counts.size(); ++event) {
                (*outer)->inner[event] += counts[event].value.value_or(0);
            }
        }
        open_.erase(std::next(place).base());
        spares_.push_back(std::move(ended));
    }

    // Makes the least of the passes so far the overhead of all later ones, and forgets them.
    void adopt_overhead(const std::vector<event>& events)
    {
        const std::vector<region_report> empty = regions_.by_name(events, thread_);
        for (const statistics& least : empty.front().events) {
            overhead_.push_back({.value = least.minimum});
        }
        regions_ = detail::region_tree(size_);
    }

    // At the thread's exit. Returns whether its results are final.
    bool close()
    {
        set_.reset();
        const std::lock_guard lock(mutex_);
        spares_.clear();
        return open_.empty();
    }

    // Calls `visit` with its regions and its ID.
    void show(auto visit) const
    {
        const std::lock_guard lock(mutex_);
        visit(regions_, thread_);
    }

private:
    std::unique_ptr<pass> open_pass(std::string_view name)
    {
        const std::lock_guard lock(mutex_);
        if (spares_.empty()) {
            spares_.push_back(std::make_unique<pass>(
                pass{nullptr, detail::region_tree::root, std::vector<count>(size_), {}}));
        }
        std::unique_ptr<pass> next = std::move(spares_.back());
        spares_.pop_back();

        next->inner.assign(size_, 0);
        next->region =
            regions_.enter(open_.empty() ? detail::region_tree::root : open_.back()->region, name);
        open_.push_back(next.get());
        return next;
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

    const std::size_t size_;
    const pid_t thread_ = gettid();
    const std::uint64_t identity_ = detail::this_thread_identity();
    std::optional<event_set> set_;
    std::vector<count> overhead_;

    mutable std::mutex mutex_;
    detail::region_tree regions_;
    // The innermost is last.
    std::vector<pass*> open_;
    std::vector<std::unique_ptr<pass>> spares_;
};

class profile::state {
public:
    state(std::vector<event> events, const options& options)
        : events_(std::move(events)), subtracts_overhead_(options.subtract_overhead),
          plan_(plan_for_threads(events_, options)),
          threads_(std::make_shared<thread_list>(events_.size(), options.merge_finished_threads))
    {
    }

    // Null if this thread has none yet. A forked child does not take over its parent's.
    [[nodiscard]] std::shared_ptr<thread_state> find_this_thread() const
    {
        for (const use& each : this_thread_uses().entries) {
            std::shared_ptr<thread_state> thread =
                each.profile == number_ ? each.thread.lock() : nullptr;
            if (thread && thread->is_in_own_thread()) {
                return thread;
            }
        }
        return nullptr;
    }

    std::shared_ptr<thread_state> add_this_thread(profile& owner)
    {
        auto thread = std::make_shared<thread_state>(plan_);

        auto& entries = this_thread_uses().entries;
        std::erase_if(entries, [](const use& each) { return each.thread.expired(); });
        entries.push_back({number_, thread, {}, {}});

        if (subtracts_overhead_) {
            for (int round = 0; round < detail::overhead_rounds; ++round) {
                const region nothing = owner.enter("");
            }
            thread->adopt_overhead(events_);
        }

        const std::lock_guard lock(threads_->mutex);
        entries.back().place = threads_->unmerged.insert(threads_->unmerged.end(), thread);
        entries.back().list = threads_;
        return thread;
    }

    // Joins the reports that `view` gives of each thread.
    template <typename Report>
    [[nodiscard]] std::vector<Report>
    collect(std::vector<Report> (detail::region_tree::*view)(const std::vector<event>&, pid_t)
                const) const
    {
        std::vector<Report> all;
        const auto append = [&](const detail::region_tree& regions, pid_t thread) {
            const std::vector<Report> some = (regions.*view)(events_, thread);
            all.insert(all.end(), some.begin(), some.end());
        };

        const std::lock_guard lock(threads_->mutex);
        for (const std::shared_ptr<thread_state>& thread : threads_->unmerged) {
            thread->show(append);
        }
        append(threads_->merged, 0);
        return all;
    }

    template <typename Report>
    [[nodiscard]] std::vector<Report>
    add_up(std::vector<Report> (detail::region_tree::*view)(const std::vector<event>&, pid_t)
               const) const
    {
        detail::region_tree sum(events_.size());

        const std::lock_guard lock(threads_->mutex);
        for (const std::shared_ptr<thread_state>& thread : threads_->unmerged) {
            thread->show([&](const detail::region_tree& regions, pid_t) { sum.add(regions); });
        }
        sum.add(threads_->merged);
        return (sum.*view)(events_, all_threads);
    }

    // Set once the thread's list of profiles is gone, though other destructors may still run.
    static inline thread_local bool thread_is_exiting = false;

private:
    // Shared, since a thread may exit while the profile is being destroyed.
    struct thread_list {
        thread_list(std::size_t events, bool merges) : merges(merges), merged(events) {}

        const bool merges;
        std::mutex mutex;
        std::list<std::shared_ptr<thread_state>> unmerged;
        detail::region_tree merged;
    };

    // A thread's part in one profile.
    struct use {
        // Its counters close, and its results stay.
        void finish() const
        {
            const std::shared_ptr<thread_state> own = thread.lock();
            const std::shared_ptr<thread_list> all = list.lock();
            if (own && own->close() && all && all->merges) {
                const std::lock_guard lock(all->mutex);
                own->show(
                    [&](const detail::region_tree& regions, pid_t) { all->merged.add(regions); });
                all->unmerged.erase(place);
            }
        }

        std::uint64_t profile;
        std::weak_ptr<thread_state> thread;
        std::weak_ptr<thread_list> list;
        std::list<std::shared_ptr<thread_state>>::iterator place;
    };

    struct uses {
        ~uses()
        {
            thread_is_exiting = true;
            std::for_each(entries.begin(), entries.end(), std::mem_fn(&use::finish));
        }

        std::vector<use> entries;
    };

    // Looking names up is most of the cost of opening them, so it is done once for all threads.
    static detail::open_plan plan_for_threads(const std::vector<event>& events, options options)
    {
        if (options.target.what != target::kind::this_thread) {
            fail(EINVAL, "a profile counts the threads that enter its regions: leave "
                         "options.target alone, or use a chainpmu::event_set");
        }
        options.subtract_overhead = false;
        return detail::plan_for(events, options);
    }

    static uses& this_thread_uses()
    {
        thread_local uses mine;
        return mine;
    }

    static inline std::atomic<std::uint64_t> profiles;

    const std::uint64_t number_ = ++profiles;
    const std::vector<event> events_;
    const bool subtracts_overhead_;
    const detail::open_plan plan_;
    const std::shared_ptr<thread_list> threads_;
};

// Like enter(), not inlined: the regions that measure the overhead must cost what a program's do.
// NOLINTNEXTLINE(bugprone-exception-escape): only the first this_thread_identity() can throw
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
    return state_->collect(&detail::region_tree::by_name);
}

std::vector<path_report> profile::paths() const
{
    return state_->collect(&detail::region_tree::by_path);
}

std::vector<region_report> profile::totals() const
{
    return state_->add_up(&detail::region_tree::by_name);
}

std::vector<path_report> profile::path_totals() const
{
    return state_->add_up(&detail::region_tree::by_path);
}

} // namespace chainpmu
