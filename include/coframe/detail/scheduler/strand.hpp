#pragma once

#include <coframe/assert.hpp>
#include <coframe/detail/memory/ref.hpp>
#include <coframe/detail/support/list.hpp>
#include <coframe/detail/time/local_clock.hpp>
#include <coframe/script_state.hpp>

#include <coroutine>
#include <cstdint>
#include <exception>

namespace coframe::detail {

struct promise_base;
class lane_signal;
class waiter;

/// The part of a scope that waits may read.
using scope_pace = local_clock;

enum class strand_status : std::uint8_t {
    idle,      // not started, or running
    ready,     // among those that the scheduler picks from
    held,      // ready, but in a paused scope
    postponed, // it starts when a restart's old scripts are gone, or when a skip is over
    sleeping,  // until the deadline in `time`
    next_tick, // in its timeline's list for the next tick
    blocked,   // until its waiter is woken
    forked,    // until its branches are done
    ended,     // or withdrawn: it never runs again
    // A strand that runs straight from the lane keeps one of these meanwhile.
    napping,   // for a few ticks, in the lane
    each_tick, // next_tick, in the lane
    listening, // blocked on a lane_signal, in the lane
};

[[nodiscard]] constexpr bool may_become(strand_status from, strand_status to) noexcept {
    using enum strand_status;
    if (to == ended) return true;
    switch (from) {
    case idle: return to != idle;
    case ready:
    case postponed:
    case forked: return to == idle;
    case held: return to == ready || to == blocked;
    case sleeping:
    case next_tick: return to == ready;
    case blocked: return to == ready || to == listening;
    case listening: return to == idle || to == blocked;
    case napping: return to == idle || to == sleeping;
    case each_tick: return to == idle || to == ready || to == next_tick;
    case ended: break;
    }
    return false;
}

/// Why a script is to be destroyed as soon as none of its code is running.
enum class cancel_reason : std::uint8_t { none, cancelled, refused, too_many_waits, too_many_calls };

enum class stage : std::uint8_t {
    unstarted,
    unnamed, // it has started, but observers are not told until its callable has made a task
    started,
};

/// One thread of a script's control: the script itself, or a branch. It is a stack of tasks, of which `leaf`
/// is the innermost, and fills one cache line. The link is for whichever list its status puts it in.
struct strand : link<> {
    static constexpr std::uint32_t no_slot = UINT32_MAX;

    promise_base* leaf = nullptr;
    scope_pace* scope = nullptr;
    waiter* wait = nullptr;
    std::int64_t time_frames = 0;
    std::uint32_t time_part = 0;
    std::uint32_t slot = no_slot; // a script's place in the table; a branch has none
    bool has_branches = false;    // then `wait` is their join
    // These are a script's. They are here because most turns read them.
    bool busy = false;                      // its code, or one of its destructors, is running
    bool swept = false;                     // a cancel of its scope has come to it
    mutable std::uint8_t function_size = 0; // of the readable part of its function's name, once that is known
    cancel_reason fate = cancel_reason::none;
    stage progress = stage::unstarted;
    script_state state = script_state::running;

    [[nodiscard]] strand_status status() const noexcept { return status_; }
    [[nodiscard]] bool is_in_lane() const noexcept { return status_ >= strand_status::napping; }

    /// The only way in which a status changes.
    void become(strand_status next) noexcept {
        COFRAME_ASSERT(may_become(status_, next));
        status_ = next;
    }

    /// The deadline while it is `sleeping`, and otherwise its credit: in a nap, the one that it will wake
    /// with.
    [[nodiscard]] frame_time time() const noexcept { return {time_frames, time_part}; }
    void set_time(frame_time value) noexcept {
        time_frames = value.frames;
        time_part = value.part;
    }

private:
    strand_status status_ = strand_status::idle;
};

/// Why a coroutine gave control back. The scheduler loops on this rather than have one coroutine resume
/// another, so the native stack stays flat at any optimisation level.
enum class yield_reason : std::uint8_t {
    called,     // it has awaited a task, which is the new leaf
    returned,   // to the new leaf, or to none
    next_frame, // unless it has noted another
    sleeps,     // for execution::sleep_time
    polls,      // its waiter is to be asked in each tick
    blocked,
    forked,
    covered,   // it is a branch, and its waiter's deadline has passed already
    listens,   // to execution::signal, and it is still in the lane
    wait_over, // a direct_poll says that its wait has ended
};

/// The length of a sleep that never ends, and the deadline of one. Such a sleeper is in no list.
inline constexpr frame_time for_ever{std::int64_t{1} << 62, 0};

/// The part of a scheduler that a running coroutine touches.
struct execution {
    strand* current = nullptr;
    yield_reason reason = yield_reason::blocked;
    float delta = 0; // for the strand whose wait for the next frame has just ended
    frame_time sleep_time;
    lane_signal* signal = nullptr; // the last that a wait began on
    std::uint64_t frame = 0;
    /// An exception on its way to the task that will be resumed next.
    std::exception_ptr error;
    /// The values that an event has kept for the running strand. They travel as credit does, and since a wait
    /// that suspends drops them, none outlast a turn.
    ref<counted> kept;
    std::int64_t longest_wait = 0;           // in frames
    const promise_base* cut_short = nullptr; // the task that is being destroyed at a co_await

    /// What a recorder adds to the frame that a next_frame gives. It lasts until the end of the turn.
    std::uint64_t frame_shift = 0;

    /// Every resume is made so, and `co_await next_frame` then has no reason to write.
    void resume(std::coroutine_handle<> coroutine) noexcept {
        reason = yield_reason::next_frame;
        coroutine.resume();
    }

    void rethrow_if_failed() {
        if (error) [[unlikely]]
            rethrow();
    }

private:
    [[noreturn]] void rethrow();
};

} // namespace coframe::detail
