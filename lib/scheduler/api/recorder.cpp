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

const strand* recorded_strand() noexcept {
    const strand* runner = this_threads.scheduler ? this_threads.scheduler->current : nullptr;
    return runner && recorder_of(*runner) && !is_inside_world() ? runner : nullptr;
}

void leave_lane(const strand& runner) noexcept {
    enter(runner);
}

void omit_next_test(const strand& runner) noexcept {
    runtime_of(runner).omits_first_test = true;
}

void resume_now(strand& runner) noexcept {
    engine& core = enter(runner);
    COFRAME_ASSERT(!core.is_entered());
    const reentry_guard inside{core};
    core.guard.begin_round();
    if (runner.status() == strand_status::held) core.queue.make_ready(runner);
    core.queue.take_out(runner);
    core.queue.table().note_reorder(); // no turn follows this one
    take_turn_even_if_paused(core, owner_of(runner), runner);
}

void start_now(script& record) noexcept {
    if (record.state == script_state::running && record.progress == stage::unstarted && is_due(record))
        resume_now(record);
}

void drop_skips(const scope_state& home, bool is_on) noexcept {
    if (home.runtime) enter(home).recording.drops_skips = is_on;
}

const strand* strand_running_in(const scope_state& home) noexcept {
    return home.runtime ? home.runtime->current : nullptr;
}

bool is_flushing(const strand& runner) noexcept {
    return engine_of(runner).recording.is_flushing;
}

bool is_cancelled(const strand& runner) noexcept {
    return owner_of(runner).fate == cancel_reason::cancelled;
}

bool is_abandoning(const strand& runner) noexcept {
    return engine_of(runner).recording.abandoning == &owner_of(runner);
}

callee_view callee_of(const strand& caller) noexcept {
    script& record = static_cast<const call_wait&>(*caller.wait).target();
    return {&record,
            record.state,
            record.progress != stage::unstarted,
            ref<scope_state>{record.scope ? &scope_of(record) : nullptr},
            record.extras()->result.get(),
            record.extras()->error};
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

double* time_carried(const scope_state& home) noexcept {
    return home.runtime ? &enter(home).time_carried : nullptr;
}

void idle_hook::arm_first(const strand& in_scheduler_of) noexcept {
    enter(in_scheduler_of).hooks.when_idle.push_front(*this);
}

void idle_hook::arm_for_next_round(const strand& in_scheduler_of) noexcept {
    enter(in_scheduler_of).hooks.at_start.push_back(*this);
}

} // namespace coframe::detail
