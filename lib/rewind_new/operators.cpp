// The target coframe::rewind_new: the global allocation functions, which use a world's heap inside that
// world, and malloc everywhere else. It is one file, so that a build without CMake has one object to link.

#include "../support/hints.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/rewind/allocation.hpp>
#include <coframe/detail/support/errors.hpp>
#include <coframe/rewind_allocate.hpp>
#include <coframe/rewind_runtime.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <new>

#if defined(_WIN32)
#include <malloc.h>
#endif

namespace coframe::detail {
namespace {

/// The memory of the forms that take no alignment.
struct plain_memory {
    [[nodiscard]] void* take(std::size_t size) const noexcept { return std::malloc(size); }
    static void give(void* block) noexcept { std::free(block); }

    static constexpr std::size_t alignment = __STDCPP_DEFAULT_NEW_ALIGNMENT__;
    static constexpr block_use use = block_use::container;
};

/// The same for new[], which no standard container uses.
struct array_memory : plain_memory {
    static constexpr block_use use = block_use::plain;
};

struct aligned_memory {
    explicit aligned_memory(std::align_val_t wanted) noexcept : alignment(static_cast<std::size_t>(wanted)) {}

#if defined(_WIN32)
    [[nodiscard]] void* take(std::size_t size) const noexcept { return _aligned_malloc(size, alignment); }
    static void give(void* block) noexcept { _aligned_free(block); }
#else
    [[nodiscard]] void* take(std::size_t size) const noexcept {
        void* block = nullptr;
        return posix_memalign(&block, std::max(alignment, sizeof(void*)), size) == 0 ? block : nullptr;
    }
    static void give(void* block) noexcept { std::free(block); }
#endif

    std::size_t alignment;
    static constexpr block_use use = block_use::container;
};

/// Null once there is no new_handler left to try.
template <class Memory>
void* take_outside(std::size_t size, Memory memory) {
    for (;;) {
        if (void* block = memory.take(size == 0 ? 1 : size)) [[likely]]
            return block;
        const std::new_handler handler = std::get_new_handler();
        if (!handler) return nullptr;
        handler();
    }
}

template <class Memory>
COFRAME_APART void* take_anywhere(std::size_t size, Memory memory) {
    if (is_inside_world()) return allocate_in_world(size, memory.alignment, Memory::use);
    if (void* block = take_outside(size, memory)) [[likely]]
        return block;
#if COFRAME_HAS_EXCEPTIONS
    throw std::bad_alloc{};
#else
    fatal("memory has run out");
#endif
}

// A program with no world goes straight to malloc and free.
template <class Memory>
void* take_or_throw(std::size_t size, Memory memory) {
    if (!any_world_exists()) [[likely]]
        if (void* block = memory.take(size)) [[likely]]
            return block;
    return take_anywhere(size, memory);
}

template <class Memory>
void* take_or_null(std::size_t size, Memory memory) noexcept {
    if (is_inside_world()) return try_allocate_in_world(size, memory.alignment, Memory::use);
    void* block = nullptr;
    exception_from([&] { block = take_outside(size, memory); });
    return block;
}

template <class Memory>
COFRAME_APART void give_anywhere(void* block) noexcept {
    if (!rewind_deallocate(block)) Memory::give(block);
}

template <class Memory>
void give_to(void* block) noexcept {
    if (any_world_exists()) [[unlikely]]
        return give_anywhere<Memory>(block);
    Memory::give(block);
}

} // namespace
} // namespace coframe::detail

using coframe::detail::aligned_memory;
using coframe::detail::array_memory;
using coframe::detail::give_to;
using coframe::detail::plain_memory;
using coframe::detail::take_or_null;
using coframe::detail::take_or_throw;

// Every form is here, because a sanitizer has its own of each, which would not pass the call on.

void* operator new(std::size_t size) {
    return take_or_throw(size, plain_memory{});
}
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
    return take_or_null(size, plain_memory{});
}
void operator delete(void* block) noexcept {
    give_to<plain_memory>(block);
}
void operator delete(void* block, std::size_t) noexcept {
    give_to<plain_memory>(block);
}
void operator delete(void* block, const std::nothrow_t&) noexcept {
    give_to<plain_memory>(block);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return take_or_throw(size, aligned_memory{alignment});
}
void* operator new(std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return take_or_null(size, aligned_memory{alignment});
}
void operator delete(void* block, std::align_val_t) noexcept {
    give_to<aligned_memory>(block);
}
void operator delete(void* block, std::size_t, std::align_val_t) noexcept {
    give_to<aligned_memory>(block);
}
void operator delete(void* block, std::align_val_t, const std::nothrow_t&) noexcept {
    give_to<aligned_memory>(block);
}

void* operator new[](std::size_t size) {
    return take_or_throw(size, array_memory{});
}
void* operator new[](std::size_t size, const std::nothrow_t&) noexcept {
    return take_or_null(size, array_memory{});
}
void operator delete[](void* block) noexcept {
    give_to<plain_memory>(block);
}
void operator delete[](void* block, std::size_t) noexcept {
    give_to<plain_memory>(block);
}
void operator delete[](void* block, const std::nothrow_t&) noexcept {
    give_to<plain_memory>(block);
}

void* operator new[](std::size_t size, std::align_val_t alignment) {
    return take_or_throw(size, aligned_memory{alignment});
}
void* operator new[](std::size_t size, std::align_val_t alignment, const std::nothrow_t&) noexcept {
    return take_or_null(size, aligned_memory{alignment});
}
void operator delete[](void* block, std::align_val_t) noexcept {
    give_to<aligned_memory>(block);
}
void operator delete[](void* block, std::size_t, std::align_val_t) noexcept {
    give_to<aligned_memory>(block);
}
void operator delete[](void* block, std::align_val_t, const std::nothrow_t&) noexcept {
    give_to<aligned_memory>(block);
}
