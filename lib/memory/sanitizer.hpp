#pragma once

// What the memory layer tells the sanitizers, and nothing in a build without them.

#include <cstdint>

#if defined(__SANITIZE_ADDRESS__)
#define COFRAME_POISONS 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define COFRAME_POISONS 1
#endif
#endif

#if defined(COFRAME_POISONS) && defined(__GNUC__)
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>
#define COFRAME_READS_POISON __attribute__((no_sanitize("address")))
#else
#undef COFRAME_POISONS
#define COFRAME_READS_POISON
#define ASAN_POISON_MEMORY_REGION(block, bytes) (static_cast<void>(block), static_cast<void>(bytes))
#define ASAN_UNPOISON_MEMORY_REGION(block, bytes) (static_cast<void>(block), static_cast<void>(bytes))
#endif

namespace coframe::detail {

/// A word of memory of any type and alignment, for the functions that look for pointers. Unlike memcpy, a
/// read of it is never a call that a sanitizer would check.
#if defined(__GNUC__)
struct __attribute__((packed, may_alias)) raw_word {
    std::uintptr_t value;
};
#define COFRAME_READS_ANYTHING __attribute__((no_sanitize("address", "thread", "undefined")))
#else
#pragma pack(push, 1)
struct raw_word {
    std::uintptr_t value;
};
#pragma pack(pop)
#define COFRAME_READS_ANYTHING
#endif

} // namespace coframe::detail
