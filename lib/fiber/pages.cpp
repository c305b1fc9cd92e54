#include "pages.hpp"

#if defined(_WIN32)
#include <windows.h>
#else
#include <sys/mman.h>
#endif

namespace coframe::detail {
namespace {

// More than a page, so that a function with a large buffer and no stack probes cannot step over it.
constexpr std::size_t guard_size = page_multiple;

#if defined(_WIN32)

void* reserve(std::size_t bytes) noexcept {
    return VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
}

bool make_writable(void* memory, std::size_t bytes) noexcept {
    return VirtualAlloc(memory, bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void unreserve(void* memory, std::size_t) noexcept {
    VirtualFree(memory, 0, MEM_RELEASE);
}

#else

#if defined(MAP_STACK)
constexpr int for_a_stack = MAP_STACK;
#else
constexpr int for_a_stack = 0;
#endif

void* reserve(std::size_t bytes) noexcept {
    void* memory = mmap(nullptr, bytes, PROT_NONE, MAP_PRIVATE | MAP_ANON | for_a_stack, -1, 0);
    return memory == MAP_FAILED ? nullptr : memory;
}

bool make_writable(void* memory, std::size_t bytes) noexcept {
    return mprotect(memory, bytes, PROT_READ | PROT_WRITE) == 0;
}

void unreserve(void* memory, std::size_t bytes) noexcept {
    munmap(memory, bytes);
}

#endif

} // namespace

std::byte* map_guarded(std::size_t bytes) noexcept {
    auto* guard = static_cast<std::byte*>(reserve(guard_size + bytes));
    if (!guard) return nullptr;
    if (make_writable(guard + guard_size, bytes)) return guard + guard_size;
    unreserve(guard, guard_size + bytes);
    return nullptr;
}

void unmap_guarded(std::byte* memory, std::size_t bytes) noexcept {
    unreserve(memory - guard_size, guard_size + bytes);
}

} // namespace coframe::detail
