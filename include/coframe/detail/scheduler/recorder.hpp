#pragma once

#include <coframe/detail/scheduler/recording.hpp>
#include <coframe/detail/scheduler/spawner.hpp>
#include <coframe/detail/scheduler/waiter.hpp>
#include <coframe/script_error.hpp>

#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <string_view>

// What a component needs that saves scripts and brings them back to where they were.

namespace coframe::detail {

/// Is asked about a script, and about those that it starts through scope::run.
class recorder : public counted {
public:
    /// Comes before each wait, whether or not that would suspend, but for `never` and combinators without a
    /// timer. `wait` is null for next_frame and for a length, which is then in execution::sleep_time.
    ///
    /// It gives null to let the wait go on, or a task that has not started, which the strand then runs in the
    /// wait's place. A combinator's wait cannot be replaced. An exception fails the script. A strand that
    /// waits just as it did the last time is asked about only if leave_lane() was called in between.
    [[nodiscard]] virtual promise_base* on_wait(strand& runner, wait_sort sort, waiter* wait) = 0;

    /// The running strand has made a subscription. `carry` is carry_parcel for the type of its values.
    virtual void on_subscribe(strand& runner, counted& box, void (*carry)(value_port&)) = 0;

    /// It has blocked a gate. The claim is null if it has tried for a semaphore in vain.
    virtual void on_hold(strand& runner, counted* claim) noexcept = 0;

    /// Its innermost task, which is an endless loop, is about to begin a lap.
    virtual void on_lap(strand& runner, const lap_start& lap) = 0;

    /// The name of the innermost step that the strand is in, if any.
    [[nodiscard]] virtual std::string_view step_around(const strand& runner) const noexcept = 0;

    /// What its scripts add to the scheduler's frame, so that their count goes on from a save.
    [[nodiscard]] virtual std::uint64_t frame_offset() const noexcept = 0;

    /// Whether a load is putting another run in the place of this one, whose pending failures then go with
    /// it.
    [[nodiscard]] virtual bool is_being_replaced() const noexcept = 0;

    /// True if nobody else is to be told. A callee's failure goes to its caller in any case.
    [[nodiscard]] virtual bool takes_failure(const script_failure& failure) = 0;
};

/// For a script that is about to be launched in that scope.
void record_with(script& record, recorder& keeper, const scope_state& home);

[[nodiscard]] recorder* recorder_of(const strand& runner) noexcept;

/// For the running strand.
void leave_lane(const strand& runner) noexcept;

/// Has the running strand's script fail as soon as it suspends or returns, where it cannot catch the error.
void fail_script(strand& runner, std::exception_ptr error) noexcept;

/// Gives a turn to a strand that is ready, even if it is paused, and to no other. No strand may be running.
void resume_now(strand& runner) noexcept;

/// The same for a script's first turn, if a pause has held that up.
void start_now(script& record) noexcept;

/// Says whether the scope's scheduler is in a replay, in which a skip or a flush that a script asks for does
/// nothing. Gives whether it was.
bool set_replaying(const scope_state& home, bool is_on) noexcept;

/// Null unless the scope's scheduler is running a strand.
[[nodiscard]] const strand* strand_running_in(const scope_state& home) noexcept;

[[nodiscard]] bool is_flushing(const strand& runner) noexcept;

/// Whether it is a branch, or the callee of one, and those to its right have not begun.
[[nodiscard]] bool is_starting(const strand& runner) noexcept;

/// Whether a branch of its script is being destroyed because it was abandoned.
[[nodiscard]] bool is_abandoning(const strand& runner) noexcept;

/// How the script of a scope::run stands. It changes nothing.
struct callee_view {
    script_state state;
    bool has_started;
    scope_state* home; // while it runs
};

[[nodiscard]] callee_view view_of(const script& callee) noexcept;
void cancel_callee(script& callee) noexcept;

/// The strand's script if that is the callee of a scope::run, or else null.
[[nodiscard]] script* callee_with(strand& runner) noexcept;

/// Whether it has been cancelled, and is destroyed as soon as its code stops running.
[[nodiscard]] bool is_condemned(const script& record) noexcept;

/// Lets a recorder suspend any waiter, as that would itself.
struct waiter_access {
    static bool block(waiter& wait, promise_base& caller) noexcept {
        return !wait.begin(caller) || wait.block();
    }

    static bool block_until_next_tick(waiter& wait, promise_base& caller) noexcept {
        return !wait.begin(caller) || wait.block_until_next_tick();
    }

    /// For one that is not going to begin, and whose resume() needs its strand.
    static void place_on(waiter& wait, strand& runner) noexcept { wait.strand_ = &runner; }

    [[nodiscard]] static bool is_abandoned(const waiter& wait) noexcept { return wait.abandoned_; }
};

/// What a scope has that no public call gives in full.
struct scope_view {
    frame_time time;
    std::uint32_t phase;        // its local_clock's
    std::optional<float> delta; // of the last tick, unless that was one frame at speed 1
    std::size_t pauses;
    std::size_t scales;
    double scale; // their product
    const scope_state* parent;
};

[[nodiscard]] scope_view view_of(const scope_state& home) noexcept;

/// Its effective speed.
[[nodiscard]] double pace_of(const scope_state& home) noexcept;

/// For a scope that has no script of its own. The last two are as in a scope_view.
void set_scope_time(scope_state& home, frame_time time, std::optional<float> delta) noexcept;

/// For a scope that has its speed.
void set_scope_phase(scope_state& home, std::uint32_t phase) noexcept;

/// Calls `visit` for each scope within `top` that has a script with no recorder.
void for_each_unrecorded(const scope_state& top, const std::function<void(const scope_state&)>& visit);

/// Calls `visit` for each waiter that a strand of the scheduler is suspended in, with whether its script is
/// within `top`. It changes nothing.
void for_each_wait(const scope_state& top, const std::function<void(const strand&, waiter&, bool)>& visit);

/// What the scheduler's advance() carries. Null once the scheduler is gone.
[[nodiscard]] double* time_carried(const scope_state& home) noexcept;

} // namespace coframe::detail
