#pragma once

#include <cstddef>
#include <cstdint>

// What coframe::rewind_new and rewind_runtime.hpp need of the core, beyond the public calls.

namespace coframe::detail {

enum class block_use : std::uint8_t {
    plain,
    /// Its owner may point just past its end, as a full vector does. It gets a spare byte, so that the search
    /// for strays does not take that for a pointer to the next block.
    container,
};

// Only for use inside a world. If it is full, the first throws std::bad_alloc and the second gives null.
[[nodiscard]] void* allocate_in_world(std::size_t size, std::size_t alignment, block_use use);
[[nodiscard]] void* try_allocate_in_world(std::size_t size, std::size_t alignment, block_use use) noexcept;

/// From the thread's world if it is in one that has room, and otherwise from outside. It never gives null.
[[nodiscard]] void* allocate_exception(std::size_t size) noexcept;
[[nodiscard]] void* allocate_exception_outside(std::size_t size) noexcept;
void free_exception(void* block) noexcept;

/// Takes the thread out of its world, if it is in one, while the static with this guard is made.
void begin_static(const void* guard) noexcept;
void end_static(const void* guard, bool is_made) noexcept;

} // namespace coframe::detail
