// SPDX-License-Identifier: MIT
#include "description.hpp"

#include "fields.hpp"
#include "support/error.hpp"

#include <algorithm>

namespace chainpmu::cli::perf_data {
namespace {

constexpr std::string_view supplement_format = "chainpmu-recording";
constexpr std::uint32_t supplement_version = 1;

void put_texts(field_writer& out, const std::vector<std::string>& texts)
{
    out.half(texts.size());
    for (const std::string& each : texts) {
        out.text(each);
    }
}

std::vector<std::string> next_texts(field_reader& in)
{
    std::vector<std::string> texts;
    for (std::uint32_t left = in.half(); left > 0; --left) {
        texts.push_back(in.text());
    }
    return texts;
}

void put_file(field_writer& out, const file_id& id, const saved_file& file)
{
    out.text(id.path).bytes(id.build_id).word(id.device).word(id.inode).word(id.generation);
    out.half(file.detail).half(file.segments.size());
    for (const auto& segment : file.segments) {
        out.put(segment);
    }
    out.half(file.places.size());
    for (const auto& [offset, place] : file.places) {
        out.word(offset).half(place.is_named ? 1 : 0).half(place.source).half(place.line);
        out.half(place.functions.size());
        for (const saved_place::function& each : place.functions) {
            out.put(each);
        }
    }
}

saved_place next_place(field_reader& in, std::size_t texts)
{
    saved_place place{in.half() != 0, in.half(), in.half()};
    std::uint32_t highest = place.source;
    for (std::uint32_t left = in.half(); left > 0; --left) {
        const auto& added = place.functions.emplace_back(in.next<saved_place::function>());
        highest = std::max({highest, added.name, added.full_name});
    }
    if (place.functions.empty() || highest >= texts) {
        throw damage();
    }
    return place;
}

void read_file(field_reader& in, supplement& into)
{
    const file_id id{in.text(), std::string(in.bytes()), in.word(), in.word(), in.word()};
    saved_file& file = into.files[id];
    file.detail = in.half();
    for (std::uint32_t left = in.half(); left > 0; --left) {
        file.segments.push_back(in.next<std::array<std::uint64_t, 3>>());
    }
    for (std::uint32_t left = in.half(); left > 0; --left) {
        const std::uint64_t offset = in.word();
        file.places.emplace_hint(file.places.end(), offset, next_place(in, into.texts.size()));
    }
}

// FNV-1a. A damaged byte among the names would otherwise make a wrong one.
std::uint64_t checksum_of(std::string_view bytes)
{
    std::uint64_t sum = 0xcbf29ce484222325;
    for (const char each : bytes) {
        sum = (sum ^ static_cast<unsigned char>(each)) * 0x100000001b3;
    }
    return sum;
}

std::string supplement_section(const supplement& ours)
{
    field_writer out;
    out.text(ours.subject).half(ours.is_of_cpus ? 1 : 0);
    put_texts(out, ours.notes);
    out.half(ours.core_types.size());
    for (const auto& [cpu, type] : ours.core_types) {
        out.put(cpu).text(type);
    }
    put_texts(out, ours.texts);
    out.half(ours.files.size());
    for (const auto& [id, file] : ours.files) {
        put_file(out, id, file);
    }
    return field_writer()
        .text(supplement_format)
        .half(supplement_version)
        .word(checksum_of(out.content()))
        .raw(out.content())
        .content();
}

std::optional<supplement> read_supplement(field_reader in)
{
    // Another tool may have chosen the same bit.
    if (!in.rest().starts_with(field_writer().text(supplement_format).content())) {
        return std::nullopt;
    }
    in.text();
    if (in.half() > supplement_version) {
        fail(ENOTSUP,
             "a newer chainpmu saved its names and notes, which are left out: upgrade this one");
    }
    if (const std::uint64_t sum = in.word(); sum != checksum_of(in.rest())) {
        throw damage();
    }

    supplement ours{in.text(), in.half() != 0, next_texts(in)};
    for (std::uint32_t left = in.half(); left > 0; --left) {
        const int cpu = in.next<int>();
        ours.core_types[cpu] = in.text();
    }
    ours.texts = next_texts(in);
    for (std::uint32_t left = in.half(); left > 0; --left) {
        read_file(in, ours);
    }
    return ours;
}

std::string build_id_section(const description& about)
{
    field_writer out;
    for (const auto& [path, build_id] : about.build_ids) {
        std::string padded = build_id;
        padded.resize(longest_build_id);
        field_writer entry;
        entry.put(pid_t{-1}).raw(padded).half(build_id.size()).last_text(path);

        const int mode = path == kernel_path ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER;
        out.put(perf_event_header{
            0, static_cast<std::uint16_t>(mode | misc_build_id_size),
            static_cast<std::uint16_t>(sizeof(perf_event_header) + entry.content().size())});
        out.raw(entry.content());
    }
    return out.content();
}

void read_build_ids(field_reader in, description& about)
{
    while (!in.rest().empty()) {
        const auto header = in.next<perf_event_header>();
        field_reader entry(in.take(header.size - sizeof(header)));
        entry.next<pid_t>();
        const std::string_view build_id = entry.take(longest_build_id);
        const auto size = static_cast<unsigned char>(entry.take(4)[0]);
        about.build_ids.emplace(entry.last_text(), (header.misc & misc_build_id_size) != 0
                                                       ? build_id.substr(0, size)
                                                       : build_id);
    }
}

std::string event_name_section(const description& about)
{
    field_writer out;
    out.half(about.events.size()).half(written_attr_size);
    for (const recorded_event& each : about.events) {
        out.raw(written_part(each.attr)).half(0).text(each.name);
    }
    return out.content();
}

void read_event_names(field_reader in, description& about)
{
    const std::size_t events = std::min<std::size_t>(in.half(), about.events.size());
    const std::uint32_t attr_size = in.half();
    for (std::size_t index = 0; index < events; ++index) {
        in.take(attr_size);
        const std::uint32_t ids = in.half();
        about.events[index].name = in.text();
        in.take(ids, sizeof(std::uint64_t));
    }
}

} // namespace

std::string_view written_part(const perf_event_attr& attr)
{
    return {reinterpret_cast<const char*>(&attr), written_attr_size};
}

std::map<feature, std::string> sections_of(const description& about)
{
    field_writer command_line;
    put_texts(command_line, about.command_line);

    std::map<feature, std::string> sections{
        {feature::build_ids, build_id_section(about)},
        {feature::kernel_release, field_writer().text(about.kernel_release).content()},
        {feature::architecture, field_writer().text(about.architecture).content()},
        {feature::cpus, field_writer().half(about.cpus).half(about.cpus).content()},
        {feature::command_line, command_line.content()},
        {feature::event_names, event_name_section(about)}};
    if (about.ours) {
        sections[feature::supplement] = supplement_section(*about.ours);
    }
    return sections;
}

bool is_read(feature which)
{
    return which == feature::build_ids || which == feature::host ||
           which == feature::architecture || which == feature::event_names ||
           which == feature::supplement;
}

void read_section(feature which, std::string_view content, description& about)
{
    field_reader in(content);
    if (which == feature::build_ids) {
        read_build_ids(in, about);
    } else if (which == feature::host) {
        about.host = in.text();
    } else if (which == feature::architecture) {
        about.architecture = in.text();
    } else if (which == feature::event_names) {
        read_event_names(in, about);
    } else if (which == feature::supplement) {
        about.ours = read_supplement(in);
    }
}

} // namespace chainpmu::cli::perf_data
