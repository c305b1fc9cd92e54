#include "../run/turns.hpp"

#include <coframe/detail/scheduler/waiter.hpp>

#include <span>
#include <utility>

// The interface that waits have to the scheduler.

namespace coframe::detail {

COFRAME_APART static bool begin_with_care(execution& runtime, waiter& wait, wait_sort sort) noexcept {
    engine& core = enter(runtime);
    strand& runner = *core.current;
    script& owner = owner_of(runner);
    stop_if_runaway(owner, core.guard.count_wait(owner, runner));
    const bool passes = !core.recording.has_recorders || recorder_lets_pass(core, runner, sort, &wait);
    return !stops_here(core, owner) && passes;
}

/// Counts the running strand's wait. False if it needs begin_with_care().
COFRAME_INLINE static bool begins_plainly(execution& runtime) noexcept {
    const engine& core = engine_of(runtime);
    strand& runner = *core.current;
    script& owner = owner_of(runner);
    // A count that is past its limit stays so, and is asked for again there.
    return !runner.is_in_lane() && !core.recording.has_recorders && owner.fate == cancel_reason::none &&
           core.guard.count_wait(owner, runner) == cancel_reason::none;
}

COFRAME_INLINE static void block_on(execution& runtime, strand& runner, waiter& wait) noexcept {
    runner.wait = &wait;
    runner.become(strand_status::blocked);
    runner.set_time({});
    runtime.reason = yield_reason::blocked;
}

bool waiter::begin(promise_base& caller, wait_sort sort) noexcept {
    strand_ = caller.runtime->current;
    return begins_plainly(*caller.runtime) || begin_with_care(*caller.runtime, *this, sort);
}

bool waiter::block() noexcept {
    block_on(runtime_of(*strand_), *strand_, *this);
    return true;
}

COFRAME_APART static bool begin_blocked_with_care(execution& runtime, waiter& wait) noexcept {
    strand& runner = *runtime.current;
    begin_with_care(runtime, wait, wait_sort::other) ? block_on(runtime, runner, wait) : wait.unlink();
    return true;
}

bool waiter::begin_blocked(promise_base& caller) noexcept {
    execution& runtime = *caller.runtime;
    strand& runner = *runtime.current;
    strand_ = &runner;
    if (!begins_plainly(runtime)) [[unlikely]]
        return begin_blocked_with_care(runtime, *this);
    block_on(runtime, runner, *this);
    return true;
}

bool waiter::block_until_next_tick() noexcept {
    strand_->wait = this;
    runtime_of(*strand_).reason = yield_reason::polls;
    return true;
}

bool waiter::yield_to_earlier_deadlines() noexcept {
    COFRAME_ASSERT(is_in_branch() && deadline() != for_ever);
    strand_->wait = this;
    runtime_of(*strand_).reason = yield_reason::covered;
    return true;
}

void waiter::end_direct_poll() const noexcept {
    runtime_of(*strand_).reason = yield_reason::wait_over;
}

bool waiter::block_for_ever() noexcept {
    block();
    abandon();
    return true;
}

/// For a strand that is asked in each tick, if it has not been woken already.
COFRAME_APART static void wake_early(strand& runner) noexcept {
    if (runner.is_in_lane()) enter(runner).fast_lane.evict(owner_of(runner));
    if (runner.status() == strand_status::next_tick) queue_of(runner).make_ready(runner);
}

COFRAME_INLINE static void wake_strand(strand& runner) noexcept {
    runner.status() == strand_status::blocked ? queue_of(runner).make_ready(runner) : wake_early(runner);
}

void waiter::wake() noexcept {
    unlink();
    wake_strand(*strand_);
}

void wake_batch::flush() noexcept {
    std::span<strand* const> left{strands_, std::exchange(size_, 0)};
    for (const strand* runner : left) COFRAME_PREFETCH(runner);
    while (!left.empty()) {
        const std::size_t woken = queue_of(*left.front()).make_neighbours_ready(left);
        if (woken == 0) wake_strand(*left.front());
        left = left.subspan(woken == 0 ? 1 : woken);
    }
}

void waiter::abandon() noexcept {
    abandoned_ = true;
    wake();
}

bool waiter::is_paused() const noexcept {
    return scope_of(*strand_).is_paused;
}

void waiter::park() noexcept {
    if (strand_->status() == strand_status::blocked) scope_of(*strand_).parked.push_back(*strand_);
}

void waiter::rethrow_if_failed() const {
    runtime_of(*strand_).rethrow_if_failed();
}

void waiter::leave_kept(ref<counted> values) const noexcept {
    runtime_of(*strand_).kept = std::move(values);
}

void forgive_waits(strand& runner) noexcept {
    owner_of(runner).waits = 0;
}

void report_failure(strand& runner, std::exception_ptr error) noexcept {
    engine& core = enter(runner);
    const reentry_guard inside{core};
    core.failures.report(owner_of(runner).name(), core.frame, std::move(error));
}

const ref<inbox>& inbox_of(const promise_base& caller) {
    ref<inbox>& mail = enter(caller).hooks.mail;
    if (!mail) mail = ref<inbox>{new inbox};
    return mail;
}

void idle_hook::request(const strand& in_scheduler_of) noexcept {
    if (!is_linked()) enter(in_scheduler_of).hooks.when_idle.push_back(*this);
}

} // namespace coframe::detail
