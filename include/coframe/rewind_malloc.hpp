#pragma once

#include <cstddef>

// For the allocator of a library that would call malloc, so that its state is rewound too. Each uses the
// world inside one, and the C heap outside. A block must be resized and freed on the side that it came from;
// otherwise they abort with a message.

namespace coframe {

/// As std::malloc. It gives null in a full world.
[[nodiscard]] void* rewind_malloc(std::size_t size) noexcept;

/// As std::realloc. A size of 0 frees the block, and gives null. In a world, shrinking never fails.
[[nodiscard]] void* rewind_realloc(void* block, std::size_t size) noexcept;

/// As std::free.
void rewind_free(void* block) noexcept;

} // namespace coframe
