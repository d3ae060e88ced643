// SPDX-License-Identifier: MIT
#pragma once

#include <chainpmu/count.hpp>
#include <chainpmu/event.hpp>
#include <chainpmu/options.hpp>

#include <initializer_list>
#include <iosfwd>
#include <memory>
#include <string_view>
#include <vector>

namespace chainpmu {

// One event over the passes through a region in which it was counted all the time.
struct statistics {
    std::string event;
    std::uint64_t passes = 0;
    // Empty if there was no such pass. The median is the lower one, and a value that occurred; it
    // is exact below 4096, and otherwise less than 0.05% too low.
    std::optional<std::uint64_t> minimum;
    std::optional<std::uint64_t> median;
    std::optional<std::uint64_t> maximum;
    std::uint64_t total = 0;
};

// In a report, the thread of a total over all of them. 0 stands for those that have finished.
inline constexpr pid_t all_threads = -1;

// One region in one thread, with statistics for each event in order.
struct region_report {
    std::string name;
    pid_t thread = 0;
    std::uint64_t passes = 0;
    std::vector<statistics> events;
};

// Prints a table with a row for each region, thread and event.
CHAINPMU_EXPORT std::ostream& operator<<(std::ostream& out,
                                         const std::vector<region_report>& regions);

// One region in one thread, apart from the same name inside other regions.
struct path_report {
    // From the outermost region to this one. A thread keeps 4,096 paths of up to 64 regions apart,
    // and beyond that a path is "..." and the name.
    std::vector<std::string> path;
    pid_t thread = 0;
    std::uint64_t passes = 0;
    std::vector<statistics> events;
    // For each event, the part of its total that was not inside another region.
    std::vector<std::uint64_t> self;

    // Room for later members.
    std::array<std::uint64_t, 4> reserved{};
};

// The man page chainpmu(3) has the columns and the keys.
enum class report_format { text, json, csv };

// Prints a row or an object for each path, thread and event.
CHAINPMU_EXPORT void write_report(std::ostream& out, const std::vector<path_report>& paths,
                                  report_format format = report_format::text);

// Named regions of code, counted per thread. Any thread may use it: each gets counters of its own
// on its first region, and gives them back when it exits.
class CHAINPMU_EXPORT profile {
    class CHAINPMU_HIDDEN thread_state;
    struct CHAINPMU_HIDDEN pass;

public:
    // One pass, from enter() until it is destroyed. Passes may nest.
    class [[nodiscard]] region {
    public:
        region(const region&) = delete;
        region& operator=(const region&) = delete;
        // Ends the pass. One that ends in another thread is tallied, but has no counts.
        ~region();

    private:
        friend class profile;
        explicit region(pass* begun) noexcept : pass_(begun) {}

        pass* pass_;
    };

    // Opens and starts the calling thread's counters, and throws as event_set's constructor does.
    // Throws EINVAL unless options.target is this_thread.
    explicit profile(std::vector<event> events, const options& options = {});

    // The same, with the default options.
    explicit profile(std::initializer_list<event> events) : profile(std::vector<event>(events)) {}
    // Each takes over the regions of `other`, which may then only be assigned to or destroyed.
    profile(profile&& other) noexcept;
    profile& operator=(profile&& other) noexcept;
    // Closes the counters of every thread; one that is inside a region closes its own on leaving.
    ~profile();

    // Begins a pass through the region `name`, which lasts until the result is destroyed.
    // A thread's first call opens its counters, and throws as the constructor does. A region that
    // is entered after its thread has begun to exit is not recorded.
    region enter(std::string_view name);

    // Returns the statistics of the passes that have ended, by thread and then region, each in
    // order of first use. It includes threads that have exited.
    [[nodiscard]] std::vector<region_report> report() const;
    // The same by path, with each region followed by those inside it.
    [[nodiscard]] std::vector<path_report> paths() const;

    // The same two, with the passes of all threads together.
    [[nodiscard]] std::vector<region_report> totals() const;
    [[nodiscard]] std::vector<path_report> path_totals() const;

private:
    class CHAINPMU_HIDDEN state;
    std::unique_ptr<state> state_;
};

} // namespace chainpmu
