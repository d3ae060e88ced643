// SPDX-License-Identifier: MIT
#include "machine.hpp"

#include "catalogue/lookup.hpp"
#include "catalogue/spelling.hpp"
#include "errors.hpp"
#include "text.hpp"

#include <linux/chainpmu.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <map>

namespace chainpmu::detail {
namespace fs = std::filesystem;
namespace {

std::optional<int> read_number(const fs::path& path)
{
    int number = 0;
    return std::ifstream(path) >> number ? std::optional(number) : std::nullopt;
}

// Sorted, and empty if there is no such directory.
std::vector<std::string> list_directory(const fs::path& path)
{
    std::error_code missing;
    std::vector<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(path, missing)) {
        names.push_back(entry.path().filename());
    }
    std::sort(names.begin(), names.end());
    return names;
}

fs::path devices_under(const fs::path& root)
{
    return root / fs::path(CHAINPMU_SYSFS_DIR).parent_path().relative_path();
}

// A field's word and its bits. Empty if there is no such field, or it is in a later word.
std::vector<std::string> layout_of(const fs::path& pmu, const std::string& field)
{
    const auto is_word = [](const std::string& name) {
        return name == "config" || name == "config1" || name == "config2";
    };
    const std::vector<std::string> layout =
        split(is_word(field) ? field + ":0-63" : first_line(pmu / "format" / field), ':');
    return layout.size() == 2 && is_word(layout[0]) ? layout : std::vector<std::string>{};
}

} // namespace

std::string first_line(const fs::path& path)
{
    std::string line;
    std::getline(std::ifstream(path), line);
    return line;
}

std::vector<int> expand_ranges(const std::string& ranges)
{
    std::vector<int> numbers;
    for (const std::string& range : split(ranges, ',')) {
        const std::vector<std::string> ends = split(range, '-');
        for (int number = std::stoi(ends.at(0)); number <= std::stoi(ends.back()); ++number) {
            numbers.push_back(number);
        }
    }
    return numbers;
}

std::optional<pmu> pmu::named(const std::string& name, const fs::path& root)
{
    const fs::path directory = devices_under(root) / name;
    const std::optional<int> type = read_number(directory / "type");
    if (!type) {
        return std::nullopt;
    }
    return pmu{name, directory, static_cast<std::uint32_t>(*type),
               expand_ranges(first_line(directory / "cpus")), root};
}

bool pmu::is_module() const
{
    return name == CHAINPMU_NAME;
}

std::string pmu::label() const
{
    return only_model.empty() ? name : name + " on " + only_model;
}

bool pmu::covers_any(const std::vector<int>& some_cpus) const
{
    return cpus.empty() || std::find_first_of(cpus.begin(), cpus.end(), some_cpus.begin(),
                                              some_cpus.end()) != cpus.end();
}

std::optional<int> pmu::capability(const std::string& file) const
{
    return read_number(directory / "caps" / file);
}

std::vector<std::string> pmu::event_files() const
{
    std::vector<std::string> files = list_directory(directory / "events");
    // "NAME.unit" and the like describe an event, and are none.
    std::erase_if(files,
                  [](const std::string& file) { return file.find('.') != std::string::npos; });
    return files;
}

void pmu::encode(const std::string& event_file, perf_event_attr& attr) const
{
    attr.type = type;
    for (const std::string& term : split(first_line(directory / "events" / event_file), ',')) {
        if (term.ends_with('?') || !has_field(term.substr(0, term.find('=')))) {
            fail(ENOTSUP, "event " + in_quotes(event_file) + " of " + name + " needs the term " +
                              in_quotes(term) + ": give the event's number instead");
        }
        encode_term(term, event_file, attr);
    }
}

bool pmu::has_field(const std::string& field) const
{
    return !layout_of(directory, field).empty();
}

void pmu::encode_term(const std::string& term, const std::string& event,
                      perf_event_attr& attr) const
{
    const std::map<std::string, __u64*> words{
        {"config", &attr.config}, {"config1", &attr.config1}, {"config2", &attr.config2}};
    const std::string bad = "in " + in_quotes(event) + ", the term " + in_quotes(term);

    const std::size_t equals = term.find('=');
    const std::vector<std::string> layout = layout_of(directory, term.substr(0, equals));
    if (layout.empty()) {
        fail(EINVAL, bad + " is none of " + join(list_directory(directory / "format"), ", "));
    }
    std::optional<std::uint64_t> value =
        equals == std::string::npos ? 1 : parse_integer(term.substr(equals + 1));
    if (!value) {
        fail(EINVAL, bad + " needs a number, such as 0x1b or 27");
    }

    const std::vector<int> bits = expand_ranges(layout[1]);
    for (const int bit : bits) {
        __u64& word = *words.at(layout[0]);
        word = (word & ~(__u64{1} << bit)) | (*value & 1) << bit;
        *value >>= 1;
    }
    if (*value != 0) {
        fail(EINVAL, bad + " does not fit in " + std::to_string(bits.size()) + " bits");
    }
}

const std::vector<catalogue>& pmu::catalogues() const
{
    if (!loaded_catalogues) {
        loaded_catalogues =
            std::make_shared<const std::vector<catalogue>>(online_catalogues(root, event_tables()));
    }
    return *loaded_catalogues;
}

void encode_nothing(perf_event_attr& attr)
{
    attr.type = PERF_TYPE_SOFTWARE;
    attr.config = PERF_COUNT_SW_DUMMY;
}

machine machine::discover(const fs::path& root)
{
    machine found{.pmus = {},
                  .paranoid = read_number(root / "proc/sys/kernel/perf_event_paranoid"),
                  .user_access = read_number(root / "proc/sys/kernel/perf_user_access") == 1};

    for (const std::string& name : list_directory(devices_under(root))) {
        std::optional<pmu> next = pmu::named(name, root);
        // A core PMU has the type of raw events, or says which CPUs are its own.
        if (next && (next->type == PERF_TYPE_RAW || next->is_module() ||
                     exists(next->directory / "cpus"))) {
            found.pmus.push_back(*std::move(next));
        }
    }
    return found;
}

std::vector<pmu> machine::best_pmus() const
{
    const auto module = std::find_if(pmus.begin(), pmus.end(), std::mem_fn(&pmu::is_module));
    return module == pmus.end() ? pmus : std::vector{*module};
}

std::vector<pid_t> threads_of(pid_t process)
{
    std::vector<pid_t> threads;
    for (const std::string& name : list_directory("/proc/" + std::to_string(process) + "/task")) {
        threads.push_back(std::stoi(name));
    }
    std::sort(threads.begin(), threads.end());
    return threads;
}

std::size_t page_size() noexcept
{
    return static_cast<std::size_t>(getpagesize());
}

} // namespace chainpmu::detail
