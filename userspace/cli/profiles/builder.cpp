// SPDX-License-Identifier: MIT
#include "builder.hpp"

#include "event_choice.hpp"
#include "frame/output.hpp"
#include "labeller.hpp"
#include "perf_data/fields.hpp"
#include "stacks/unwinder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

namespace chainpmu::cli::profiles {
namespace {

using perf_data::sample_record;

class profile_builder {
public:
    profile_builder(perf_data::reader& recording, const request& wanted, const held_files* held)
        : recording_(recording), about_(recording.about()), wanted_(wanted),
          event_(choose_event(about_, wanted.event)), finder_(recording, held, wanted.symbols),
          names_(about_, finder_, wanted.by == grouping::line, held != nullptr),
          labels_(names_, wanted.by == grouping::line, built_.labels),
          registers_(stacks::register_numbers::of(about_.architecture))
    {
        built_.event = event_.name;
        built_.has_kernel = event_.has_kernel;
        built_.by = wanted.by;
        if (about_.ours) {
            built_.subject = about_.ours->subject;
            built_.is_of_cpus = about_.ours->is_of_cpus;
            built_.notes = about_.ours->notes;
        }
    }

    profile run()
    {
        recording_.read(
            [this](const perf_data::record& next, std::size_t event) { add(next, event); });
        for (std::size_t index = 0; index < totals_.size(); ++index) {
            built_.labels[index].total = totals_[index].weight;
        }
        if (wanted_.folded) {
            write_folded(unwritten_, built_.labels, wanted_.folded);
        }
        add_notes();
        return std::move(built_);
    }

    namer& names() { return names_; }

private:
    void add(const perf_data::record& next, std::size_t event)
    {
        switch (next.header.type) {
        case PERF_RECORD_SAMPLE:
            if (event_.is_chosen[event]) {
                add_sample(next.as_sample(about_.events[event].attr), event);
            }
            break;
        case PERF_RECORD_MMAP:
        case PERF_RECORD_MMAP2:
            add_mapping(next.as_mapping());
            break;
        case PERF_RECORD_COMM:
            tasks_.add(next.as_name());
            programs_.clear();
            break;
        case PERF_RECORD_FORK:
        case PERF_RECORD_EXIT:
            tasks_.add(next.as_task());
            programs_.clear();
            break;
        case PERF_RECORD_LOST:
            built_.lost += next.as_loss();
            break;
        case PERF_RECORD_THROTTLE:
            was_throttled_ = true;
            break;
        default:
            break;
        }
    }

    void add_mapping(const perf_data::mapping_record& mapped)
    {
        if (mapped.is_kernel) {
            names_.add_kernel_mapping(mapped);
            return;
        }
        const perf_data::file_id id =
            mapped.file.is_anonymous() ? perf_data::file_id{} : finder_.with_build_id(mapped.file);
        std::shared_ptr<stacks::code_file>& file = files_[id];
        if (!file) {
            file = std::make_shared<stacks::code_file>(
                id, [this, id] { return finder_.find(id).binary; },
                id.path.empty() ? generated : names_.number_of(id));
        }
        tasks_.add(mapped, file);
    }

    void add_sample(const sample_record& taken, std::size_t event)
    {
        if (built_.weight + taken.period < built_.weight) {
            throw perf_data::damage();
        }
        const stacks::process& process = tasks_.process_of(taken.task.process);
        const std::uint16_t deepest = about_.events[event].attr.sample_max_stack;
        const stacks::ending end =
            stacks::unwinder(registers_, deepest != 0 ? deepest : PERF_MAX_STACK_DEPTH)
                .unwind(taken, process.code, chain_)
                .end;
        locate_frames(taken, process);

        ++built_.samples;
        built_.weight += taken.period;
        endings_.add(end, taken.period);
        if (!frames_.front()->is_named) {
            names_.add_unnamed(frames_.front()->file_number, taken.period);
        }

        stack_.clear();
        add_groups(taken, process, event);
        if (end != stacks::ending::whole) {
            built_.cut_weight += taken.period;
            stack_.push_back(labels_.group(grouping::cut, "[cut short]"));
        }
        add_frames(taken.period);
        add_stack(taken.period);
    }

