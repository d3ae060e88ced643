// SPDX-License-Identifier: MIT
#include "thread_memory.hpp"

#include "machine/system.hpp"
#include "support/error.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace chainpmu::detail {
namespace {

// Unlike a thread's id or address, it is never reused.
std::uint64_t thread_number() noexcept
{
    static std::atomic<std::uint64_t> threads;
    thread_local const std::uint64_t number = ++threads;
    return number;
}

} // namespace

thread_memory::thread_memory()
{
    void* memory =
        mmap(nullptr, sizeof(contents), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        fail_in_call(errno, "cannot allocate memory");
    }
    if (madvise(memory, sizeof(contents), MADV_WIPEONFORK) != 0) {
        const int error = errno;
        munmap(memory, sizeof(contents));
        fail(error, "this kernel cannot wipe memory on fork: use Linux 4.14 or later");
    }
    contents_ = new (memory) contents{.thread = thread_number(), .readers = {}};
}

thread_memory::~thread_memory()
{
    unmap_pages();
    munmap(contents_, sizeof(contents));
}

// In a forked child it finds none, rightly: their addresses may hold something else by now.
void thread_memory::unmap_pages() noexcept
{
    for (direct_reader& reader : contents_->readers) {
        if (reader.page != nullptr) {
            munmap(const_cast<perf_event_mmap_page*>(reader.page), page_size());
        }
        reader = {};
    }
}

bool thread_memory::map_pages(const std::vector<int>& descriptors)
{
    for (std::size_t index = 0; index < descriptors.size(); ++index) {
        void* page = mmap(nullptr, page_size(), PROT_READ, MAP_SHARED, descriptors[index], 0);
        if (page == MAP_FAILED) {
            unmap_pages();
            return false;
        }
        reader(index).page = static_cast<const perf_event_mmap_page*>(page);
        reader(index).owner = __builtin_thread_pointer();
    }
    return true;
}

bool thread_memory::is_in_opening_thread() const noexcept
{
    return contents_->thread == thread_number();
}

} // namespace chainpmu::detail
