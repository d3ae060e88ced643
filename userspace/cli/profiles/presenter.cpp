// SPDX-License-Identifier: MIT
#include "presenter.hpp"

#include "flame_graph.hpp"
#include "frame/output.hpp"

#include <algorithm>

namespace chainpmu::cli::profiles {
namespace {

grouping grouping_of(const option& by)
{
    const std::vector<std::string> names = grouping_names();
    const auto found = std::find(names.begin(), names.end(), by.text().value_or(names.front()));
    if (found == names.end()) {
        throw usage_error("--by takes one of " + join(names, ", ") + ", not " +
                          in_quotes(*by.text()));
    }
    return static_cast<grouping>(found - names.begin());
}

} // namespace

view_options::view_options(arguments* owner)
    : by(owner->add("--by", "WHAT", "A row for each " + join(grouping_names(), ", "),
                    {.suggest = grouping_names})),
      top(owner->add("-n,--top", "N", "Show N rows (15)")),
      full_names(owner->add_flag("--full-names", "Show template arguments and parameters")),
      output(owner->add("-o,--output", "FILE", "Write the flame graph to FILE (flamegraph.svg)")),
      folded(owner->add("--folded", "FILE", "Write folded stacks too")), json(json_flag(owner))
{
}

output_name::output_name(const option& given, const std::string& otherwise)
    : path(given.text().value_or(otherwise)),
      fate(given.is_given() ? old_file::replaced : old_file::set_aside)
{
}

bool output_name::clashes_with(const output_name& other) const
{
    const auto is_set_aside_as = [](const output_name& one, const output_name& another) {
        return one.fate == old_file::set_aside &&
               is_one_file(name_set_aside(one.path), another.path);
    };
    return are_one_output(path, other.path) || is_set_aside_as(*this, other) ||
           is_set_aside_as(other, *this);
}

presenter::presenter(const view_options& given, const std::vector<std::string>& inputs,
                     const output_name* data)
    : given_(given), by_(grouping_of(given.by)), rows_(given.top.number(1).value_or(15)),
      picture_name_(given.output, "flamegraph.svg")
{
    const output_name folded_name(given.folded, "");
    const bool has_folded = given.folded.is_given();
    if (has_folded && folded_name.clashes_with(picture_name_)) {
        throw usage_error("--folded and the flame graph need a file each");
    }
    if (data != nullptr &&
        (data->clashes_with(picture_name_) || (has_folded && data->clashes_with(folded_name)))) {
        throw usage_error("the recording, the flame graph and --folded need a file each");
    }
    picture_.emplace(picture_name_.path, inputs, picture_name_.fate);
    if (has_folded) {
        folded_.emplace(folded_name.path, inputs);
    }
}

request presenter::wanted()
{
    request chosen{by_};
    if (folded_) {
        chosen.folded = [this](std::string_view lines) { write(*folded_, lines); };
    }
    return chosen;
}

// A pipe gets the one thing that was asked for.
std::FILE* presenter::stream() const
{
    return picture_->stream() == stdout || (folded_ && folded_->stream() == stdout) ? stderr
                                                                                    : stdout;
}

bool presenter::needs_standard_output() const
{
    return stream() != stdout || given_.json.is_given();
}

table_form presenter::form() const
{
    return {rows_, given_.full_names.is_given(), stream()};
}

void presenter::write(destination& to, std::string_view content)
{
    try {
        if (!failure_) {
            to.write(content);
        }
    } catch (const std::system_error&) {
        failure_ = std::current_exception();
    }
}

std::string presenter::draw(const std::string& svg, std::vector<std::string>& notes)
{
    write(*picture_, svg);
    if (picture_->has_set_aside()) {
        notes.push_back("the previous flame graph is now " +
                        in_quotes(name_set_aside(picture_name_.path).string()));
    }
    std::string text = "\n";
    for (const std::string& note : notes) {
        text += wrapped("Note: ", note);
    }
    const bool is_in_file =
        !failure_ && picture_->stream() == nullptr && !is_one_file(picture_name_.path, "/dev/null");
    return text + (is_in_file ? "The flame graph is in " + in_quotes(picture_name_.path) +
                                    ": open it in a browser.\n"
                              : "");
}

void presenter::finish(const std::string& report)
{
    print(report, stream());
    flush(stream());
    if (failure_) {
        std::rethrow_exception(failure_);
    }
}

void presenter::show(const profile& shown, const std::string& subject, const std::string& data,
                     const std::string& advice)
{
    std::vector<std::string> notes = shown.notes;
    const std::string ending = draw(flame_graph(shown, title_of(shown, shown.subject)), notes);
    finish(given_.json.is_given() ? json_of(shown, rows_, notes, {picture_name_.path, data})
                                  : '\n' + printable(title_of(shown, subject)) + "\n\n" +
                                        table_of(shown, form()) + ending + advice);
}

void presenter::show(const difference& shown, std::vector<std::string> notes)
{
    const std::string ending = draw(flame_graph(shown, title_of(shown)), notes);
    finish(given_.json.is_given()
               ? json_of(shown, rows_, notes, {picture_name_.path, ""})
               : '\n' + printable(title_of(shown)) + "\n\n" + table_of(shown, form()) + ending);
}

} // namespace chainpmu::cli::profiles