    const labeller::location& locate(std::uint64_t context, std::uint64_t address, pid_t id,
                                     const stacks::process& process)
    {
        if (context == PERF_CONTEXT_KERNEL) {
            return labels_.at(namer::kernel, address);
        }
        const stacks::mapping* in =
            context == PERF_CONTEXT_USER ? process.code.at(address) : nullptr;
        if (in == nullptr) {
            return labels_.at(namer::nowhere, 0);
        }
        const std::size_t file = in->file->number();
        return labels_.at(file == generated ? names_.number_of_generated(id) : file,
                          in->offset_of(address));
    }

    void locate_frames(const sample_record& taken, const stacks::process& process)
    {
        std::uint64_t context = taken.mode == PERF_RECORD_MISC_KERNEL ? PERF_CONTEXT_KERNEL
                                : taken.mode == PERF_RECORD_MISC_USER ? PERF_CONTEXT_USER
                                                                      : PERF_CONTEXT_GUEST;
        frames_.clear();
        // The chain may leave out the mode that the sample is in.
        if (chain_.size() < 2 || chain_[0] != context || chain_[1] == stacks::cut_mark ||
            chain_[1] >= PERF_CONTEXT_MAX) {
            frames_.push_back(&locate(context, taken.ip, taken.task.process, process));
        }
        // A context's first address is exact. A return address may lie past its function's end.
        std::uint64_t back = 0;
        for (const std::uint64_t address : chain_) {
            if (address >= PERF_CONTEXT_MAX) {
                context = address;
                back = 0;
            } else if (address != stacks::cut_mark) {
                frames_.push_back(&locate(context, address - back, taken.task.process, process));
                back = 1;
            }
        }
    }

    std::string core_type_of(const sample_record& taken, std::size_t event)
    {
        if (about_.ours && about_.ours->core_types.contains(taken.cpu)) {
            return about_.ours->core_types.at(taken.cpu);
        }
        lacks_core_types_ |= event_.clusters[event].empty();
        return event_.clusters[event].empty() ? std::string(unknown_file) : event_.clusters[event];
    }

    void add_groups(const sample_record& taken, const stacks::process& process, std::size_t event)
    {
        const auto [known, is_new] =
            programs_.try_emplace(static_cast<std::uint32_t>(taken.task.process));
        if (is_new) {
            known.value() = labels_.group(grouping::program, process.name);
        }
        label_id root = known->second;
        idle_weight_ += taken.task.process == 0 ? taken.period : 0;
        add_self(root, taken.period);

        if (wanted_.by == grouping::process) {
            root = labels_.group(grouping::process, process.name, taken.task.process);
        } else if (wanted_.by == grouping::thread) {
            const auto thread = process.threads.find(taken.task.thread);
            root = labels_.group(grouping::thread,
                                 thread != process.threads.end() ? thread->second : process.name,
                                 taken.task.thread);
        } else if (wanted_.by == grouping::core_type) {
            root = labels_.group(grouping::core_type, core_type_of(taken, event));
        }
        if (root != known->second) {
            add_self(root, taken.period);
        }
        add_total(root, taken.period);
        stack_.push_back(root);
    }

    void add_frames(std::uint64_t weight)
    {
        const bool is_by_file = wanted_.by == grouping::file;
        for (const labeller::location* frame : std::views::reverse(frames_)) {
            const labeller::location& at = *frame;
            for (const label_id function : std::views::reverse(at.functions)) {
                add_total(function, weight);
                if (!is_by_file) {
                    stack_.push_back(function);
                }
            }
            if (is_by_file && stack_.back() != at.file) {
                add_total(at.file, weight);
                stack_.push_back(at.file);
            } else if (wanted_.by == grouping::line) {
                add_total(at.line, weight);
            }
        }

        const labeller::location& innermost = *frames_.front();
        add_self(innermost.functions.front(), weight);
        add_self(innermost.file, weight);
        if (wanted_.by == grouping::line) {
            add_self(innermost.line, weight);
            stack_.push_back(innermost.line);
            lineless_weight_ += built_.labels[innermost.line].line == 0 ? weight : 0;
        }
    }

    void add_self(label_id to, std::uint64_t weight)
    {
        built_.labels[to].self += weight;
        built_.labels[to].variance += static_cast<double>(weight) * static_cast<double>(weight);
    }

