#include "teardown.hpp"

#include "callers.hpp"
#include "starts.hpp"
#include "turns.hpp"

#include <coframe/detail/scheduler/recorder.hpp>

#include <utility>

namespace coframe::detail {
namespace {

/// What has to go before the strand's own tasks can: its rightmost branch, or the script that it has called.
strand* next_to_dismantle(engine& core, strand& runner) noexcept {
    if (runner.has_branches) {
        join& siblings = join_of(runner);
        for (; siblings.size != 0; --siblings.size, core.queue.remove_branches(1))
            if (branch& last = siblings.branches[siblings.size - 1]; last.status() != strand_status::ended)
                return &last;
        runner.has_branches = false;
    }
    const waiter* wait = std::exchange(runner.wait, nullptr);
    script* callee = wait ? wait->callee() : nullptr;
    if (!callee || callee->busy || &engine_of(*callee) != &core) return nullptr;
    condemn(*callee, cancel_reason::cancelled);
    callee->busy = true;
    if (!core.observers.empty()) open_zone(core, *callee);
    return callee;
}

void destroy_tasks(engine& core, strand& runner) noexcept {
    if (!runner.leaf) return;
    core.guard.act_for(owner_of(runner));
    const promise_base* const outer = core.cut_short;
    while (promise_base* task = runner.leaf) {
        runner.leaf = task->parent;
        core.cut_short = task;
        task->coroutine().destroy();
    }
    core.cut_short = outer;
}

bool recorder_takes_failure(const engine& core, const script& record) noexcept {
    recorder* keeper = recorder_of(record);
    return keeper &&
           keeper->takes_failure(failure_of(record.name(), core.frame, core.error, core.trail.get()));
}

COFRAME_RARE void pass_failure_on(engine& core, script& record) noexcept {
    const bool is_taken = recorder_takes_failure(core, record);
    if (record.extras() && record.extras()->caller) {
        record.extras()->error = std::exchange(core.error, nullptr);
        record.extras()->trail = core.trail;
    } else if (is_taken) {
        core.error = nullptr;
    } else {
        core.failures.report(record.name(), core.frame, std::exchange(core.error, nullptr), core.trail.get());
    }
}

/// For its handles. Short of memory they do without.
COFRAME_RARE void keep_failure(const engine& core, script& record) noexcept {
    if (record.refs > 1) exception_from([&] { record.need_extras().failure = core.error; });
}

void end_abandoned(engine& core, script& owner, const strand& lost) noexcept {
    // So that a restart from one of its destructors waits for the others.
    condemn(owner, cancel_reason::cancelled);
    if (!core.failures.hears_of_abandoned()) return destroy(core, owner, script_state::abandoned);

    const ref<script> keep{&owner};
    const ref<failure_trail> trail = failure_trail::note(lost, nullptr);
    destroy(core, owner, script_state::abandoned);
    core.guard.act_for(owner);
    core.failures.report_abandoned(owner.name(), core.frame, trail.get());
}

} // namespace

void dismantle(engine& core, strand& top) noexcept {
    COFRAME_ASSERT(!core.current && owner_of(top).busy);
    for (strand* runner = &top;;) {
        withdraw(core, *runner);
        if (strand* inner = next_to_dismantle(core, *runner)) {
            runner = inner;
            continue;
        }
        destroy_tasks(core, *runner);

        if (runner == &top) return;
        if (is_branch(*runner)) {
            runner = forker_of(*runner);
        } else {
            script& callee = owner_of(*runner);
            runner = callee.extras()->caller;
            const bool is_in_zone = callee.extras()->zone_told_to != 0;
            conclude(core, callee, script_state::cancelled);
            if (is_in_zone) close_zone(core, callee);
        }
    }
}

void abandon(engine& core, script& owner, strand& runner) noexcept {
    core.skips.progressed = true;
    for (strand* lost = &runner; is_branch(*lost); lost = forker_of(*lost)) {
        join& siblings = *as_branch(*lost).parent;
        const branch_loss loss = siblings.policy->loss_of(
            siblings, static_cast<std::size_t>(&as_branch(*lost) - siblings.branches));
        if (loss == branch_loss::spreads) continue;
        --siblings.live;
        const script* const outer = std::exchange(core.recording.abandoning, &owner);
        dismantle(core, *lost);
        core.recording.abandoning = outer;
        if (owner.fate != cancel_reason::none) return destroy(core, owner, script_state::cancelled);
        if (loss == branch_loss::drops_out) {
            owner.busy = false;
            return;
        }
        begin_turn(core, owner);
        return play_on(core, owner, end_join(core, siblings, join::no_winner, {}));
    }
    end_abandoned(core, owner, runner);
}

void destroy(engine& core, script& record, script_state outcome) noexcept {
    if (record.extras() && outcome == script_state::cancelled && !core.error && waits_for_callee(record))
        return;
    record.busy = true;
    const script_zone zone{core, record};
    if (record.fate == cancel_reason::refused && !core.error) [[unlikely]] {
        core.error = record.extras()->failure;
        core.trail = std::move(record.extras()->trail);
    } else if (record.fate > cancel_reason::cancelled && !core.error) [[unlikely]] {
        core.error = exception_from([&] { runaway_guard::explain(record.fate); });
        core.trail = failure_trail::note(record, core.error);
    }
    record.leaf ? dismantle(core, record) : withdraw(core, record);
    conclude(core, record, core.error ? script_state::failed : outcome);
    if (core.trail) [[unlikely]]
        core.trail = {};
}

void conclude(engine& core, script& record, script_state outcome) noexcept {
    COFRAME_ASSERT(!record.leaf && record.state == script_state::running && outcome != script_state::running);
    const bool was_dying = record.fate != cancel_reason::none;
    if (outcome != script_state::finished || !record.annex.empty()) core.guard.act_for(record);
    if (outcome != script_state::finished) record.drop_result();
    if (outcome == script_state::failed) keep_failure(core, record);
    announce(core, record);

    scope_state& home = scope_of(record);
    core.queue.table().remove(record);
    home.remove(record);
    record.scope = nullptr;
    record.state = outcome;

    script_extras* const extras = record.extras();
    if (extras) [[unlikely]] {
        while (waiter* joiner = extras->joiners.front()) joiner->wake();
        extras->unlink();
    }
    core.tell_of(record,
                 [outcome](observer& listener, const script_info& info) { listener.on_end(info, outcome); });
    if (outcome == script_state::failed) [[unlikely]]
        pass_failure_on(core, record);
    if (extras) [[unlikely]] {
        if (extras->closes_scope) close(core, home);
        release_callers(record);
    }
    if (was_dying) start_restarts(core, home);
    home.refs > 1 ? static_cast<void>(--home.refs) : release(home);
    release(record);
}

} // namespace coframe::detail
