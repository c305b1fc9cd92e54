#pragma once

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

    /// The running strand has made or awaits a subscription that no journal saves, or has blocked a gate.
    /// The claim is null if it has tried for a semaphore in vain.
    virtual void note_subscription(const strand& runner, counted& box) noexcept = 0;
    virtual void note_hold(const strand& runner, counted* claim) noexcept = 0;

    /// True if nobody else is to be told. A callee's failure goes to its caller in any case.
    [[nodiscard]] virtual bool takes_failure(const script_failure& failure) = 0;
};

/// For a script that is about to be launched in that scope.
void record_with(script& record, recorder& keeper, const scope_state& home);

[[nodiscard]] recorder* recorder_of(const strand& runner) noexcept;

/// The strand whose code this thread is running, if its script has a recorder. Null inside a rewindable
/// world, whose memory no recorder may link to.
[[nodiscard]] const strand* recorded_strand() noexcept;

/// For the running strand.
void leave_lane(const strand& runner) noexcept;

/// The until() that the running strand is about to await does not test its condition before the next tick.
void omit_next_test(const strand& runner) noexcept;

/// From outside the scheduler: gives a turn to a strand that is ready, even if it is paused, and to no other.
void resume_now(strand& runner) noexcept;

/// The same for a script's first turn, if a pause has held that up.
void start_now(script& record) noexcept;

/// While this is on, a skip that a script of the scope's scheduler asks for does nothing.
void drop_skips(const scope_state& home, bool is_on) noexcept;

/// Null unless the scope's scheduler is running a strand.
[[nodiscard]] const strand* strand_running_in(const scope_state& home) noexcept;

[[nodiscard]] bool is_flushing(const strand& runner) noexcept;

/// Whether its own script, which may be a callee, has been cancelled.
[[nodiscard]] bool is_cancelled(const strand& runner) noexcept;

/// Whether a branch of its script is being destroyed because it was abandoned.
[[nodiscard]] bool is_abandoning(const strand& runner) noexcept;

/// How the script stands that a strand awaits through scope::run.
struct callee_view {
    script* record;
    script_state state;
    bool has_started;
    ref<scope_state> home; // while it runs
    counted* result;
    std::exception_ptr error;
};

[[nodiscard]] callee_view callee_of(const strand& caller) noexcept;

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

/// What the scheduler's advance() carries. Null once the scheduler is gone.
[[nodiscard]] double* time_carried(const scope_state& home) noexcept;

} // namespace coframe::detail
