#include "../run/teardown.hpp"
#include "../run/turns.hpp"

#include <coframe/detail/scheduler/call_wait.hpp>
#include <coframe/detail/scheduler/recorder.hpp>
#include <coframe/detail/scheduler/strand_queries.hpp>

namespace coframe::detail {

void record_with(script& record, recorder& keeper, const scope_state& home) {
    record.need_extras().recorded_by = ref<counted>{&keeper};
    if (home.runtime) enter(home).recording.has_recorders = true;
}

recorder* recorder_of(const strand& runner) noexcept {
    const script_extras* extras = owner_of(runner).extras();
    return extras ? static_cast<recorder*>(extras->recorded_by.get()) : nullptr;
}

strand* recorded_strand() noexcept {
    strand* runner = this_threads.scheduler ? this_threads.scheduler->current : nullptr;
    return runner && recorder_of(*runner) && !is_across_border(runner) ? runner : nullptr;
}

bool is_in_replay() noexcept {
    return this_threads.scheduler &&
           static_cast<const engine&>(*this_threads.scheduler).recording.is_replaying;
}

void tell_of_lap(strand& runner, const lap_start& lap) {
    recorder_of(runner)->on_lap(runner, lap);
}

void leave_lane(const strand& runner) noexcept {
    enter(runner);
}

void fail_script(strand& runner, std::exception_ptr error) noexcept {
    enter(runner);
    script& owner = owner_of(runner);
    if (owner.fate != cancel_reason::none) return;
    owner.extras()->trail = failure_trail::note(runner, error);
    owner.extras()->failure = std::move(error);
    condemn(owner, cancel_reason::refused);
}

void resume_now(strand& runner) noexcept {
    engine& core = enter(runner);
    COFRAME_ASSERT(!core.current);
    if (!core.is_entered()) core.guard.begin_round();
    const reentry_guard inside{core};
    if (runner.status() == strand_status::held) core.queue.make_ready(runner);
    core.queue.take_out(runner);
    core.queue.table().note_reorder(); // no turn follows this one
    take_turn_even_if_paused(core, owner_of(runner), runner);
}

void start_now(script& record) noexcept {
    if (record.state == script_state::running && record.progress == stage::unstarted && is_due(record))
        resume_now(record);
}

bool set_replaying(const scope_state& home, bool is_on) noexcept {
    return home.runtime && std::exchange(enter(home).recording.is_replaying, is_on);
}

const strand* strand_running_in(const scope_state& home) noexcept {
    return home.runtime ? home.runtime->current : nullptr;
}

bool is_flushing(const strand& runner) noexcept {
    return engine_of(runner).recording.is_flushing;
}

bool is_starting(const strand& runner) noexcept {
    const strand* inner = &runner;
    // A caller that is not blocked yet is still launching its callee.
    while (inner && !is_branch(*inner)) {
        inner = enclosing(*inner);
        if (inner && inner->status() != strand_status::idle) return false;
    }
    return inner && static_cast<const branch*>(inner)->parent->starting;
}

bool is_abandoning(const strand& runner) noexcept {
    return engine_of(runner).recording.abandoning == &owner_of(runner);
}

callee_view view_of(const script& callee) noexcept {
    return {callee.state, callee.progress != stage::unstarted, callee.scope ? &scope_of(callee) : nullptr};
}

void cancel_callee(script& callee) noexcept {
    if (callee.state == script_state::running) cancel(enter(callee), callee);
}

script* callee_with(strand& runner) noexcept {
    script& owner = owner_of(runner);
    return owner.extras() && owner.extras()->caller ? &owner : nullptr;
}

bool is_condemned(const script& record) noexcept {
    return record.fate == cancel_reason::cancelled;
}

scope_view view_of(const scope_state& home) noexcept {
    std::optional<float> delta;
    if (home.last_delta() != seconds_at(1, home.rate)) delta = home.last_delta();
    return {home.now(), home.phase(),       delta,
            home.holds, home.scales.size(), home.scales.product().at_most(1e300),
            home.parent};
}

double pace_of(const scope_state& home) noexcept {
    return home.is_paused ? 0 : home.pace();
}

void set_scope_time(scope_state& home, frame_time time, std::optional<float> delta) noexcept {
    COFRAME_ASSERT(home.scripts.empty());
    home.set_time(time);
    home.set_last_delta(delta.value_or(seconds_at(1, home.rate)));
}

void set_scope_phase(scope_state& home, std::uint32_t phase) noexcept {
    home.set_time(home.now(), phase);
}

void for_each_unrecorded(const scope_state& top, const std::function<void(const scope_state&)>& visit) {
    for (const scope_state* home = &top; home; home = home->next(top, home->size != 0)) {
        const script* record = home->scripts.front();
        while (record && recorder_of(*record)) record = home->scripts.after(*record);
        if (record) visit(*home);
    }
}

void for_each_wait(const scope_state& top, const std::function<void(const strand&, waiter&, bool)>& visit) {
    const scope_state* root = &top;
    while (root->parent) root = root->parent;
    bool is_within = false;
    for (const scope_state* home = root; home; home = home->next(*root, home->size != 0)) {
        is_within = home == &top || (is_within && home->depth > top.depth);
        home->scripts.for_each([&](script& record) {
            for (strand* runner = &record; runner; runner = next_strand(*runner))
                if (runner->wait) visit(*runner, *runner->wait, is_within);
        });
    }
}

double* time_carried(const scope_state& home) noexcept {
    return home.runtime ? &enter(home).time_carried : nullptr;
}

void idle_hook::request_for_next_round(const strand& in_scheduler_of) noexcept {
    enter(in_scheduler_of).hooks.at_start.push_back(*this);
}

} // namespace coframe::detail
