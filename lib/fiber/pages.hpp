#pragma once

#include <cstddef>

// Stacks as the operating system gives them. Sizes are multiples of 64 KiB, which suits every page size.

namespace coframe::detail {

inline constexpr std::size_t page_multiple = std::size_t{64} * 1024;

/// Gives `bytes` of memory with an inaccessible guard just below, or null if the system refuses.
[[nodiscard]] std::byte* map_guarded(std::size_t bytes) noexcept;
void unmap_guarded(std::byte* memory, std::size_t bytes) noexcept;

} // namespace coframe::detail
