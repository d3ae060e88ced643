// SPDX-License-Identifier: MIT
#include "error.hpp"

#include "text.hpp"

#include <cerrno>

namespace chainpmu::inline support {
namespace {

const char* usual_remedy(int code)
{
    switch (code) {
    case ENOENT:
    case ENOTDIR:
    case ENAMETOOLONG:
    case ELOOP:
        return "; check the name";
    case EISDIR:
        return "; name a file instead";
    case EACCES:
    case EPERM:
        return "; check the permissions";
    case EROFS:
    case ENOSPC:
    case EDQUOT:
        return "; write it somewhere else";
    case EMFILE:
        return "; raise 'ulimit -Hn'";
    case EAGAIN:
        return "; try again, or raise 'ulimit -u'";
    case ENOMEM:
        return "; free some memory, or raise 'ulimit -v'";
    case ESRCH:
        return "; check the process ID";
    default:
        return "";
    }
}

} // namespace

error::error(int code, const std::string& message)
    : system_error(code, std::generic_category(), std::string(prefix) + message),
      message_(std::string(prefix) + message)
{
}

std::string message_of(const std::exception& thrown)
{
    return thrown.what() +
           (dynamic_cast<const error*>(&thrown) != nullptr ? error::prefix.size() : 0);
}

bool is_denial(const std::system_error& thrown)
{
    return thrown.code().value() == EACCES || thrown.code().value() == EPERM;
}

void fail(int code, const std::string& message)
{
    throw error(code, message);
}

void fail_in_file(int code, const std::filesystem::path& file, const std::string& cause)
{
    fail(code, printable(file.string()) + ": " + cause);
}

std::string with_cause(const std::string& attempt, int code)
{
    return attempt + ": " + std::generic_category().message(code) + usual_remedy(code);
}

void fail_in_call(int code, const std::string& attempt)
{
    fail(code, with_cause(attempt, code));
}

} // namespace chainpmu::inline support
