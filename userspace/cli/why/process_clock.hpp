// SPDX-License-Identifier: MIT
// Where the time of some processes goes, with that of the children that they start meanwhile.
#pragma once

#include "run_clock.hpp"

namespace chainpmu::cli::why {

// The kernel forgets how long a thread waited for a CPU when the thread exits. So this looks at
// /proc all through the run, and takes what it missed to have waited in the same proportion.
class process_clock : public run_clock {
public:
    // With no `processes` it follows each run's program.
    process_clock(std::vector<pid_t> processes, bool names_sleeps)
        : processes_(std::move(processes)), names_sleeps_(names_sleeps)
    {
    }

    void begin(pid_t child) override;
    [[nodiscard]] clock::time_point next_look() const override { return next_look_; }
    void look() override;
    void end(double elapsed_seconds, const std::optional<rusage>& usage) override;

private:
    // Of a process and all its descendants, living or waited for.
    struct tree_usage {
        void add(const tree_usage& other, double sign);

        double user = 0;
        double kernel = 0;
        double minor_faults = 0;
        double major_faults = 0;
    };

    struct thread_usage {
        double running = 0;
        double waiting = 0;
        double switches = 0;
        double forced_switches = 0;
        bool is_runnable = false;
    };

    template <typename Usage>
    struct change {
        // Zero for what began during the run.
        Usage first{};
        Usage last{};
    };

    // What one look finds.
    struct glance {
        bool has_runnable = false;
        bool is_blocked = false;
        // Since the look before: some thread has run, and some thread has never slept.
        bool has_stirred = false;
        bool has_stayed_awake = false;
        // Their folders in /proc.
        std::vector<std::string> sleepers{};
    };

    struct run_state {
        std::map<pid_t, change<tree_usage>> roots{};
        // The children that were there before. The counters leave them out, and so does this.
        std::map<pid_t, change<tree_usage>> older_children{};
        std::map<pid_t, change<thread_usage>> threads{};
        bool has_begun = false;
        // A kernel can be built without the lists of children.
        bool sees_children = false;
        // Seconds between looks in which no thread woke, and in which one never slept.
        double all_asleep = 0;
        double awake = 0;
        double blocked = 0;
    };

    // Empty if the process is gone. Without `now`, its threads are left out.
    std::optional<tree_usage> visit(pid_t process, glance* now);
    void visit_thread(pid_t thread, const std::string& folder, glance& now);
    [[nodiscard]] std::optional<double> waiting_in(const time_spent& time,
                                                   const thread_usage& seen) const;
    void name_sleeps(const glance& now, double seconds);

    std::vector<pid_t> processes_;
    bool names_sleeps_;
    run_state run_;
    clock::time_point last_look_;
    clock::time_point next_look_;
};

} // namespace chainpmu::cli::why
