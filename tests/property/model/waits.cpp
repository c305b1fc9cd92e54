// How each wait begins, ends and is withdrawn.

#include "model.hpp"

#include <algorithm>
#include <utility>

namespace property::model {
namespace {

constexpr outcome abandoned{outcome::abandoned};

outcome result(int value = 0) {
    return {outcome::result, value};
}

std::int64_t length_of(span time) {
    return snapped(std::max(0, time.amount) * (time.in_frames ? one_frame : one_microsecond), tolerance);
}

/// In a branch, such a wait starts and suspends although the credit covers it.
bool always_starts(const strand& runner) {
    return runner.parent && is_timed(runner.now) && runner.now.length > 0;
}

} // namespace

/// How many more waiters could be served.
std::ptrdiff_t world::unclaimed(const source& from, op what) {
    const auto supply =
        gives_hold(what) ? (from.destroyed ? 0 : from.seats - from.holds) : std::ssize(from.values);
    return supply - std::ranges::count_if(from.line, [](const strand* each) { return each->now.has_claim; });
}

/// A plain wait is tied to its source when it is made, which may be before it begins.
wait world::bind(const node& code, actor who) {
    switch (code.what) {
    case op::event: return {&code, at(events_, code.a)};
    case op::bell: return {&code, at(bells_, code.a)};
    case op::take: return {&code, at(subscriptions_, code.a)};
    case op::receive: return {&code, at(channels_, code.a)};
    case op::opened:
    case op::acquire: return {&code, at(gates_, code.a)};
    case op::completion: return {&code, at(completions_, code.a)};
    case op::seat: return {&code, at(semaphores_, code.a)};
    case op::queue: return {&code, at(queues_, code.a)};
    case op::changed: return {&code, at(machines_, code.a)};
    case op::emptied: return {&code, nullptr, nullptr, &scope_at(code.a, who)};
    case op::join: return {&code, nullptr, script_at(code.a, who)};
    default: return {&code};
    }
}

progress world::begin_wait(strand& runner) {
    wait& now = runner.now;
    const op what = now.code->what;
    if (is_timed(now)) {
        now.length = length_of(at(lengths, now.code->a));
        now.left = now.length - runner.carried.credit;
        now.deadline = runner.owner->home->time + now.left;
        if (now.length > 0 && is_over(now))
            reached.insert(runner.parent ? "a branch's wait covered by the credit"
                                         : "a wait covered by the credit");
    }
    if (std::vector<int>& kept = runner.carried.values;
        what == op::event && runner.carried.event == now.from && !kept.empty()) {
        reached.insert(runner.parent ? "a kept value taken in a branch" : "a kept value taken");
        const int value = kept.front();
        kept.erase(kept.begin());
        return finish(runner, result(value));
    }
    if (what == op::run) {
        if (!now.target && scripts_.size() >= most_scripts) return finish(runner, result());
        if (!now.target) now.target = &make_script(*now.code, {runner.owner}, now.place);
        now.target->caller = runner.owner;
        launch(*now.target);
        if (runner.owner->doomed) return {};
    }
    if (what == op::take || what == op::receive || gives_hold(what))
        now.has_claim = unclaimed(*now.from, what) > 0;

    const progress got = what == op::next_frame ? progress{} : attempt(runner, true);
    if (got && always_starts(runner)) now.left = now.length; // it threw at its start, and so used no credit
    if (got && got->kind != outcome::abandoned) return finish(runner, *got);
    if (!runner.carried.values.empty()) reached.insert("kept values dropped");
    runner.carried = {};
    now.given = got;
    now.ready = got.has_value() || is_over(now);
    if (now.from && !got) now.from->line.push_back(&runner);
    return {};
}

progress world::resume_wait(strand& runner) {
    wait& now = runner.now;
    now.ready = false;
    now.has_wake = false;
    if (is_timed(now)) resumed_ = true;
    if (waits_for(&runner, op::machine)) {
        if (now.from->destroyed) return abandoned;
        resumed_ = true;
        runner.carried = {};
        return enter_state(runner);
    }
    if (now.collects || !now.later.empty()) runner.carried = {0, now.from, now.later};
    const progress got = now.given ? now.given : attempt(runner, false);
    if (got) return finish(runner, *got);
    if (std::exchange(now.has_claim, false)) reached.insert("an acquirer finding the gate shut again");
    return {};
}

outcome world::finish(strand& runner, outcome got) {
    wait& now = runner.now;
    const op what = now.code->what;
    if (what == op::run) now.target = nullptr;
    if (got.kind == outcome::abandoned) reached.insert("an abandoned wait");
    if (is_over(now)) runner.carried.credit = -now.left;
    source* const from = now.from;
    if (gives_hold(what) && got.kind == outcome::result) ++from->holds;
    withdraw(runner);
    if (gives_hold(what) && got.kind == outcome::result) {
        if (runner.stack.empty() || runner.stack.back().code->what == op::states)
            release({nullptr, from});
        else
            runner.stack.back().locals.push_back({nullptr, 0, {nullptr, from}});
    }
    return got;
}

/// Ends the wait if it can end now.
progress world::attempt(strand& runner, bool first) {
    wait& now = runner.now;
    source* const from = now.from;
    const auto or_wait = [&](bool over, outcome got) { return over ? progress{got} : progress{}; };
    switch (now.code->what) {
    case op::next_frame:
        note("delta", {runner.owner}, 0, 0, in_frames(runner.owner->home->last_step));
        return result(frame_);
    case op::sleep: return or_wait(is_over(now) && !(first && always_starts(runner)), result());
    case op::until:
    case op::animate:
    case op::tween: return call_back(runner, first);
    case op::queue:
    case op::bell:
    case op::event: return or_wait(from->destroyed, abandoned);
    case op::changed: return first ? or_wait(from->destroyed, abandoned) : result(from->current);
    case op::emptied:
        if (is_within(runner.owner->home, now.place)) return outcome{outcome::error, refused};
        if (!first && !live_in(*now.place).empty())
            reached.insert("a scope filled again before its waiter's turn");
        return or_wait(live_in(*now.place).empty(), result());
    case op::seat:
    case op::opened:
    case op::acquire:
        if (from->holds < from->seats &&
            (now.has_claim || (now.code->what == op::opened && !from->destroyed)))
            return result();
        return or_wait(from->destroyed, abandoned);
    case op::take:
    case op::receive:
        if (now.has_claim) {
            const int value = from->values.front();
            from->values.erase(from->values.begin());
            if (now.code->what == op::receive) note("received", {}, 0, value);
            return result(value);
        }
        return or_wait(from->values.empty() && (from->closed || from->destroyed),
                       from->closed ? result() : abandoned);
    case op::completion:
        if (!from->settled) return or_wait(from->destroyed, abandoned);
        if (from->settled->kind == outcome::result && std::exchange(from->taken, true))
            return outcome{outcome::error, refused};
        return from->settled;
    case op::join:
        if (!now.target) return result(static_cast<int>(state::cancelled));
        return or_wait(now.target->status != state::running, result(static_cast<int>(now.target->status)));
    case op::run:
        if (now.target->status == state::failed) return outcome{outcome::error, *now.target->error};
        if (now.target->status == state::finished) return now.target->root->end;
        return or_wait(now.target->status != state::running, abandoned);
    default: return {};
    }
}

/// Tests a condition, or shows a frame of an animation.
progress world::call_back(strand& runner, bool first) {
    wait& now = runner.now;
    const node& code = *now.code;
    const actor who{runner.owner};
    const bool over = is_over(now) && !(first && always_starts(runner));
    const std::int64_t passed = std::max<std::int64_t>(now.length - now.left, 0); // a credit may be negative
    float share = first ? 0.0F : 1.0F;
    if (over)
        share = 1;
    else if (!first)
        share = static_cast<float>(static_cast<double>(passed) / static_cast<double>(now.length));

    if (code.what == op::tween) {
        float& number = at(numbers_, code.b);
        const auto target = static_cast<float>(code.line);
        if (first) now.start = number;
        number = over ? target : now.start + (target - now.start) * share;
    } else {
        note("called", who, code.line, 0, code.what == op::animate ? static_cast<double>(share) : 0);
    }
    for (const node& step : code.children)
        if (const progress thrown = act(step, who)) return thrown;
    return (code.what == op::until ? at(flags_, code.a) : over) ? progress{result()} : progress{};
}

void world::withdraw(strand& runner) {
    for (std::size_t i = runner.branches.size(); i-- > 0;) unwind(*runner.branches[i]);
    runner.branches.clear();
    const wait old = std::exchange(runner.now, {});
    if (old.from) {
        std::erase(old.from->line, &runner);
        share_out(*old.from);
        if (old.has_wake && wake_one(*old.from)) reached.insert("a wake passed on");
    }
    if (old.target && old.code->what == op::run) {
        reached.insert("a caller cancelled during scope.run");
        old.target->caller = nullptr;
        if (old.target->status == state::failed) report(*old.target);
        cancel(*old.target);
    }
    if (old.place && old.code->what == op::skippable) close(*old.place);
}

/// Makes ready those in line who can be served, or who never can be.
void world::share_out(source& from) {
    for (strand* runner : from.line) {
        wait& now = runner->now;
        const op what = now.code->what;
        if (now.ready || what == op::completion) continue;
        const bool is_queue = what == op::take || what == op::receive;
        if ((is_queue || gives_hold(what)) && unclaimed(from, what) > 0 && !is_paused(runner->owner->home)) {
            now.ready = now.has_claim = true;
        } else if (what == op::opened && from.holds == 0) {
            now.given = result();
        } else if ((from.closed || from.destroyed) && from.values.empty()) {
            now.given = from.closed ? result() : abandoned;
        }
        if (now.given) now.ready = true;
    }
}

/// Wakes the longest waiter that is not paused, or else the longest.
bool world::wake_one(source& queue) {
    std::vector<strand*> asleep = queue.line;
    std::erase_if(asleep, [](const strand* each) { return each->now.ready; });
    if (asleep.empty()) return false;
    auto chosen =
        std::ranges::find_if(asleep, [&](const strand* each) { return !is_paused(each->owner->home); });
    if (chosen == asleep.end()) {
        reached.insert("a wake for a paused waiter");
        chosen = asleep.begin();
    }
    wait& now = (*chosen)->now;
    now.given = result();
    now.ready = now.has_wake = true;
    return true;
}

void world::share_out_all() {
    for (source& each : all_sources_) share_out(each);
}

} // namespace property::model
