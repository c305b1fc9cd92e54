#pragma once

#include <cstddef>
#include <cstdint>

// Advice to the compiler and the processor, which changes no result.

#if defined(__GNUC__)
#define COFRAME_RARE __attribute__((noinline, cold))
#define COFRAME_APART __attribute__((noinline))
#define COFRAME_INLINE __attribute__((always_inline)) inline
#define COFRAME_PREFETCH(address) __builtin_prefetch(address)
#else
#define COFRAME_RARE
#define COFRAME_APART
#define COFRAME_INLINE inline
#define COFRAME_PREFETCH(address) static_cast<void>(address)
#endif

namespace coframe::detail {

/// Asks for the two cache lines from `start` on, which are all of a small coroutine's frame. Null is
/// harmless.
COFRAME_INLINE void prefetch_frame(const void* start, std::size_t further = 0) noexcept {
    const std::uintptr_t first = reinterpret_cast<std::uintptr_t>(start) + 64 * further;
    COFRAME_PREFETCH(reinterpret_cast<const void*>(first));
    COFRAME_PREFETCH(reinterpret_cast<const void*>(first + 64));
}

} // namespace coframe::detail
