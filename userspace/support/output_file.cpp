// SPDX-License-Identifier: MIT
#include "output_file.hpp"

#include "error.hpp"
#include "text.hpp"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>

#include <chrono>
#include <csignal>
#include <optional>
#include <tuple>

namespace chainpmu::inline support {
namespace fs = std::filesystem;
namespace {

using file_facts = struct ::stat;

constexpr mode_t usual_mode = 0666;
constexpr mode_t owner_only = 0600;
constexpr mode_t execute_bits = 0111;
constexpr mode_t permission_bits = 0777;

// The functions here throw only the errno. output_file adds the name that the user gave.
void require_success(bool succeeded)
{
    if (!succeeded) {
        throw std::system_error(errno, std::generic_category());
    }
}

descriptor open_or_throw(const fs::path& file, int flags, mode_t mode = usual_mode)
{
    descriptor opened(open(file.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode));
    if (!opened.is_open()) {
        throw std::system_error(errno, std::generic_category());
    }
    return opened;
}

// Empty if there is no such file. `flags` are fstatat()'s.
std::optional<file_facts> facts_of(const fs::path& file, int flags = 0)
{
    file_facts facts{};
    const bool exists = fstatat(AT_FDCWD, file.c_str(), &facts, flags) == 0;
    require_success(exists || errno == ENOENT);
    return exists ? std::optional(facts) : std::nullopt;
}

file_facts facts_of(const descriptor& file)
{
    file_facts facts{};
    require_success(fstat(file.number(), &facts) == 0);
    return facts;
}

fs::path folder_of(const fs::path& file)
{
    return file.has_parent_path() ? file.parent_path() : ".";
}

bool is_in_procfs(const fs::path& file)
{
    struct statfs system{};
    return statfs(folder_of(file).c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

// Also of a link to nothing. It stops at such a link as /dev/fd/3, which stands for an open file.
fs::path end_of_links(fs::path file)
{
    constexpr int most_links = 40;
    std::error_code missing;
    for (int links = 0; links < most_links && is_symlink(file, missing) && !is_in_procfs(file);
         ++links) {
        file = folder_of(file) / read_symlink(file);
    }
    return file;
}

// While it lives, no signal but SIGKILL can end the thread with a file half done.
class held_signals {
public:
    held_signals()
    {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_BLOCK, &all, &original_);
    }
    held_signals(const held_signals&) = delete;
    held_signals& operator=(const held_signals&) = delete;
    ~held_signals() { pthread_sigmask(SIG_SETMASK, &original_, nullptr); }

private:
    sigset_t original_{};
};

// Leaves in `content` what could not be written.
void write_all(const descriptor& file, std::string_view& content)
{
    while (!content.empty()) {
        const ssize_t written = ::write(file.number(), content.data(), content.size());
        require_success(written >= 0 || errno == EINTR);
        content.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
    }
}

// To a file that was opened with O_APPEND, or to a pipe or a device.
void append_whole(const descriptor& file, std::string_view content)
{
    const file_facts before = facts_of(file);
    if (!S_ISREG(before.st_mode)) {
        write_all(file, content);
        return;
    }

    const held_signals held;
    std::string_view left = content;
    try {
        write_all(file, left);
    } catch (const std::system_error&) {
        // Unless another process has appended too.
        if (facts_of(file).st_size == before.st_size + std::ssize(content) - std::ssize(left)) {
            std::ignore = ftruncate(file.number(), before.st_size);
        }
        throw;
    }
}

// Opened by its name, since another process may be making the same log at this moment.
descriptor append_or_create(const fs::path& file, std::string_view content, bool is_new)
{
    descriptor log = open_or_throw(file, O_WRONLY | O_APPEND | O_CREAT);
    try {
        append_whole(log, content);
    } catch (const std::system_error&) {
        if (is_new && facts_of(log).st_size == 0) {
            unlink(file.c_str());
        }
        throw;
    }
    return log;
}

// The file grows first, so that a full disk is met before any old byte has changed.
descriptor overwrite(const fs::path& file, std::string_view content)
{
    descriptor old = open_or_throw(file, O_WRONLY | O_APPEND);
    const off_t size = std::ssize(content);
    std::string_view start = content.substr(0, static_cast<std::size_t>(facts_of(old).st_size));

    append_whole(old, content.substr(start.size()));
    require_success(fcntl(old.number(), F_SETFL, 0) == 0 && lseek(old.number(), 0, SEEK_SET) == 0);
    write_all(old, start);
    require_success(ftruncate(old.number(), size) == 0);
    return old;
}

fs::path hidden_name_in(const fs::path& folder)
{
    const auto now = std::chrono::steady_clock::now().time_since_epoch().count();
    return folder / (".chainpmu-" + std::to_string(gettid()) + '-' + std::to_string(now));
}

bool give_name(const descriptor& unnamed, const fs::path& name)
{
    const std::string link = "/proc/self/fd/" + std::to_string(unnamed.number());
    return linkat(AT_FDCWD, link.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

descriptor open_unnamed(const fs::path& folder)
{
    descriptor file(open(folder.c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, owner_only));
    if (!file.is_open()) {
        const held_signals held;
        const fs::path name = hidden_name_in(folder);
        file = open_or_throw(name, O_RDWR | O_CREAT | O_EXCL, owner_only);
        unlink(name.c_str());
    }
    return file;
}

void copy_content(const descriptor& from, const descriptor& to)
{
    std::string chunk(std::size_t{1} << 20, '\0');
    for (off_t done = 0;;) {
        const ssize_t size = pread(from.number(), chunk.data(), chunk.size(), done);
        require_success(size >= 0);
        if (size == 0) {
            return;
        }
        std::string_view content(chunk.data(), static_cast<std::size_t>(size));
        write_all(to, content);
        done += size;
    }
}

// A new file that has no name while it is written, if the file system allows, so that not even
// SIGKILL leaves it behind.
class draft {
public:
    // `old` gives it its owner and mode.
    draft(const fs::path& folder, std::string_view content, const std::optional<file_facts>& old)
    {
        const fs::path name = hidden_name_in(folder);
        // Until it has the old mode, nobody else may open it.
        const mode_t mode = old ? owner_only : usual_mode;

        file_ = descriptor(open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, mode));
        if (file_.is_open()) {
            fill(content, old);
            if (give_name(file_, name)) {
                name_.path = name;
                return;
            }
        }
        file_ = open_or_throw(name, O_WRONLY | O_CREAT | O_EXCL, mode);
        name_.path = name;
        fill(content, old);
    }

    // Of a file from open_unnamed(), which is copied if it cannot be given a name.
    draft(const fs::path& folder, const descriptor& unnamed)
    {
        const fs::path name = hidden_name_in(folder);
        const bool is_named = give_name(unnamed, name);
        file_ = is_named ? descriptor(fcntl(unnamed.number(), F_DUPFD_CLOEXEC, 0))
                         : open_or_throw(name, O_WRONLY | O_CREAT | O_EXCL, owner_only);
        name_.path = name;
        if (!is_named) {
            copy_content(unnamed, file_);
        }
        require_success(fsync(file_.number()) == 0 || errno == EINVAL);
    }

    [[nodiscard]] mode_t mode() const { return facts_of(file_).st_mode; }

    descriptor rename_to(const fs::path& file)
    {
        require_success(rename(name_.path.c_str(), file.c_str()) == 0);
        name_.path.clear();
        return std::move(file_);
    }

private:
    struct temporary_name {
        temporary_name() = default;
        temporary_name(const temporary_name&) = delete;
        temporary_name& operator=(const temporary_name&) = delete;
        ~temporary_name()
        {
            if (!path.empty()) {
                unlink(path.c_str());
            }
        }

        fs::path path;
    };

    void fill(std::string_view content, const std::optional<file_facts>& old) const
    {
        if (old) {
            const file_facts own = facts_of(file_);
            require_success((own.st_uid == old->st_uid && own.st_gid == old->st_gid) ||
                            fchown(file_.number(), old->st_uid, old->st_gid) == 0);
            // Some file systems have no modes, and that is no reason to fail.
            fchmod(file_.number(), old->st_mode & permission_bits);
        }
        write_all(file_, content);
        require_success(content.empty() || fsync(file_.number()) == 0 || errno == EINVAL);
    }

    descriptor file_;
    temporary_name name_;
};

// A user may write to a file and yet not replace it: its folder may be closed, it may be somebody
// else's, or it may be mounted into a container by itself.
descriptor replace(const fs::path& file, std::string_view content, const file_facts& old)
{
    // A new file would lack the access list, and its group would get all that the list allowed.
    if (getxattr(file.c_str(), "system.posix_acl_access", nullptr, 0) > 0) {
        return overwrite(file, content);
    }
    try {
        return draft(folder_of(file), content, old).rename_to(file);
    } catch (const std::system_error& error) {
        const int code = error.code().value();
        if (code != EACCES && code != EPERM && code != EROFS && code != EBUSY && code != EINVAL) {
            throw;
        }
        return overwrite(file, content);
    }
}

descriptor set_aside_for(draft& next, const fs::path& file)
{
    const fs::path aside = name_set_aside(file);
    require_success(rename(file.c_str(), aside.c_str()) == 0);
    try {
        return next.rename_to(file);
    } catch (const std::system_error&) {
        std::ignore = rename(aside.c_str(), file.c_str());
        throw;
    }
}

descriptor set_aside(const fs::path& file, std::string_view content, const file_facts& old)
{
    // What another user has put there must not decide who reads the new file.
    const bool is_ours = S_ISREG(old.st_mode) && old.st_uid == geteuid() && old.st_gid == getegid();
    draft next(folder_of(file), content, is_ours ? std::optional(old) : std::nullopt);
    return set_aside_for(next, file);
}

// Of FAT, for one, every file has the execute bits.
bool has_real_modes(const fs::path& folder)
{
    const held_signals held;
    try {
        return (draft(folder, "", std::nullopt).mode() & execute_bits) == 0;
    } catch (const std::system_error&) {
        return true;
    }
}

void refuse_program(const fs::path& name, const fs::path& file, const file_facts& facts)
{
    if (!S_ISREG(facts.st_mode)) {
        return;
    }
    std::string start(4, '\0');
    const descriptor opened(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    std::ignore = read(opened.number(), start.data(), start.size());

    if (start == "\177ELF" || ((facts.st_mode & execute_bits) != 0 &&
                               (start.starts_with("#!") || has_real_modes(folder_of(file))))) {
        fail(EEXIST, "cannot write to " + in_quotes(name.string()) +
                         ": it is an executable; name another file, or remove it first");
    }
}

// What is there now, once it is known to be no folder and no program.
std::optional<file_facts> examine(const fs::path& name, old_file fate)
{
    const bool follows = fate != old_file::set_aside;
    const std::optional<file_facts> old = facts_of(name, follows ? 0 : AT_SYMLINK_NOFOLLOW);
    if (!name.has_filename() || (old && S_ISDIR(old->st_mode))) {
        throw std::system_error(name.empty() ? ENOENT : EISDIR, std::generic_category());
    }
    if (old) {
        refuse_program(name, follows ? end_of_links(name) : name, *old);
    }
    return old;
}

// In such a folder as /tmp, only its owner may rename a file.
void check_renaming(const fs::path& file, const file_facts& facts)
{
    const file_facts folder = facts_of(folder_of(file)).value_or(file_facts{});
    const uid_t user = geteuid();
    if ((folder.st_mode & S_ISVTX) != 0 && user != 0 && user != facts.st_uid &&
        user != folder.st_uid) {
        fail(EPERM, "cannot replace " + in_quotes(file.string()) +
                        ": it is another user's; name another file");
    }
}

void check_setting_aside(const fs::path& file, const file_facts& old)
{
    check_renaming(file, old);
    const fs::path aside = name_set_aside(file);
    if (const std::optional<file_facts> older = examine(aside, old_file::set_aside)) {
        check_renaming(aside, *older);
    }
}

void naming_errors(const fs::path& name, auto action)
{
    try {
        action();
    } catch (const error&) {
        throw;
    } catch (const std::system_error& bare) {
        fail_in_call(bare.code().value(), "cannot write to " + in_quotes(name.string()));
    }
}

} // namespace

fs::path name_set_aside(const fs::path& file)
{
    return fs::path(file) += ".old";
}

bool is_one_file(const fs::path& one, const fs::path& other)
{
    file_facts first{};
    file_facts second{};
    if (::stat(one.c_str(), &first) == 0 && ::stat(other.c_str(), &second) == 0) {
        return first.st_dev == second.st_dev && first.st_ino == second.st_ino;
    }
    const fs::path first_end = end_of_links(one);
    const fs::path second_end = end_of_links(other);
    std::error_code missing;
    return first_end.filename() == second_end.filename() &&
           equivalent(folder_of(first_end), folder_of(second_end), missing);
}

descriptor open_temporary_file()
{
    const char* chosen = secure_getenv("TMPDIR");
    // /tmp is often in memory.
    for (const char* folder : {chosen != nullptr ? chosen : "/var/tmp", "/tmp"}) {
        descriptor file(open(folder, O_RDWR | O_TMPFILE | O_CLOEXEC, owner_only));
        if (file.is_open()) {
            return file;
        }
    }
    descriptor memory(memfd_create("chainpmu", MFD_CLOEXEC));
    if (!memory.is_open()) {
        fail_in_call(errno, "cannot make a temporary file");
    }
    return memory;
}

output_file::output_file(fs::path name, old_file fate) : name_(std::move(name)), fate_(fate)
{
    naming_errors(name_, [this] {
        const std::optional<file_facts> old = examine(name_, fate_);
        const fs::path file = fate_ == old_file::set_aside ? name_ : end_of_links(name_);

        if (!old || fate_ == old_file::set_aside) {
            const held_signals held;
            const draft trial(folder_of(file), "", std::nullopt);
            if (old) {
                check_setting_aside(file, *old);
            }
        } else if (!S_ISREG(old->st_mode) || is_in_procfs(file)) {
            stream_ = open_or_throw(name_, O_WRONLY | O_APPEND);
        } else {
            // A file that is write-protected could be replaced, but its owner does not want that.
            open_or_throw(name_, O_WRONLY | O_APPEND);
        }
    });
}

void output_file::write(std::string_view content)
{
    naming_errors(name_, [&] {
        if (stream_.is_open()) {
            append_whole(stream_, content);
            return;
        }

        const held_signals held;
        // Once more, since the run may have changed what is there.
        const std::optional<file_facts> old = examine(name_, fate_);
        const fs::path file = fate_ == old_file::set_aside ? name_ : end_of_links(name_);

        if (fate_ == old_file::appended_to) {
            stream_ = append_or_create(file, content, !old);
        } else if (!old) {
            stream_ = draft(folder_of(file), content, std::nullopt).rename_to(file);
        } else if (fate_ == old_file::set_aside) {
            stream_ = set_aside(file, content, *old);
            has_set_aside_ = true;
        } else if (!S_ISREG(old->st_mode)) {
            fail(EEXIST, "cannot write to " + in_quotes(name_.string()) +
                             ": it has become a pipe or a device meanwhile; run this again");
        } else {
            stream_ = fate_ == old_file::replaced ? replace(file, content, *old)
                                                  : overwrite(file, content);
        }
        require_success(fcntl(stream_.number(), F_SETFL, O_APPEND) == 0);
    });
}

descriptor output_file::open_scratch() const
{
    descriptor scratch;
    naming_errors(name_, [&] {
        const fs::path file = fate_ == old_file::set_aside ? name_ : end_of_links(name_);
        scratch = stream_.is_open() ? open_temporary_file() : open_unnamed(folder_of(file));
        if (const std::optional<file_facts> old = facts_of(file, AT_SYMLINK_NOFOLLOW);
            old && !stream_.is_open()) {
            check_renaming(file, *old);
        }
    });
    return scratch;
}

void output_file::keep(const descriptor& scratch)
{
    naming_errors(name_, [&] {
        if (stream_.is_open()) {
            copy_content(scratch, stream_);
            return;
        }

        const held_signals held;
        const bool has_old = examine(name_, fate_).has_value();
        const fs::path file = fate_ == old_file::set_aside ? name_ : end_of_links(name_);
        draft next(folder_of(file), scratch);
        if (has_old && fate_ == old_file::set_aside) {
            set_aside_for(next, file);
            has_set_aside_ = true;
        } else {
            next.rename_to(file);
        }
    });
}

} // namespace chainpmu::inline support
