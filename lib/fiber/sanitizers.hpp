#pragma once

#include <cstddef>

// The sanitizers' functions, each null unless the program has its runtime. They are weak symbols so that a
// sanitized game can link a coframe that was built without.

#if defined(__ELF__)
#define COFRAME_SANITIZER_CALL(result, name, parameters) extern "C" [[gnu::weak]] result name parameters
#define COFRAME_NO_ASAN __attribute__((no_sanitize_address))
#else
#define COFRAME_SANITIZER_CALL(result, name, parameters) static result(*name) parameters = nullptr
#define COFRAME_NO_ASAN
#endif

COFRAME_SANITIZER_CALL(void, __sanitizer_start_switch_fiber, (void**, const void*, std::size_t));
COFRAME_SANITIZER_CALL(void, __sanitizer_finish_switch_fiber, (void*, const void**, std::size_t*));
COFRAME_SANITIZER_CALL(void, __asan_unpoison_memory_region, (const volatile void*, std::size_t));

COFRAME_SANITIZER_CALL(void*, __tsan_get_current_fiber, ());
COFRAME_SANITIZER_CALL(void*, __tsan_create_fiber, (unsigned));
COFRAME_SANITIZER_CALL(void, __tsan_switch_to_fiber, (void*, unsigned));
COFRAME_SANITIZER_CALL(void, __tsan_destroy_fiber, (void*));
