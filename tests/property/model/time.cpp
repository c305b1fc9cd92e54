// Ticks, local time, and the choice of what runs next.

#include "model.hpp"

#include <algorithm>
#include <utility>

namespace property::model {
namespace {

void collect(strand* runner, std::vector<strand*>& found) {
    found.push_back(runner);
    for (strand* branch : runner->branches) collect(branch, found);
}

} // namespace

world::world(const program& code) {
    for (std::size_t i = 0; i < scope_count; ++i)
        scopes_[i] = &all_scopes_.emplace_back(scope{&place_at(first_parents[i], {})});
    for (auto* kind :
         {&events_, &subscriptions_, &channels_, &gates_, &completions_, &semaphores_, &queues_, &machines_})
        for (source*& slot : *kind) renew(slot);
    for (std::size_t i = 0; i < bell_count; ++i) signal({op::renew_bell, i});
    events_[1]->ignores_paused = true;
    for (std::size_t i = 0; i < pair_count; ++i) {
        events_[i]->subscriptions = {subscriptions_[i]};
        semaphores_[i]->seats = seats[i];
    }

    for (const node& step : code.steps) host(step);
    if (!has_handler_) host(node{op::handler});
    note("end", {}, 0);
    is_ending_ = true;
    close(root_);
    for (const script& each : scripts_) {
        if (!each.has_handle) continue;
        note("state", {}, each.number, static_cast<int>(each.status));
        if (each.status == state::finished) note("result", {}, each.number, each.root->end->value);
    }
}

void world::host(const node& step) {
    const auto tell_all = [&](std::string_view how) {
        for (const script* failed : std::exchange(untold_, {})) tell(how, *failed);
    };
    if (step.what == op::tick) {
        for (std::size_t i = 0; i <= step.a; ++i) {
            note("tick", {}, step.line, ++frame_);
            tick(one_frame);
            tell_all("thrown");
        }
    } else if (step.what == op::advance) {
        note("tick", {}, step.line, ++frame_);
        tick(snapped(at(host_steps, step.a) * one_microsecond, tolerance / 2));
        tell_all("thrown");
    } else if (step.what == op::flush) {
        see_completions();
        run_ready();
        tell_all("thrown");
    } else if (step.what == op::handler) {
        has_handler_ = !has_handler_;
        if (has_handler_) tell_all("handled");
    } else if (step.what != op::observe) {
        act(step, {});
        return_to_caller();
    }
    look(step, {});
}

void world::see_completions() {
    for (strand* runner : strands())
        if (waits_for(runner, op::completion) && (runner->now.from->settled || runner->now.from->destroyed))
            runner->now.ready = true;
}

void world::tick(std::int64_t elapsed) {
    see_completions();
    const auto is_ticked = [&](const scope* home) { return takes_part(home) && !is_paused(home); };
    if (!skipping_) {
        root_.last_step = elapsed;
        root_.time += elapsed;
    }
    for (scope& each : all_scopes_) {
        if (each.closed) continue; // these can nest without end, and their speeds would overflow
        if (takes_part(&each)) each.last_step = step_of(&each, elapsed);
        if (is_ticked(&each)) each.time += each.last_step;
    }
    for (strand* runner : strands()) {
        wait& now = runner->now;
        if (!now.code || !is_ticked(runner->owner->home)) continue;
        if (is_timed(now) && now.left > tolerance) now.left -= runner->owner->home->last_step;
        if (waits_for(runner, op::sleep) ? now.left <= tolerance
                                         : now.code->what >= op::until && now.code->what <= op::next_frame)
            now.ready = true;
    }
    run_ready();
}

void world::run_ready() {
    for (;;) {
        if (!skipping_ && std::exchange(wants_flush_, false)) see_completions();
        strand* const next = pick();
        if (!next) return;
        turn(*next);
        run_deferred_skips(true);
    }
}

strand* world::pick() {
    for (strand* runner : strands()) {
        const script& owner = *runner->owner;
        wait& now = runner->now;
        if (!(owner.started ? now.ready : may_start(owner)) || !takes_part(owner.home)) continue;
        if (!is_paused(owner.home)) {
            if (waits_for_earlier_deadline(*runner)) continue;
            return runner;
        }
        reached.insert("ready while paused");
        if (std::exchange(now.collects, false) && !now.later.empty()) {
            reached.insert("kept values in a pause");
            if (now.from->ignores_paused) now.later.clear();
        }
        if (now.has_claim && !(now.from->destroyed && gives_hold(now.code->what))) {
            reached.insert("a claim passed on by a paused waiter");
            now.has_claim = now.ready = false;
            share_out(*now.from);
            return pick();
        }
    }
    return nullptr;
}

bool world::waits_for_earlier_deadline(const strand& runner) {
    std::vector<strand*> others;
    collect(runner.owner->root, others);
    const bool waits =
        is_over(runner.now) && std::ranges::any_of(others, [&](const strand* other) {
            return is_over(other->now) && runner.now.deadline - other->now.deadline > tolerance;
        });
    if (waits) reached.insert("a branch behind an earlier deadline");
    return waits;
}

bool world::is_within(const scope* inner, const scope* outer) {
    return inner && (inner == outer || is_within(inner->parent, outer));
}

bool world::takes_part(const scope* home) const {
    return skip_of(home) == skipping_;
}

bool world::is_paused(const scope* home) const {
    return home && !home->is_skipped && (home->pauses > 0 || is_paused(home->parent));
}

std::int64_t world::step_of(const scope* home, std::int64_t elapsed) const {
    if (!home || home->is_skipped) return elapsed;
    std::int64_t step = step_of(home->parent, elapsed) * home->half_speed / 2;
    for (const int half_scale : home->half_scales) step = step * half_scale / 2;
    return step;
}

/// In the order in which they are picked.
std::vector<strand*> world::strands() const {
    std::vector<strand*> found;
    found.reserve(2 * live_.size());
    for (const script* each : live_) collect(each->root, found);
    return found;
}

} // namespace property::model
