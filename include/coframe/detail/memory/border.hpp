#pragma once

#include <atomic>
#include <cstddef>

#if defined(__GNUC__)
#define COFRAME_DETAIL_PURE __attribute__((pure))
#else
#define COFRAME_DETAIL_PURE
#endif

// The border between a rewindable world and all else. An object is on the side where its memory is, and the
// calling thread is inside a world while it runs that world's with(). `what` names the object or the feature
// for the message, with its article: "a scheduler", "an event".

namespace coframe::detail {

extern constinit std::atomic<std::size_t> world_count;

/// Counts a world that is made or destroyed, on any thread.
void count_world(bool is_made) noexcept;

/// While this is false, each check below costs one load and one branch.
[[nodiscard]] inline bool any_world_exists() noexcept {
#if defined(_MSC_VER)
    return true; // a DLL's variables are out of its users' reach
#else
    return world_count.load(std::memory_order_relaxed) != 0;
#endif
}

[[nodiscard]] COFRAME_DETAIL_PURE bool lies_across_border(const void* object) noexcept;
[[nodiscard]] COFRAME_DETAIL_PURE bool has_entered_world() noexcept;
[[noreturn]] void refuse_crossing(const char* what);
[[noreturn]] void abort_crossing(const char* what) noexcept;
[[noreturn]] void refuse_in_world(const char* what);

[[nodiscard]] inline bool is_inside_world() noexcept {
    return any_world_exists() && has_entered_world();
}

/// Whether the thread is in any world's with(), though it may be within outside_rewind there.
[[nodiscard]] bool is_within_with() noexcept;

/// Whether `object` is on another side than the caller. A local variable that was made since the thread
/// entered a world is inside it. Null is on every side.
[[nodiscard]] inline bool is_across_border(const void* object) noexcept {
    return any_world_exists() && lies_across_border(object);
}

/// Throws std::logic_error if `object` is on another side than the caller.
inline void require_same_side(const void* object, const char* what) {
    if (is_across_border(object)) [[unlikely]]
        refuse_crossing(what);
}

/// The same for calls that cannot throw: prints the message and aborts.
inline void require_same_side_or_abort(const void* object, const char* what) noexcept {
    if (is_across_border(object)) [[unlikely]]
        abort_crossing(what);
}

/// Throws std::logic_error inside a world, for what cannot be rewound.
inline void refuse_inside_world(const char* what) {
    if (is_inside_world()) [[unlikely]]
        refuse_in_world(what);
}

} // namespace coframe::detail
