#pragma once

// Advice to the compiler and the processor, which changes no result.

#if defined(__GNUC__)
#define COFRAME_RARE __attribute__((noinline, cold))
#define COFRAME_INLINE __attribute__((always_inline)) inline
#define COFRAME_PREFETCH(address) __builtin_prefetch(address)
#else
#define COFRAME_RARE
#define COFRAME_INLINE inline
#define COFRAME_PREFETCH(address) static_cast<void>(address)
#endif
