// SPDX-License-Identifier: MIT
#include "reader.hpp"

#include "fields.hpp"
#include "frame/output.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

namespace chainpmu::cli::perf_data {
namespace {

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::uint64_t largest_section = 256 * mebibyte;
constexpr std::uint64_t most_events = 4096;
constexpr std::uint64_t most_ids = 1'000'000;

// perf empties one CPU's buffer after another's, so records wait here until they can be sorted.
class time_queue {
public:
    explicit time_queue(const reader::visitor& visit) : visit_(visit) {}

    // The copy is aligned, and stays valid until the next call.
    record copy(const perf_event_header& header, std::string_view body)
    {
        // A file without rounds must not fill the memory.
        if (words_.size() * sizeof(std::uint64_t) + entries_.size() * sizeof(entry) >
            48 * mebibyte) {
            sort();
            release(entries_.size() - entries_.size() / 2);
        }
        const std::size_t start = words_.size();
        words_.resize(start + (body.size() + 7) / 8);
        body.copy(reinterpret_cast<char*>(words_.data() + start), body.size());
        return {header, words(words_).subspan(start)};
    }

    // Of the latest copy.
    void enter(const record& copied, std::size_t event, std::uint64_t time)
    {
        entries_.push_back({time, copied.header,
                            static_cast<std::uint32_t>(words_.size() - copied.body.size()),
                            static_cast<std::uint32_t>(event)});
        newest_ = std::max(newest_, time);
    }

    void end_round()
    {
        // Sorting for each of many tiny rounds would take long if an odd time kept records waiting.
        if (entries_.size() >= 2 * kept_) {
            sort();
            const auto end =
                std::partition_point(entries_.begin(), entries_.end(),
                                     [&](const entry& each) { return each.time <= settled_; });
            release(static_cast<std::size_t>(end - entries_.begin()));
        }
        settled_ = newest_;
    }

    void end_file()
    {
        sort();
        release(entries_.size());
    }

    [[nodiscard]] std::uint64_t damaged() const { return damaged_; }

private:
    struct entry {
        std::uint64_t time;
        perf_event_header header;
        std::uint32_t start;
        std::uint32_t event;
    };

    [[nodiscard]] words body_of(const entry& each) const
    {
        return words(words_).subspan(each.start, (each.header.size - sizeof(each.header) + 7) / 8);
    }

    void sort()
    {
        const auto earlier = [](const entry& one, const entry& other) {
            return one.time < other.time;
        };
        if (!std::is_sorted(entries_.begin(), entries_.end(), earlier)) {
            std::stable_sort(entries_.begin(), entries_.end(), earlier);
        }
    }

    void release(std::size_t count)
    {
        for (const entry& each : std::span(entries_).first(count)) {
            try {
                visit_({each.header, body_of(each)}, each.event);
            } catch (const damage&) {
                ++damaged_;
            }
        }
        entries_.erase(entries_.begin(), entries_.begin() + static_cast<std::ptrdiff_t>(count));
        kept_ = entries_.size();

        spare_.clear();
        for (entry& each : entries_) {
            const words body = body_of(each);
            each.start = static_cast<std::uint32_t>(spare_.size());
            spare_.insert(spare_.end(), body.begin(), body.end());
        }
        words_.assign(spare_.begin(), spare_.end());
    }

