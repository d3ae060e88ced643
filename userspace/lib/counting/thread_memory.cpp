// SPDX-License-Identifier: MIT
#include "thread_memory.hpp"

#include "machine/system.hpp"
#include "support/error.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

namespace chainpmu::detail {
namespace {

void* map_wiped_on_fork(std::size_t size)
{
    void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        fail_in_call(errno, "cannot allocate memory");
    }
    if (madvise(memory, size, MADV_WIPEONFORK) != 0) {
        const int error = errno;
        munmap(memory, size);
        fail(error, "this kernel cannot wipe memory on fork: use Linux 4.14 or later");
    }
    return memory;
}

} // namespace

std::uint64_t this_thread_identity()
{
    static std::atomic<std::uint64_t> issued;
    static auto& process =
        *static_cast<std::atomic<std::uint64_t>*>(map_wiped_on_fork(sizeof(issued)));
    thread_local std::uint64_t identity = 0;

    if (std::uint64_t none = 0; process.load(std::memory_order_relaxed) == 0) [[unlikely]] {
        process.compare_exchange_strong(none, ++issued);
    }
    // One that is older than the process is a parent's.
    if (identity < process.load(std::memory_order_relaxed)) [[unlikely]] {
        identity = ++issued;
    }
    return identity;
}

// The memory is zero already, and most of it is never touched.
thread_memory::thread_memory()
    : contents_(static_cast<contents*>(map_wiped_on_fork(sizeof(contents))))
{
    contents_->thread = this_thread_identity();
}

thread_memory::~thread_memory()
{
    unmap_pages();
    munmap(contents_, sizeof(contents));
}

// In a forked child it finds none, rightly: their addresses may hold something else by now.
void thread_memory::unmap_pages() noexcept
{
    for (direct_reader& reader : std::span(contents_->readers).first(mapped_)) {
        if (reader.event.page != nullptr) {
            munmap(const_cast<perf_event_mmap_page*>(reader.event.page), page_size());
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
        mapped_ = index + 1;
        reader(index).event.page = static_cast<const perf_event_mmap_page*>(page);
        reader(index).event.thread = __builtin_thread_pointer();
    }
    return true;
}

bool thread_memory::is_in_opening_thread() const
{
    return contents_->thread == this_thread_identity();
}

} // namespace chainpmu::detail
