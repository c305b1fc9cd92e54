// An engine's own global operators, in place of coframe::rewind_new. It goes without rewind_runtime.hpp, so
// that its exceptions lie outside the world, as they do with libc++.

#include "platform.hpp"

#include <coframe/rewind_allocate.hpp>

#include <cstdlib>
#include <new>

namespace {

[[maybe_unused]] const bool has_told_the_tests = (exceptions_lie_inside = false, true);

void* engine_allocate(std::size_t size) {
    if (void* block = std::malloc(size == 0 ? 1 : size)) return block;
    throw std::bad_alloc{};
}

void* engine_try_allocate(std::size_t size) noexcept {
    return std::malloc(size == 0 ? 1 : size);
}

void engine_free(void* block) noexcept {
    std::free(block);
}

} // namespace

void* operator new(std::size_t size) {
    void* block = coframe::rewind_allocate(size, alignof(std::max_align_t));
    return block ? block : engine_allocate(size);
}

void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    const auto block = coframe::rewind_allocate(size, alignof(std::max_align_t), std::nothrow);
    return block ? *block : engine_try_allocate(size);
}

void operator delete(void* block) noexcept {
    if (!coframe::rewind_deallocate(block)) engine_free(block);
}

// A sanitizer has its own of this, which would not call the one above.
void operator delete(void* block, std::size_t) noexcept {
    operator delete(block);
}