    const reader::visitor& visit_;
    std::vector<entry> entries_;
    std::vector<std::uint64_t> words_;
    std::vector<std::uint64_t> spare_;
    std::size_t kept_ = 0;
    std::uint64_t newest_ = 0;
    std::uint64_t settled_ = 0;
    std::uint64_t damaged_ = 0;
};

bool has_feature(const file_header& header, feature which)
{
    const auto bit = static_cast<unsigned int>(which);
    return (header.features.at(bit / 64) >> bit % 64 & 1) != 0;
}

// The types have room to grow, but a number far past them is no type.
bool is_plausible(const perf_event_header& header)
{
    return header.size >= sizeof(header) && header.type != 0 && header.type < 256;
}

} // namespace

reader::reader(int file, std::string name) : file_(file), name_(std::move(name))
{
    struct ::stat facts{};
    if (fstat(file_, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        fail_in_file(EINVAL, name_,
                     S_ISDIR(facts.st_mode)
                         ? "it is a folder: name a recording in it"
                         : "it is a pipe or a device: save the recording in a file, and name that");
    }
    size_ = static_cast<std::uint64_t>(facts.st_size);
    modified_ = facts.st_mtime;

    try {
        read_header();
        read_events();
    } catch (const damage&) {
        fail_in_file(
            EINVAL, name_,
            "it is cut off or damaged before its first sample: copy it again, or record again");
    }
    read_features();
}

std::string reader::content_of(file_section section) const
{
    if (section.offset > size_ ||
        section.size > std::min(size_ - section.offset, largest_section)) {
        throw damage();
    }
    std::string content(section.size, '\0');
    const ssize_t size =
        pread(file_, content.data(), content.size(), static_cast<off_t>(section.offset));
    if (size < 0) {
        fail_in_call(errno, "cannot read " + in_quotes(name_));
    }
    content.resize(static_cast<std::size_t>(size));
    return content;
}

void reader::read_header()
{
    const std::string start = content_of({0, std::min<std::uint64_t>(size_, sizeof(header_))});
    const std::string convert = ": convert it with 'perf inject -i FILE -o NEW'";
    if (start.starts_with("2ELIFREP")) {
        fail_in_file(ENOTSUP, name_, "it was recorded on a big-endian machine: use 'perf report'");
    }
    if (!start.starts_with("PERFILE2")) {
        fail_in_file(EINVAL, name_,
                     std::string(start.empty() ? "it is empty" : "it is no recording") +
                         ": name a file from 'chainpmu record' or 'perf record'");
    }
    if (field_reader(start).next<file_section>().size == 2 * sizeof(std::uint64_t)) {
        fail_in_file(ENOTSUP, name_, "perf wrote it to a pipe" + convert);
    }
    header_ = field_reader(start).next<file_header>();
    if (has_feature(header_, feature::compression)) {
        fail_in_file(ENOTSUP, name_, "perf compressed it" + convert);
    }
    if (has_feature(header_, feature::several_files)) {
        fail_in_file(ENOTSUP, name_, "it is one of several files: record again without --threads");
    }
    if (header_.data.offset > size_) {
        throw damage();
    }
}

void reader::read_events()
{
    if (header_.attr_size < PERF_ATTR_SIZE_VER0 + sizeof(file_section)) {
        throw damage();
    }
    const std::uint64_t events = header_.attrs.size / header_.attr_size;
    if (events == 0 || events > most_events) {
        throw damage();
    }

    const std::string entries = content_of(header_.attrs);
    field_reader in(entries);
    std::uint64_t all_ids = 0;
    for (std::size_t index = 0; index < events; ++index) {
        perf_event_attr& attr = about_.events.emplace_back().attr;
        in.take(header_.attr_size - sizeof(file_section))
            .copy(reinterpret_cast<char*>(&attr), sizeof(attr));

        const auto section = in.next<file_section>();
        if (events == 1) {
            break;
        }
        if (all_ids += section.size / sizeof(std::uint64_t); all_ids > most_ids) {
            throw damage();
        }
        const std::string ids = content_of(section);
        for (field_reader list(ids); !list.rest().empty();) {
            event_by_id_[list.word()] = index;
        }
    }
}

void reader::read_features()
{
    // read() says that such a file is not whole.
    if (header_.data.size == 0 || header_.data.size > size_ - header_.data.offset) {
        return;
    }
    bool is_damaged = false;
    std::uint64_t entry = header_.data.offset + header_.data.size;
    for (unsigned int bit = 0; bit < 64 * header_.features.size(); ++bit) {
        // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange): perf has many more
        const auto which = static_cast<feature>(bit);
        if (!has_feature(header_, which)) {
            continue;
        }
        try {
            const auto section =
                field_reader(content_of({entry, sizeof(file_section)})).next<file_section>();
            is_damaged |= section.offset > size_ || section.size > size_ - section.offset;
            if (is_read(which)) {
                read_section(which, content_of(section), about_);
            }
        } catch (const damage&) {
            is_damaged = true;
        } catch (const error& newer) {
            faults_.push_back(in_quotes(name_) + ": " + message_of(newer));
        }
        entry += sizeof(file_section);
    }
    if (is_damaged) {
        faults_.push_back(in_quotes(name_) + " is cut off or damaged after its samples, so names "
                                             "and notes may be missing: copy it again");
    }
}

std::size_t reader::event_of(const record& next) const
{
    if (about_.events.size() == 1) {
        return 0;
    }
    // Records that perf makes up have the ID 0.
    const auto found = event_by_id_.find(next.event_id(about_.events.front().attr).value_or(0));
    return found != event_by_id_.end() ? found->second : 0;
}

void reader::read(const visitor& visit)
{
    const std::uint64_t there = size_ - header_.data.offset;
    const bool is_cut = header_.data.size == 0 || header_.data.size > there;
    const std::uint64_t end = header_.data.offset + (is_cut ? there : header_.data.size);

    time_queue queue(visit);
    std::uint64_t damaged = 0;
    std::uint64_t position = header_.data.offset;
    std::string chunk;
    std::string_view rest;
    while (position < end) {
        if (rest.size() < std::min<std::uint64_t>(end - position, UINT16_MAX)) {
            rest = chunk =
                content_of({position, std::min<std::uint64_t>(end - position, mebibyte)});
        }
        const auto header = rest.size() >= sizeof(perf_event_header)
                                ? field_reader(rest).next<perf_event_header>()
                                : perf_event_header{};
        if (!is_plausible(header) || header.size > rest.size()) {
            break;
        }

        const std::string_view body = rest.substr(sizeof(header), header.size - sizeof(header));
        std::uint64_t size = header.size;
        try {
            if (header.type < first_tool_record) {
                const record next = queue.copy(header, body);
                const std::size_t event = event_of(next);
                queue.enter(next, event, next.time(about_.events[event].attr));
            } else if (header.type == finished_round) {
                queue.end_round();
            } else if (header.type == hardware_trace) {
                size += std::min(field_reader(body).word(), end - position);
            }
        } catch (const damage&) {
            ++damaged;
        }
        position += size;
        rest.remove_prefix(std::min<std::uint64_t>(size, rest.size()));
    }
    queue.end_file();

    if (is_cut || position != end) {
        faults_.push_back(in_quotes(name_) + (is_cut ? " is cut off" : " is damaged") +
                          " at byte " + with_commas(std::min(position, end)) +
                          ", and only what comes before is shown: copy it again, or record again");
    }
    if (damaged += queue.damaged(); damaged > 0) {
        faults_.push_back(in_quotes(name_) + " has damaged records, which are left out (" +
                          with_commas(damaged) + "): copy it again, or record again");
    }
}

} // namespace chainpmu::cli::perf_data
