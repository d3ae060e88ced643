// SPDX-License-Identifier: MIT
#include "open_errors.hpp"

#include "machine/system.hpp"
#include "support/error.hpp"
#include "support/sysfs.hpp"
#include "support/text.hpp"

#include <sys/resource.h>

#include <tuple>

namespace chainpmu::detail {
namespace {

// The kernel asks for the same right to read this link as to count the task.
bool is_another_users(const target& target)
{
    std::error_code denied;
    if (target.what == target::kind::process || target.what == target::kind::thread) {
        std::ignore =
            std::filesystem::read_symlink("/proc/" + std::to_string(target.id) + "/exe", denied);
    }
    return denied == std::errc::permission_denied;
}

const char* descriptor_limit_to_raise()
{
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    return files.rlim_cur < files.rlim_max ? "'ulimit -n'" : "'ulimit -Hn'";
}

std::string permission_remedy(const attempt& attempt)
{
    int needed = attempt.attr.exclude_kernel != 0 ? 2 : 1;
    if (attempt.target.what == target::kind::cpu) {
        needed = 0;
    }

    if (attempt.paranoid > needed) {
        return "kernel.perf_event_paranoid is " + std::to_string(attempt.paranoid.value_or(0)) +
               "; run 'sudo sysctl kernel.perf_event_paranoid=" + std::to_string(needed) +
               "', or give the program CAP_PERFMON";
    }
    if (is_another_users(attempt.target)) {
        return "run as the owner of process " + std::to_string(attempt.target.id) +
               ", or give the program CAP_PERFMON";
    }
    return "kernel.perf_event_paranoid allows it, so let perf_event_open through the container's "
           "or security module's policy";
}

std::string module_remedy(const pmu& module)
{
    const std::vector<std::string> types =
        split(first_line(module.directory / "caps/core_types"), ' ');
    const std::string on_mixed_cores = types.size() < 2
                                           ? ""
                                           : "An event that not every core has must be tied to one "
                                             "type, with the term core_type=" +
                                                 join(types, " or core_type=") + ". ";

    return "the module refuses it. " + on_mixed_cores +
           "For the cause, write 'module chainpmu +p' to /sys/kernel/debug/dynamic_debug/control "
           "and see dmesg";
}

} // namespace

void fail_to_open(int code, const attempt& attempt)
{
    const std::string subject =
        (attempt.is_sampled ? "cannot sample " : "cannot count ") + in_quotes(attempt.event);
    const std::string cannot = subject + ": ";
    const std::string id = std::to_string(attempt.target.id);

    // A kernel without perf events says ENOSYS too, and has no sysctl for them.
    if (code == ENOSYS && !attempt.paranoid) {
        fail(code, cannot + "this kernel has no perf events; build it with CONFIG_PERF_EVENTS");
    }
    if ((code == EPERM || code == ENOSYS) && seccomp_refuses_events()) {
        fail(code, cannot + "a seccomp filter refuses perf_event_open; allow it in the container's "
                            "or the service's profile, as 'docker run --cap-add PERFMON' does");
    }
    if (code == EACCES || code == EPERM) {
        throw refusal(code, subject, permission_remedy(attempt));
    }
    if (code == EMFILE) {
        fail(code, cannot + "each event of each thread takes a descriptor; raise " +
                       descriptor_limit_to_raise());
    }
    if (code == ESRCH) {
        fail(code, cannot + "there is no process " + id + "; check its ID");
    }
    if (code != ENODEV && code != ENOENT && code != EINVAL && code != ENOTSUP) {
        fail_in_call(code, subject);
    }
    if (code == ENODEV && attempt.target.what == target::kind::cpu) {
        throw refusal(code, subject, "CPU " + id + " is offline or has no PMU; choose another");
    }
    if (attempt.core == nullptr) {
        throw refusal(code, subject,
                      "this kernel lacks the event or one of its modifiers; choose "
                      "another");
    }
    if (attempt.core->is_module()) {
        throw refusal(code, subject, module_remedy(*attempt.core));
    }
    throw refusal(code == ENODEV ? code : ENOTSUP,
                  "this CPU cannot count " + in_quotes(attempt.event),
                  "choose an event from " + (attempt.core->directory / "events").string());
}

} // namespace chainpmu::detail
