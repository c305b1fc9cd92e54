#include "memory.hpp"

#include <coframe/memory.hpp>

#include <malloc.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <new>
#include <stdexcept>
#include <string>

namespace compare {

heap_use* heap_meter = nullptr;

std::int64_t resident_bytes() {
    std::ifstream totals{"/proc/self/smaps_rollup"};
    std::int64_t kib = 0;
    for (std::string word; totals >> word;)
        if (word == "Anonymous:" && totals >> kib) return kib * 1024;
    throw std::runtime_error("cannot read the resident memory from /proc/self/smaps_rollup");
}

void release_free_memory() {
    coframe::release_unused_memory();
#if defined(__GLIBC__)
    malloc_trim(0);
#endif
}

} // namespace compare

namespace {

using compare::heap_meter;

void* metered(void* block) {
    if (!block) throw std::bad_alloc{};
    if (heap_meter) {
        ++heap_meter->allocations;
        heap_meter->bytes += static_cast<std::int64_t>(malloc_usable_size(block));
        heap_meter->most_bytes = std::max(heap_meter->most_bytes, heap_meter->bytes);
    }
    return block;
}

void release(void* block) noexcept {
    if (heap_meter) heap_meter->bytes -= static_cast<std::int64_t>(malloc_usable_size(block));
    std::free(block);
}

} // namespace

// clang-format off
void* operator new(std::size_t size) { return metered(std::malloc(size)); }
void* operator new(std::size_t size, std::align_val_t to) { return metered(memalign(std::size_t(to), size)); }
void operator delete(void* memory) noexcept { release(memory); }
void operator delete(void* memory, std::size_t) noexcept { release(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { release(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { release(memory); }
// clang-format on
