#pragma once

#include "../state/script_table.hpp"

#include <coroutine>
#include <cstring>

// With g++ and clang on these processors, a coroutine's frame begins with the function that resumes it, and
// that is called as any other is. The standard does not promise it, so elsewhere the strand is asked.
#if !defined(COFRAME_DETAIL_KEEP_HANDLE) && (defined(__x86_64__) || defined(__aarch64__)) &&                 \
    !defined(__arm64e__) && !defined(__PTRAUTH__)
#define COFRAME_FRAME_BEGINS_WITH_RESUME
#endif

namespace coframe::detail {

/// Resumes the coroutine, or calls the direct_poll, that an entry of the lane aims at. One call for both
/// costs a mixed crowd one wrong guess of the processor's for each turn, and not two.
#if defined(__clang__)
__attribute__((no_sanitize("function", "cfi-icall")))
#endif
COFRAME_INLINE void
call_directly(const script_table::entry& turn) {
#ifdef COFRAME_FRAME_BEGINS_WITH_RESUME
    decltype(direct_poll::call) call;
    std::memcpy(static_cast<void*>(&call), turn.target, sizeof call);
    call(turn.target);
#else
    if (turn.runner->wait)
        static_cast<direct_poll*>(turn.target)->call(turn.target);
    else
        std::coroutine_handle<>::from_address(turn.target).resume();
#endif
}

} // namespace coframe::detail
