// How scripts start and end.

#include "model.hpp"

#include <algorithm>
#include <utility>

namespace property::model {

script& world::make_script(const node& code, actor who, scope* scene_home) {
    const bool any_place = code.what == op::spawn || code.what == op::crowd;
    scope& home = scene_home ? *scene_home : any_place ? place_at(code.a, who) : scope_at(code.a, who);
    script& made =
        scripts_.emplace_back(script{static_cast<int>(scripts_.size()), &home, slot_at(code.a, who)});
    made.is_scene = scene_home != nullptr;
    made.root = &all_strands_.emplace_back(strand{&made, nullptr, bind(code.children.front(), {&made})});
    if (live_.size() >= 64) reached.insert("more than 64 scripts");
    return made;
}

/// Cancels what is in its scope, and then the restarts that destructors have left waiting there.
void world::replace_all(script& made) {
    made.replaces = live_in(*made.home);
    cancel(*made.home);
    const auto is_waiting = [&](const script* each) {
        return each->home == made.home && !each->follows_skip && !may_start(*each);
    };
    for (auto rival = std::ranges::find_if(live_, is_waiting); rival != live_.end();
         rival = std::ranges::find_if(live_, is_waiting))
        cancel(**rival);
}

void world::launch(script& made) {
    if (made.home->closed) {
        reached.insert("a spawn in a closed scope");
        made.status = state::cancelled;
        return;
    }
    live_.push_back(&made);
    follow_pending_skip(made);
    if (may_start(made))
        start_now(made);
    else if (!made.follows_skip)
        reached.insert("a restart from one of the old scripts");
}

void world::start_now(script& made) {
    if (is_paused(made.home))
        reached.insert("a spawn in a paused scope");
    else
        turn(*made.root);
}

bool world::may_start(const script& made) {
    return !made.follows_skip && std::ranges::none_of(made.replaces, [](const script* old) {
        return old->status == state::running;
    });
}

void world::cancel(script& victim) {
    if (victim.status != state::running) return;
    if (victim.dying) {
        reached.insert("a cancel of a script that is being destroyed");
    } else if (victim.outlasts_callee) {
        reached.insert("a second cancel of a caller");
    } else if (victim.executing) {
        reached.insert("a cancel of a script that is executing");
        victim.doomed = true;
    } else if (!waits_for_callee(victim)) {
        if (victim.root->now.has_claim) reached.insert("a cancel of a waiter with a claim");
        destroy(victim, state::cancelled);
    }
}

script* world::busy_callee_of(const script& caller) const {
    for (script* callee : live_) {
        if (callee->caller != &caller) continue;
        if (callee->executing || callee->dying || callee->outlasts_callee) return callee;
        if (script* inner = busy_callee_of(*callee)) return inner;
    }
    return nullptr;
}

/// If a callee's code is running, cancels it, and has all from there up to `victim` wait for its end.
bool world::waits_for_callee(script& victim) {
    script* inner = is_ending_ ? nullptr : busy_callee_of(victim);
    if (!inner) return false;
    reached.insert(inner->caller == &victim ? "a caller that outlasts its callee"
                                            : "a chain of such callers");
    inner->doomed = true;
    while (inner != &victim) {
        inner = inner->caller;
        inner->outlasts_callee = true;
    }
    return true;
}

void world::cancel(scope& target) {
    std::vector<script*> victims = live_in(target);
    if (target.cancels_under_way >= 16)
        std::erase_if(victims, [](const script* each) { return each->is_swept; });
    for (script* each : victims) each->is_swept = true;
    ++target.cancels_under_way;
    for (std::size_t i = victims.size(); i-- > 0;) cancel(*victims[i]);
    --target.cancels_under_way;
}

void world::close(scope& target) {
    target.closed = true;
    for (scope& each : all_scopes_)
        if (!each.closed && is_within(&each, &target)) each.closed = true;
    cancel(target);
}

void world::destroy(script& victim, state end) {
    ++depth_;
    victim.dying = true;
    unwind(*victim.root);
    victim.status = end;
    std::erase(live_, &victim);
    for (strand* runner : strands())
        if (runner->now.target == &victim ||
            (waits_for(runner, op::emptied) && live_in(*runner->now.place).empty()))
            runner->now.ready = true;
    if (end == state::failed && !victim.caller) report(victim);
    if (victim.is_scene) close(*victim.home);
    script* outermost = nullptr;
    for (script* up = victim.caller; up && std::exchange(up->outlasts_callee, false); up = up->caller)
        outermost = up;
    if (outermost) cancel(*outermost);
    const auto was_waiting = [&](const script* next) {
        return std::ranges::count(next->replaces, &victim) != 0;
    };
    std::vector<script*> successors;
    for (script* next : live_)
        if (was_waiting(next) && may_start(*next)) successors.push_back(next);
    for (script* next : successors)
        if (next->status == state::running && !next->started) start_now(*next);
    --depth_;
}

/// Destroys branches right to left, and then tasks innermost first.
void world::unwind(strand& runner) {
    withdraw(runner);
    while (!runner.stack.empty()) leave_task(runner);
}

void world::leave_task(strand& runner) {
    const task left = std::move(runner.stack.back());
    runner.stack.pop_back();
    if (runner.owner->dying && left.code->what == op::fiber) reached.insert("a fiber unwound");
    for (std::size_t i = left.locals.size(); i-- > 0;) {
        const local& each = left.locals[i];
        release(each.held);
        if (!each.destructor) continue;
        note("destroyed", {runner.owner}, each.destructor->line, each.serial);
        for (const node& step : each.destructor->children) {
            if (step.what == op::fail) continue;
            if (runner.owner->dying) reached.insert("an action in a cancelled script's destructor");
            act(step, {runner.owner});
        }
    }
}

void world::report(const script& failed) {
    reached.insert(has_handler_ ? "a failure handled" : "a failure thrown");
    if (has_handler_)
        tell("handled", failed);
    else
        untold_.push_back(&failed);
}

void world::tell(std::string_view how, const script& failed) {
    note(how, {}, failed.is_scene ? unnamed : failed.number, *failed.error);
}

std::vector<script*> world::live_in(const scope& target) const {
    std::vector<script*> found;
    for (script* each : live_)
        if (is_within(each->home, &target)) found.push_back(each);
    return found;
}

} // namespace property::model
