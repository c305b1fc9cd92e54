#pragma once

#include "branches.hpp"
#include "engine.hpp"
#include "teardown.hpp"
#include "zones.hpp"

// One turn of a script in the general form. Most of it is inline, since starting a script and picking one
// both end in it.

namespace coframe::detail {

/// Goes on with a turn in which the waiter has given any answer but resume, or the script was cancelled.
void stay_suspended(engine& core, script& owner, strand& runner, waiter::verdict answer) noexcept;

/// Asks the waiter again, as an observer may have taken what it had been promised. If not, the turn is over.
[[nodiscard]] bool is_still_over(engine& core, script& owner, strand& runner) noexcept;

/// Asks the script's recorder, if it has one, about a wait. False if the wait is not to go on: the recorder
/// has refused it and the script is condemned, or the strand has a new task to run in its place.
[[nodiscard]] bool recorder_lets_pass(engine& core, strand& runner, wait_sort sort, waiter* wait) noexcept;

/// In a handler: keeps an exception from a waiter for the task that awaits it.
void keep_exception(engine& core) noexcept;

/// Keeps a strand of a paused scope until the pause ends.
void set_aside(strand& runner) noexcept;

/// Tells observers of the start of a script that had no name until now.
inline void announce(engine& core, script& record) noexcept {
    if (record.progress != stage::unnamed) return;
    record.progress = stage::started;
    core.tell_of(record, [](observer& listener, const script_info& info) { listener.on_start(info); });
}

/// At a co_await: whether the script is to be destroyed, and so must suspend.
[[nodiscard]] inline bool stops_here(execution& core, const script& owner) noexcept {
    if (owner.fate == cancel_reason::none) return false;
    core.reason = yield_reason::blocked;
    return true;
}

/// Acts on an answer of the runaway_guard.
COFRAME_INLINE void stop_if_runaway(script& owner, cancel_reason answer) noexcept {
    if (answer != cancel_reason::none) [[unlikely]]
        condemn(owner, answer);
}

/// For a strand that has just run.
COFRAME_INLINE void wait_for_next_tick(engine& core, script& owner, strand& runner) noexcept {
    // The lane tells no observer, so its strands would only have to be evicted again.
    if (!core.observers.empty() || !core.fast_lane.take_for_each_tick(owner, runner))
        run_queue::wait_for_next_tick(runner);
}

COFRAME_INLINE void begin_turn(engine& core, script& owner) noexcept {
    owner.busy = true;
    core.skips.progressed = true;
    if (owner.progress == stage::started)
        return core.tell_of(owner,
                            [](observer& listener, const script_info& info) { listener.on_resume(info); });
    owner.progress = stage::unnamed;
    if (owner.has_name()) announce(core, owner);
}

COFRAME_INLINE void end_turn(engine& core, script& owner) noexcept {
    core.current = nullptr;
    core.frame_shift = 0;
    if (core.kept) [[unlikely]]
        core.kept = {};
    if (owner.leaf && owner.fate == cancel_reason::none)
        core.tell_of(owner, [](observer& listener, const script_info& info) { listener.on_suspend(info); });

    if (owner.fate != cancel_reason::none) [[unlikely]]
        destroy(core, owner, script_state::cancelled);
    else if (!owner.leaf)
        conclude(core, owner, core.error ? script_state::failed : script_state::finished);
    else
        owner.busy = false;
    if (core.trail) [[unlikely]]
        core.trail = {};
}

/// Files a strand that has asked for execution::sleep_time. False if it goes straight on, since its credit
/// covers that.
COFRAME_INLINE bool fall_asleep(engine& core, script& owner, strand& runner) noexcept {
    if (core.sleep_time == for_ever) [[unlikely]] {
        runner.become(strand_status::sleeping);
        runner.set_time(for_ever);
        return true;
    }
    const frame_time left = core.sleep_time - runner.time();
    if (!left.is_used_up()) {
        // A wait that lasts until a later tick cannot be part of a runaway, so it is not counted.
        if (!core.fast_lane.take_for_nap(owner, runner, left)) core.queue.put_to_sleep(runner, left);
        return true;
    }
    runner.set_time(runner.time() - core.sleep_time);
    stop_if_runaway(owner, core.guard.count_wait(owner, runner));
    if (&runner == &owner || core.sleep_time == frame_time{} || owner.fate != cancel_reason::none)
        return false;
    as_branch(runner).set_deadline(runner.scope->now() - runner.time());
    return gives_way(core, as_branch(runner));
}

/// Acts on why `runner` gave control back. Gives the strand that goes on at once, if any.
COFRAME_INLINE strand* follow(engine& core, script& owner, strand& runner) noexcept {
    core.current = nullptr;
    if (owner.fate != cancel_reason::none) return nullptr;
    const yield_reason reason = core.reason;
    if (reason == yield_reason::blocked && &runner == &owner) return nullptr;
    if (reason == yield_reason::called) {
        stop_if_runaway(owner, core.guard.count_call(owner));
        return &runner;
    }
    if (reason == yield_reason::returned) {
        if (runner.leaf) return &runner;
        return &runner == &owner ? nullptr : end_branch(core, as_branch(runner));
    }
    if (core.recording.has_recorders) [[unlikely]] {
        const bool is_length = reason == yield_reason::sleeps && core.sleep_time != for_ever;
        if ((is_length || reason == yield_reason::next_frame) &&
            !recorder_lets_pass(core, runner, is_length ? wait_sort::length : wait_sort::other, nullptr))
            return &runner;
    }
    if (reason == yield_reason::sleeps) {
        if (!fall_asleep(core, owner, runner)) return &runner;
    } else if (reason == yield_reason::forked) {
        return start_branch(core, join_of(runner));
    } else if (reason == yield_reason::covered) [[unlikely]] {
        if (!gives_way(core, as_branch(runner))) {
            runner.wait = nullptr;
            return &runner;
        }
    } else if (reason != yield_reason::blocked) {
        runner.set_time({});
        wait_for_next_tick(core, owner, runner);
    }
    return &runner == &owner ? nullptr : after_suspension(core, runner);
}

/// Resumes strands of one script for as long as one leads straight to another, and ends the turn.
COFRAME_INLINE void play(engine& core, script& owner, strand* runner) noexcept {
    while (runner && owner.fate == cancel_reason::none) {
        COFRAME_ASSERT(owner.busy && runner->status() == strand_status::idle);
        core.current = runner;
        core.resume(runner->leaf->coroutine());
        runner = follow(core, owner, *runner);
    }
    end_turn(core, owner);
}

/// Asks the waiter of the running strand. An exception resumes the strand.
COFRAME_INLINE waiter::verdict ask([[maybe_unused]] engine& core, waiter& wait) noexcept {
#if COFRAME_HAS_EXCEPTIONS
    try {
        return wait.poll();
    } catch (...) {
        keep_exception(core);
        return waiter::verdict::resume;
    }
#else
    return wait.poll();
#endif
}

/// Goes on with a turn in which the strand's waiter, if it has one, has answered.
COFRAME_INLINE void follow_verdict(engine& core, script& owner, strand& runner,
                                   waiter::verdict answer) noexcept {
    core.current = nullptr;
    if (answer != waiter::verdict::resume || owner.fate != cancel_reason::none)
        return stay_suspended(core, owner, runner, answer);
    const bool is_observed = !core.observers.empty();
    begin_turn(core, owner);
    if (!runner.wait)
        core.delta = runner.scope->last_delta();
    else if (is_observed && !is_still_over(core, owner, runner))
        return;
    runner.wait = nullptr;
    const bool is_bare = !runner.leaf && owner.fate == cancel_reason::none;
    play(core, owner, is_bare ? end_branch(core, as_branch(runner)) : &runner);
}

COFRAME_INLINE void take_turn_even_if_paused(engine& core, script& owner, strand& runner) noexcept {
    owner.busy = true;
    const script_zone zone{core, owner};
    core.current = &runner;
    follow_verdict(core, owner, runner, runner.wait ? ask(core, *runner.wait) : waiter::verdict::resume);
}

/// For a strand that has been taken out of the run queue.
COFRAME_INLINE void take_turn(engine& core, script& owner, strand& runner) noexcept {
    if (scope_of(owner).is_paused) [[unlikely]]
        return set_aside(runner);
    take_turn_even_if_paused(core, owner, runner);
}

// The same as play() and take_turn(), for the rarer callers.
void play_on(engine& core, script& owner, strand* runner) noexcept;
void take_turn_apart(engine& core, script& owner, strand& runner) noexcept;

} // namespace coframe::detail
