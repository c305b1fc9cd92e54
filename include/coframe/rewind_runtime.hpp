#pragma once

// Include this in exactly one source file of a program that has its own operator new. coframe::rewind_new
// does so itself. It replaces functions of the Itanium C++ ABI, so that a function's static is made outside
// any world, and an exception inside the world that throws it. Where a runtime does not allow that, it does
// nothing.

#include <coframe/detail/memory/kept_error.hpp>
#include <coframe/detail/rewind/allocation.hpp>
#include <coframe/detail/support/errors.hpp>

// WebAssembly without threads makes statics with no call. Only there and on Microsoft's ABI are there no
// guards to replace. The first byte says that a static is made, but for ARM's big-endian guards.
#if defined(__GXX_ABI_VERSION) && !defined(_MSC_VER) && !defined(__wasm__) && !defined(__BIG_ENDIAN__) &&    \
    !defined(__ARM_BIG_ENDIAN)

#include <chrono>
#include <cstddef>
#include <cstring>
#include <cxxabi.h>
#include <thread>

namespace coframe::detail {

// Runtimes differ in the guard's type, and in whether they say noexcept.
template <class Guard>
Guard guard_type_of(int (*acquire)(Guard*));
using static_guard = decltype(guard_type_of(&abi::__cxa_guard_acquire));
inline constexpr bool guard_acquires_quietly = noexcept(abi::__cxa_guard_acquire(nullptr));
inline constexpr bool guard_releases_quietly = noexcept(abi::__cxa_guard_release(nullptr));

inline unsigned char* is_made_byte(static_guard* guard) noexcept {
    return reinterpret_cast<unsigned char*>(guard);
}

/// The ABI leaves the other bytes to these functions. This one says that a thread is making the static.
inline unsigned char* is_busy_byte(static_guard* guard) noexcept {
    return is_made_byte(guard) + 1;
}

/// A runtime keeps its own header before each exception, and wants it zeroed. This is more than any has.
inline constexpr std::size_t exception_header_room = 192;

} // namespace coframe::detail

// NOLINTBEGIN(misc-definitions-in-headers): one source includes this, and an inline function replaces none.
namespace __cxxabiv1 {

extern "C" int
__cxa_guard_acquire(coframe::detail::static_guard* guard) noexcept(coframe::detail::guard_acquires_quietly) {
    using namespace coframe::detail;
    // Two threads meet here seldom, and once. A lock or a condition could itself need a static.
    while (__atomic_exchange_n(is_busy_byte(guard), 1, __ATOMIC_ACQUIRE) != 0)
        std::this_thread::sleep_for(std::chrono::microseconds{50});
    if (__atomic_load_n(is_made_byte(guard), __ATOMIC_ACQUIRE) != 0) {
        __atomic_store_n(is_busy_byte(guard), 0, __ATOMIC_RELEASE);
        return 0;
    }
    begin_static(guard);
    return 1;
}

extern "C" void
__cxa_guard_release(coframe::detail::static_guard* guard) noexcept(coframe::detail::guard_releases_quietly) {
    using namespace coframe::detail;
    end_static(guard, true);
    __atomic_store_n(is_made_byte(guard), 1, __ATOMIC_RELEASE);
    __atomic_store_n(is_busy_byte(guard), 0, __ATOMIC_RELEASE);
}

extern "C" void
__cxa_guard_abort(coframe::detail::static_guard* guard) noexcept(coframe::detail::guard_releases_quietly) {
    using namespace coframe::detail;
    end_static(guard, false);
    __atomic_store_n(is_busy_byte(guard), 0, __ATOMIC_RELEASE);
}

#if COFRAME_HAS_EXCEPTIONS && COFRAME_DETAIL_WORLDS_HOLD_EXCEPTIONS

extern "C" void* __cxa_allocate_exception(std::size_t thrown_size) noexcept {
    using namespace coframe::detail;
    void* block = allocate_exception(exception_header_room + thrown_size);
    return static_cast<char*>(std::memset(block, 0, exception_header_room)) + exception_header_room;
}

extern "C" void __cxa_free_exception(void* thrown) noexcept {
    coframe::detail::free_exception(static_cast<char*>(thrown) - coframe::detail::exception_header_room);
}

// These serve one rethrow, and never outlive it. A static libstdc++ has all four in one object, so they come
// too.
extern "C" __cxa_dependent_exception* __cxa_allocate_dependent_exception() noexcept {
    using namespace coframe::detail;
    void* block = allocate_exception_outside(exception_header_room);
    return static_cast<__cxa_dependent_exception*>(std::memset(block, 0, exception_header_room));
}

extern "C" void __cxa_free_dependent_exception(__cxa_dependent_exception* block) noexcept {
    coframe::detail::free_exception(block);
}

#endif

} // namespace __cxxabiv1
// NOLINTEND(misc-definitions-in-headers)

#endif
