// SPDX-License-Identifier: MIT
// Names the addresses of a recording: by what it has saved, or by the files if they know more.
#pragma once

#include "file_finder.hpp"
#include "profile.hpp"
#include "symbols/generated_code.hpp"
#include "symbols/kernel_symbols.hpp"
#include "symbols/symbol_table.hpp"

#include <deque>

namespace chainpmu::cli::profiles {

// Files are known by numbers, which count up from 0.
class namer {
public:
    // The numbers of the kernel, and of addresses that are in no mapping.
    static constexpr std::size_t kernel = 0;
    static constexpr std::size_t nowhere = 1;

    // With `saves`, all that is looked up is kept for save().
    namer(const perf_data::description& about, file_finder& finder, bool wants_lines, bool saves);

    std::size_t number_of(const perf_data::file_id& id);
    std::size_t number_of_generated(pid_t process);
    void add_kernel_mapping(const perf_data::mapping_record& mapped);

    // A path, or "[kernel]" or the like.
    [[nodiscard]] const std::string& path_of(std::size_t file) const
    {
        return files_[file].id.path;
    }
    symbols::code_place place_at(std::size_t file, std::uint64_t offset);

    // For the notes: events in code that has no name.
    void add_unnamed(std::size_t file, std::uint64_t weight) { files_[file].unnamed += weight; }
    [[nodiscard]] std::vector<std::string> notes(std::uint64_t all_events) const;

    // Fills in the texts and the files.
    void save(perf_data::supplement& into);

private:
    struct file_names {
        perf_data::file_id id;
        bool is_loaded = false;
        const perf_data::saved_file* saved = nullptr;
        // What this machine has. At most one of the two is there.
        std::unique_ptr<symbols::symbol_table> table{};
        std::optional<symbols::generated_code> generated{};
        std::vector<symbols::segment> segments{};
        symbols::detail_level detail = symbols::detail_level::nothing;
        std::uint64_t unnamed = 0;
    };

    void load(file_names& file);
    void load_kernel(file_names& file);
    void load_binary(file_names& file);
    symbols::code_place look_up(file_names& file, std::uint64_t offset);
    [[nodiscard]] std::string kernel_name_at(std::uint64_t address) const;
    [[nodiscard]] std::optional<symbols::code_place> saved_place(const file_names& file,
                                                                 std::uint64_t offset) const;
    void keep(const file_names& file, std::uint64_t offset, const symbols::code_place& place);
    std::uint32_t text_number(const std::string& text);

    const perf_data::description& about_;
    file_finder& finder_;
    bool wants_lines_;
    bool saves_;
    std::deque<file_names> files_;
    std::map<perf_data::file_id, std::size_t> numbers_;

    perf_data::mapping_record kernel_mapping_;
    std::optional<symbols::kernel_symbols> kernel_symbols_;
    // How much higher the kernel lies now than when it was recorded.
    std::uint64_t kernel_shift_ = 0;

    std::map<std::string, std::uint32_t> text_numbers_;
    std::map<perf_data::file_id, perf_data::saved_file> kept_;
};

} // namespace chainpmu::cli::profiles
