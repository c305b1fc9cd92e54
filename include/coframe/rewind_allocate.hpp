#pragma once

#include <cstddef>
#include <new>
#include <optional>

// For an engine that replaces the global operator new and delete itself, and so cannot link
// coframe::rewind_new.

namespace coframe {

/// Call it first in each form of operator new. Inside a world it gives a block of that world, and outside it
/// gives null. Throws std::bad_alloc if the world is full, and std::invalid_argument if `alignment` is no
/// power of two.
[[nodiscard]] void* rewind_allocate(std::size_t size, std::size_t alignment);

/// The same, for the forms that take a std::align_val_t.
[[nodiscard]] inline void* rewind_allocate(std::size_t size, std::align_val_t alignment) {
    return rewind_allocate(size, static_cast<std::size_t>(alignment));
}

/// The same, for the forms that take std::nothrow. It is empty outside a world, and holds null if the world
/// is full or `alignment` is no power of two.
[[nodiscard]] std::optional<void*> rewind_allocate(std::size_t size, std::size_t alignment,
                                                   const std::nothrow_t&) noexcept;

/// The same, for the forms that take both.
[[nodiscard]] inline std::optional<void*> rewind_allocate(std::size_t size, std::align_val_t alignment,
                                                          const std::nothrow_t&) noexcept {
    return rewind_allocate(size, static_cast<std::size_t>(alignment), std::nothrow);
}

/// Call it first in each form of operator delete. True if the block was a world's, and has been freed. Aborts
/// with a message if the block and the caller are on different sides of a world's border.
[[nodiscard]] bool rewind_deallocate(void* block) noexcept;

} // namespace coframe
