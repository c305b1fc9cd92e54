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

using turn_function = decltype(direct_poll::call);

/// What resumes the coroutine, or calls the direct_poll, that an entry of the lane aims at. For the kinds of
/// turn that begin with no such call, it means nothing.
COFRAME_INLINE turn_function function_of(const script_table::entry& turn,
                                         [[maybe_unused]] lane_turn kind) noexcept {
#ifdef COFRAME_FRAME_BEGINS_WITH_RESUME
    turn_function function;
    std::memcpy(static_cast<void*>(&function), turn.target, sizeof function);
    return function;
#else
    if ((kind == lane_turn::direct || kind == lane_turn::pair) && turn.runner->wait)
        return static_cast<direct_poll*>(turn.target)->call;
    return [](void* frame) { std::coroutine_handle<>::from_address(frame).resume(); };
#endif
}

} // namespace coframe::detail
