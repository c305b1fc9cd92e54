#include "starts.hpp"

#include "turns.hpp"

#include <coframe/detail/scheduler/call_wait.hpp>

namespace coframe::detail {
namespace {

bool takes_scripts(const scope_state* home) noexcept {
    return home && !home->closed;
}

COFRAME_INLINE void admit(engine& core, script& record) {
    const std::uint64_t ancestors = core.guard.admit_spawn(record);
    // These two share a word, which is then written once.
    record.began = core.frame & script::last_frame_noted;
    record.ancestors = ancestors & 0xf'ffffU;
}

COFRAME_INLINE void enrol(engine& core, scope_state& home, script& record) noexcept {
    ++record.refs;
    ++home.refs;
    record.scope = &home;
    record.id = ++core.made.scripts;
    record.leaf->runtime = &core;
    core.queue.table().add(record);
    home.add(record);
}

COFRAME_RARE void postpone(script& record, list<strand>& until) noexcept {
    record.become(strand_status::postponed);
    until.push_back(static_cast<strand&>(record));
    for (scope_state* around = &scope_of(record); around; around = around->parent) ++around->postponed;
}

COFRAME_APART void take_first_turn_in_zone(engine& core, script& record) noexcept {
    record.busy = true;
    const script_zone zone{core, record};
    begin_turn(core, record);
    play_on(core, record, &record);
}

COFRAME_INLINE void take_first_turn(engine& core, script& record) noexcept {
    ++core.guard.spawn_depth;
    if (core.observers.empty()) [[likely]] {
        begin_turn(core, record);
        play(core, record, &record);
    } else {
        take_first_turn_in_zone(core, record);
    }
    --core.guard.spawn_depth;
}

COFRAME_INLINE void start(engine& core, script& record) noexcept {
    if (scope_of(record).is_paused) [[unlikely]]
        return set_aside(record);
    take_first_turn(core, record);
}

COFRAME_APART void start_apart(engine& core, script& record) noexcept {
    start(core, record);
}

} // namespace

void launch(scope_state* home, script& record) {
    if (!takes_scripts(home)) return record.discard();
    engine& core = enter(*home);
    const reentry_guard inside{core};
    admit(core, record);
    core.queue.table().make_room();
    enrol(core, *home, record);
    if (skip_request* first = core.skips.blocker_of(*home)) [[unlikely]]
        return postpone(record, first->postponed);
    start(core, record);
}

void relaunch(scope_state* home, script& record) {
    if (!takes_scripts(home)) return record.discard();
    engine& core = enter(*home);
    const ref<scope_state> keep{home};
    const reentry_guard inside{core};
    admit(core, record);
    core.queue.table().make_room();
    cancel_all(core, *home);
    // Destructors may have restarted the scope too. Those scripts have not started, and this one replaces
    // them.
    while (strand* replaced = home->restarts.front()) cancel(core, owner_of(*replaced));
    if (home->closed) return record.discard();
    core.queue.table().make_room(); // destructors may have spawned
    enrol(core, *home, record);
    if (skip_request* first = core.skips.blocker_of(*home)) return postpone(record, first->postponed);
    home->dying == 0 ? start_apart(core, record) : postpone(record, home->restarts);
}

void start_in_pause(script& record) noexcept {
    engine& core = enter(record);
    const reentry_guard inside{core};
    core.queue.make_ready(record);
    core.queue.take_out(record);
    take_first_turn(core, record);
}

void start_postponed(engine& core, list<strand>& scripts) noexcept {
    while (strand* next = scripts.pop_front()) {
        for (scope_state* around = &scope_of(*next); around; around = around->parent) --around->postponed;
        next->become(strand_status::idle);
        core.queue.table().note_reorder(); // this turn has not been picked
        const reentry_guard inside{core};
        start_apart(core, owner_of(*next));
    }
}

void start_restarts(engine& core, scope_state& home) noexcept {
    // They are taken out first, or one would start inside another's turn, as soon as any script ended there.
    list<strand> due;
    for (scope_state* around = &home; around && around->dying == 0; around = around->parent)
        due.splice(around->restarts);
    due.sort(runs_before);
    start_postponed(core, due);
}

} // namespace coframe::detail