    void add_total(label_id to, std::uint64_t weight)
    {
        if (to >= totals_.size()) {
            totals_.resize(built_.labels.size());
        }
        if (std::exchange(totals_[to].last_sample, built_.samples) != built_.samples) {
            totals_[to].weight += weight;
        }
    }

    void add_stack(std::uint64_t weight)
    {
        built_.tree.add(stack_, weight);
        if (built_.tree.is_full()) {
            built_.tree.prune();
        }
        // The picture can do without its thinnest boxes, but these must be whole. Their readers add
        // up a stack that comes twice.
        if (wanted_.folded) {
            unwritten_.add(stack_, weight);
            if (unwritten_.is_full()) {
                write_folded(std::exchange(unwritten_, {}), built_.labels, wanted_.folded);
            }
        }
    }

    void add_notes()
    {
        std::vector<std::string>& notes = built_.notes;
        const auto add_if = [&](bool applies, const std::string& note) {
            if (applies && !note.empty()) {
                notes.push_back(note);
            }
        };
        const auto share = [&](std::uint64_t weight) {
            return share_text(weight, built_.weight, 0);
        };
        const bool has_chains =
            std::any_of(about_.events.begin(), about_.events.end(), [](const auto& each) {
                return (each.attr.sample_type & PERF_SAMPLE_CALLCHAIN) != 0;
            });

        notes.insert(notes.begin(), recording_.faults().begin(), recording_.faults().end());
        add_if(true, event_.note);
        add_if(built_.lost > 0, with_commas(built_.lost) +
                                    " records were lost, since they came faster than they "
                                    "could be read: record with a lower -F, or a higher -c");
        add_if(was_throttled_, "the kernel paused sampling, which was too fast: record with a "
                               "lower -F, or a higher -c");
        if (built_.weight == 0) {
            return;
        }
        add_if(built_.samples < 100,
               "with so few samples the shares are rough: record for longer, or with a higher -F");
        add_if(!has_chains, "the recording has no callers: give 'perf record' -g");
        // The recorder has said more exactly why, and a file that is cut off cannot tell.
        add_if(!about_.ours && !about_.architecture.empty(), endings_.note());
        for (const std::string& each : names_.notes(built_.weight)) {
            notes.push_back(each);
        }
        add_if(lineless_weight_ > built_.weight / 100,
               share(lineless_weight_) + " has no line numbers: build with -g, or install debug "
                                         "symbols; the kernel never has any");
        add_if(lacks_core_types_, "the recording does not say which type of core each sample is "
                                  "from: that takes 'chainpmu record', on arm64");
        add_if(idle_weight_ > built_.weight / 100,
               share(idle_weight_) + " is in 'swapper', which is a CPU with nothing to run, and "
                                     "the interrupts that it takes");
    }

    // The number of all anonymous memory, whose names are each process's own.
    static constexpr std::size_t generated = SIZE_MAX;

    // Apart from the labels, which are large, since every frame of every sample comes here.
    struct running_total {
        std::uint64_t weight = 0;
        std::uint64_t last_sample = 0;
    };

    perf_data::reader& recording_;
    const perf_data::description& about_;
    const request& wanted_;
    event_choice event_;
    profile built_;
    file_finder finder_;
    namer names_;
    labeller labels_;
    stacks::register_numbers registers_;

    stacks::tasks tasks_;
    std::map<perf_data::file_id, std::shared_ptr<stacks::code_file>> files_;
    // By process, until any changes its name.
    symbols::number_map<label_id> programs_;
    std::vector<running_total> totals_;
    call_tree unwritten_;

    stacks::ending_tally endings_;
    std::uint64_t idle_weight_ = 0;
    std::uint64_t lineless_weight_ = 0;
    bool was_throttled_ = false;
    bool lacks_core_types_ = false;

    // Of the present sample. The first two are innermost first, and the last outermost first.
    std::vector<std::uint64_t> chain_;
    std::vector<const labeller::location*> frames_;
    std::vector<label_id> stack_;
};

} // namespace

profile build_profile(perf_data::reader& recording, const request& wanted)
{
    return profile_builder(recording, wanted, nullptr).run();
}

profile build_profile(perf_data::reader& recording, const request& wanted, const held_files& held,
                      perf_data::supplement& names)
{
    profile_builder builder(recording, wanted, &held);
    profile built = builder.run();
    builder.names().save(names);
    return built;
}

} // namespace chainpmu::cli::profiles
