#include "turns.hpp"

#include <coframe/detail/scheduler/recorder.hpp>

#include <utility>

namespace coframe::detail {

bool is_still_over(engine& core, script& owner, strand& runner) noexcept {
    if (owner.fate != cancel_reason::none || core.error) return true;
    const waiter::verdict answer = runner.wait->confirm();
    if (answer == waiter::verdict::resume) return true;
    runner.become(strand_status::blocked);
    if (answer == waiter::verdict::abandon) runner.wait->abandon();
    end_turn(core, owner);
    return false;
}

void stay_suspended(engine& core, script& owner, strand& runner, waiter::verdict answer) noexcept {
    if (owner.fate != cancel_reason::none) {
        if (answer == waiter::verdict::resume || answer == waiter::verdict::go_next_tick)
            core.skips.progressed = true;
        return destroy(core, owner, script_state::cancelled);
    }
    if (answer == waiter::verdict::abandon) return abandon(core, owner, runner);

    if (answer == waiter::verdict::keep_waiting)
        runner.become(strand_status::blocked);
    else
        wait_for_next_tick(core, owner, runner);
    if (answer == waiter::verdict::go_next_tick) {
        begin_turn(core, owner);
        end_turn(core, owner);
    } else {
        owner.busy = false;
    }
}

bool recorder_lets_pass(engine& core, strand& runner, wait_sort sort, waiter* wait) noexcept {
    script& owner = owner_of(runner);
    recorder* keeper = recorder_of(runner);
    if (!keeper || sort == wait_sort::combinator || owner.fate != cancel_reason::none) return true;
    promise_base* stand_in = nullptr;
    if (std::exception_ptr refusal =
            exception_from([&] { stand_in = keeper->on_wait(runner, sort, wait); })) {
        fail_script(runner, std::move(refusal));
        return false;
    }
    if (!stand_in) return true;
    stand_in->start_in(*runner.leaf);
    stand_in->parent = std::exchange(runner.leaf, stand_in);
    core.reason = yield_reason::called;
    return false;
}

COFRAME_RARE void keep_exception(engine& core) noexcept {
    core.error = std::current_exception();
    core.trail = failure_trail::note(*core.current, core.error);
}

void set_aside(strand& runner) noexcept {
    runner.become(strand_status::held);
    scope_of(runner).parked.push_back(runner);
    if (runner.wait && runner.wait->step_aside()) runner.become(strand_status::blocked);
}

void play_on(engine& core, script& owner, strand* runner) noexcept {
    play(core, owner, runner);
}

void take_turn_apart(engine& core, script& owner, strand& runner) noexcept {
    take_turn(core, owner, runner);
}

} // namespace coframe::detail
