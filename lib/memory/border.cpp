#include "../support/hints.hpp"
#include "sanitizer.hpp"
#include "side.hpp"
#include "world_ledger.hpp"
#include "world_map.hpp"

#include <coframe/detail/memory/border.hpp>
#include <coframe/detail/support/errors.hpp>

#include <array>
#include <cstdio>
#include <functional>

namespace coframe::detail {

constinit std::atomic<std::size_t> world_count = 0;
constinit thread_local side this_side;
constinit thread_local std::size_t with_depth = 0;

void count_world(bool is_made) noexcept {
    is_made ? ++world_count : --world_count;
}

namespace {

COFRAME_APART bool is_local_since_entry(const void* object) noexcept {
#if defined(COFRAME_POISONS)
    // The sanitizer keeps variables off the stack, and knows where each would have been.
    if (const void* real = __asan_addr_is_in_fake_stack(__asan_get_current_fake_stack(),
                                                        const_cast<void*>(object), nullptr, nullptr))
        return std::less<>{}(real, this_side.stack);
#endif
#if defined(__GNUC__)
    const void* here = __builtin_frame_address(0);
#else
    const void* here = &object;
#endif
    return !std::less<>{}(object, here) && std::less<>{}(object, this_side.stack);
}

// It is not a string, since a world may be full.
using border_message = std::array<char, 320>;

border_message describe_crossing(const char* what) noexcept {
    border_message message{};
    std::snprintf(message.data(), message.size(),
                  this_side.heap
                      ? "%s from outside this rewindable world is used inside it; make it inside, or "
                        "use it within outside_rewind"
                      : "%s that belongs to a rewindable world is used outside it; do that within the "
                        "world's with(), and not through get() or within outside_rewind",
                  what);
    return message;
}

} // namespace

bool lies_across_border(const void* object) noexcept {
    const side& mine = this_side;
    if (mine.holds(object) || !object) return false;
    return mine.heap ? !is_local_since_entry(object) : world_map::has(object);
}

void require_outside_to_free(const void* block) noexcept {
    if (this_side.heap && !this_side.ledger->has_made_static)
        fatal("memory from outside a rewindable world is freed inside it; change what is not the world's "
              "within outside_rewind, and copy values into a world, rather than move them");
    if (world_map::has(block))
        fatal("memory of a rewindable world is freed outside it; whatever is allocated in with() belongs to "
              "the world, so fill logs, caches and statics within outside_rewind");
}

bool has_entered_world() noexcept {
    return this_side.heap != nullptr;
}

bool is_within_with() noexcept {
    return with_depth != 0;
}

void refuse_crossing(const char* what) {
    wrong_state(describe_crossing(what).data());
}

void abort_crossing(const char* what) noexcept {
    fatal(describe_crossing(what).data());
}

void refuse_in_world(const char* what) {
    border_message message{};
    std::snprintf(
        message.data(), message.size(),
        "%s cannot be rewound, so it cannot be used inside a rewindable world; keep it outside, and "
        "reach it with outside_rewind",
        what);
    wrong_state(message.data());
}

} // namespace coframe::detail
