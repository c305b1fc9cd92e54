#include "game_scripts.hpp"

#include "on_fiber.hpp"

#include <bit>
#include <chrono>
#include <memory>
#include <optional>
#include <stdexcept>

namespace whole_games {

using lap_state = std::pair<unsigned, memory>;

struct lap {
    /// Only the first call counts. What the lap does after it leaves nothing to the next.
    void end(memory m) {
        if (next) return;
        next.emplace(number + 1, m);
        coframe::journal::checkpoint(*next);
    }

    unsigned number;
    std::optional<lap_state> next;
};

namespace {

using coframe::frames;
using coframe::hold;
using coframe::journal;
using coframe::task;

struct unheard_of : std::out_of_range {
    using std::out_of_range::out_of_range;
};

coframe::length length_of(unsigned number) {
    if (number % 3 == 0) return frames(number % 7);
    return std::chrono::milliseconds(number % 110);
}

task<memory> run(spot s);

// Effects

coframe::saved_id spawn_later_kind(const spot& s) {
    const unsigned next = s.kind + 1 + s.n.number % 3;
    if (next >= s.g.plan.kinds.size() || s.g.scripts.size() > 25) return {};
    return s.role() = s.g.saves.spawn(s.path(), "script", next, s.m);
}

memory act(const spot& s) {
    generated_game& g = s.g;
    const unsigned number = s.n.number;
    const memory marked = s.mark();
    const auto value = static_cast<int>(marked % 100);
    switch (s.n.what) {
    case op::notify: number % 5 == 0 ? g.horn.notify() : s.signal().notify(value); break;
    case op::toggle: g.w.flags[number % 2] = !g.w.flags[number % 2]; break;
    case op::wake: g.line.wake_one(); break;
    case op::go: s.mood().go(value % 3); break;
    case op::spawn: spawn_later_kind(s); break;
    case op::cancel: g.saves.cancel(s.role()); break;
    case op::set_paused: g.saves.set_paused(s.path(), number % 2 == 0); break;
    case op::set_speed: g.saves.scope(s.path()).set_speed(number % 8 * 0.37); break;
    case op::skip: g.saves.scope(s.path()).skip(frames(number % 5)); break;
    case op::close: g.saves.close(paths[5 + number % 2]); break;
    case op::send:
        if (!g.post.is_closed()) marked % 40 == 0 ? g.post.close() : g.post.send(value);
        break;
    case op::failure:
        if (marked % 8 == 0) throw too_poor("planned: poor");
        if (marked % 8 == 1) throw unheard_of("planned: far away");
        if (marked % 8 == 2) throw std::runtime_error("planned");
        break;
    default: break;
    }
    return marked;
}

task<memory> run_effect(spot s) {
    const std::string name = s.label();
    const auto effect = [&] { return act(s); };
    if (s.n.is_plain) co_return journal::once(name, effect);
    co_return co_await journal::step(name, effect);
}

// Waits

/// Awaits what `make` gives, as it is or as a step.
template <class Make>
task<coframe::await_result_t<std::invoke_result_t<Make&>>> wait_for(spot s, Make make) {
    if (s.n.is_plain) co_return co_await make();
    co_return co_await journal::step(s.n.name, make());
}

task<> rest(spot s, coframe::length time) {
    if (s.n.is_plain) co_return co_await time;
    if (s.n.number % 2 == 0) co_return co_await journal::wait(s.n.name, time);
    co_await journal::step(s.n.name, time);
}

task<> other_tween(const spot& s) {
    world& w = s.g.w;
    float& moved = w.places[s.n.number / 3 % 3];
    const auto target = static_cast<float>(s.n.id);
    const coframe::length time = length_of(s.n.number);
    const auto follow = [&w] { return static_cast<float>(w.frame); };
    switch (s.n.number / 100 % 9) {
    case 0: return coframe::tween_from(moved, target, time);
    case 1: return coframe::tween_towards(moved, follow, time);
    case 2: return coframe::tween_with([&moved](float value) { moved = value; }, 1.0F, target, time);
    case 3: return coframe::tween_yoyo(moved, target, time, coframe::ease::out_quad);
    case 4: return coframe::tween_by(moved, 2.7F, time);
    case 5: return coframe::tween_by(w.column, 7, time);
    case 6: return coframe::tween_punch(moved, 3.3F, time);
    case 7: return coframe::tween_punch(w.column, 9, time);
    default: return coframe::tween_spring(moved, target, {.frequency = 14, .damping = 0.8});
    }
}

/// The waits that give nothing.
task<> wait_of(const spot& s) {
    const node& n = s.n;
    generated_game& g = s.g;
    float& moved = g.w.places[n.number / 3 % 3];
    const auto target = static_cast<float>(n.id);
    const coframe::length time = length_of(n.number);
    const auto show = [&moved](float t) { moved = t; };
    const auto is_set = [&g, &n] { return g.w.flags[n.number % 2] == (n.number % 4 < 2); };
    const auto is_time = [&g] { return g.w.frame % 3 == 0; };
    switch (n.what) {
    case op::wait: return rest(s, time);
    case op::tween:
        return n.is_plain ? coframe::tween(moved, target, time) : journal::tween(n.name, moved, target, time);
    case op::animate: return n.is_plain ? coframe::animate(time, show) : journal::animate(n.name, time, show);
    case op::other_tween: return wait_for(s, [s] { return other_tween(s); });
    case op::hear_horn: return wait_for(s, [&g]() -> coframe::event<>& { return g.horn; });
    case op::until: return wait_for(s, [is_set] { return coframe::until(is_set); });
    case op::opened: return wait_for(s, [&g] { return g.door.opened(); });
    case op::queue: return wait_for(s, [&g] { return g.line.wait(); });
    case op::restartable: return journal::restartable(s.label(), coframe::until(is_time));
    default: return run_slip(s.apart());
    }
}

task<int> listen(const spot& s, coframe::event<int>& source) {
    return wait_for(s, [&source]() -> coframe::event<int>& { return source; });
}

/// A wait on an event that is then destroyed, so that it is abandoned.
task<memory> run_doomed(spot s) {
    auto source = std::make_unique<coframe::event<int>>();
    const auto destroy = [&]() -> task<> {
        co_await rest(s, length_of(s.n.number));
        source.reset();
        co_await rest(s, frames(2));
    };
    const auto won = co_await coframe::race(listen(s, *source), destroy());
    co_return won.index();
}

/// Waits that are branches themselves, with no task around them.
task<memory> run_bare_branches(spot s) {
    const coframe::length time = length_of(s.n.number);
    const coframe::length other = length_of(s.n.number / 11);
    const auto is_set = [&s] { return s.g.w.flags[0]; };
    switch (s.n.number / 100 % 4) {
    case 0: {
        const std::optional<int> heard = co_await coframe::with_timeout(s.signal(), time);
        co_return static_cast<memory>(heard.value_or(0));
    }
    case 1: {
        const auto won = co_await coframe::race(time, coframe::until(is_set), other, s.g.line.wait());
        co_return won.index();
    }
    case 2: co_await coframe::all(time, coframe::next_frame, other); break;
    default: co_await coframe::in_sequence(time, coframe::next_frame, other);
    }
    co_return 0;
}

task<memory> run_listener(spot s) {
    memory heard = 0;
    for (unsigned times = 1 + s.n.number / 10 % 3; times != 0; --times) {
        const int value = co_await listen(s, s.signal());
        heard = mix(heard, static_cast<memory>(value));
    }
    co_return heard;
}

/// Gives what the wait has told the script.
task<memory> learn(spot s) {
    generated_game& g = s.g;
    const std::string label = s.label();
    switch (s.n.what) {
    case op::listen: co_return co_await run_listener(s);
    case op::doomed: co_return co_await run_doomed(s);
    case op::bare_branches: co_return co_await run_bare_branches(s);
    case op::take_loot: {
        const loot taken = co_await wait_for(s, [&g]() -> coframe::event<loot>& { return g.drops; });
        co_return taken.item.size();
    }
    case op::receive: {
        const std::optional<int> value = co_await wait_for(s, [&g] { return g.post.receive(); });
        co_return static_cast<memory>(value.value_or(-1) + 1);
    }
    case op::next_frame: {
        const coframe::tick_info tick = co_await wait_for(s, [] { return coframe::next_frame; });
        co_return mix(tick.frame, std::bit_cast<std::uint32_t>(tick.delta));
    }
    case op::changed: {
        const int now = co_await wait_for(s, [&s] { return s.mood().changed(); });
        co_return static_cast<memory>(now);
    }
    case op::ended: {
        const coframe::saved_id other = journal::once(label, [&] { return s.role(); });
        co_await wait_for(s, [&] { return g.saves.ended(other); });
        co_return other.value;
    }
    case op::patched: {
        const bool is_new = co_await journal::patched(label);
        co_return is_new ? 1 : 2;
    }
    case op::clock: {
        const auto self = co_await coframe::this_script;
        co_return journal::once(label, [&] { return self.frame(); });
    }
    default: co_await wait_of(s);
    }
    co_return 0;
}

task<memory> run_wait(spot s) {
    const memory learnt = co_await learn(s);
    s.m += learnt;
    if (s.n.number % 2 != 0) journal::once(s.label(), [&] { s.mark(); });
    co_return s.m;
}

// Those with parts

task<memory> run_parts(spot s) {
    for (std::size_t index = 0; index < s.n.parts.size(); ++index) s.m = co_await run(s.part(index, s.m));
    co_return s.m;
}

task<memory> run_side_by_side(spot s) {
    std::vector<task<memory>> arms;
    arms.reserve(s.n.parts.size());
    for (std::size_t index = 0; index < s.n.parts.size(); ++index) arms.push_back(run(s.part(index, s.m)));
    if (s.n.what == op::alongside)
        co_return co_await coframe::alongside(std::move(arms[0]), std::move(arms[1]));
    if (s.n.what == op::race) {
        const auto won = co_await coframe::race(std::move(arms));
        co_return mix(won.index, won.value);
    }
    const std::vector<memory> results = co_await coframe::all(std::move(arms));
    for (const memory result : results) s.m = mix(s.m, result);
    co_return s.m;
}

task<memory> run_limited(spot s) {
    const auto is_calm = [&s] { return !s.g.w.flags[s.n.number % 2]; };
    std::optional<memory> result;
    if (s.n.what == op::timeout) result = co_await coframe::with_timeout(run_parts(s), length_of(s.n.number));
    if (s.n.what == op::while_true) result = co_await coframe::while_true(is_calm, run_parts(s));
    co_return result.value_or(mix(s.m, 3));
}

/// A checkpoint stands at the top of each lap, at its end, or wherever the plan has one. Some laps have none.
task<memory> run_laps(spot s) {
    lap_state state = journal::restore(lap_state{0, s.m});
    const unsigned shape = s.n.number / 10 % 4;
    while (state.first < 2 + s.n.number % 6) {
        lap now{state.first, {}};
        if (shape == 0) journal::checkpoint(state);
        const memory last = co_await run_parts({s.n, s.g, s.kind, state.second, shape == 0 ? nullptr : &now});
        if (shape >= 2) now.end(last);
        state = now.next.value_or(lap_state{state.first + 1, last});
    }
    co_return state.second;
}

task<memory> run_checkpoint(spot s) {
    if (s.within) s.within->end(s.m);
    co_return s.m;
}

task<> run_round(spot s) {
    co_await run_parts(s);
    co_await rest(s, std::chrono::milliseconds(12 + s.n.number % 30));
}

task<int> run_state(spot s, int now) {
    const memory result = co_await run(s.part(static_cast<std::size_t>(now) % s.n.parts.size(), s.m));
    co_await rest(s, frames(1));
    co_return static_cast<int>(result % 3);
}

/// The loops that fold their own laps, and a counted one.
task<memory> run_loop(spot s) {
    const auto round = [s] { return run_round(s); };
    const auto state = [s](int now) { return run_state(s, now); };
    if (s.n.what == op::repeat) {
        co_await coframe::repeated(s.n.number % 4, round);
        co_return s.m;
    }
    task<> endless = s.n.what == op::machine ? s.mood().run(state) : coframe::repeated(round);
    if (s.n.number % 4 == 0)
        co_await std::move(endless);
    else
        co_await coframe::with_timeout(std::move(endless), frames(s.n.number % 19));
    co_return s.m;
}

task<coframe::next_state> run_chain(spot s, std::size_t index, memory& result) {
    result = co_await run(s.part(index, result));
    if (index + 1 == s.n.parts.size()) co_return {};
    co_return run_chain(s, index + 1, result);
}

task<memory> run_chained_states(spot s) {
    memory result = s.m;
    co_await coframe::run_states(run_chain(s, 0, result));
    co_return result;
}

task<memory> run_attempt(spot s) {
    try {
        co_return co_await run_parts(s);
    } catch (const too_poor&) {
        co_return mix(s.m, 1);
    } catch (const unheard_of&) {
        co_return mix(s.m, 2);
    } catch (const std::out_of_range& error) {
        co_return mix(s.m, std::string{error.what()}.size());
    }
}

task<memory> run_outcome(spot s) {
    const auto outcome = co_await coframe::outcome_of(run_parts(s));
    if (outcome.error) s.g.judge(outcome.error);
    co_return mix(outcome.value.value_or(s.m), static_cast<memory>(outcome.state));
}

template <class Source>
task<hold> acquire(spot s, Source& source) {
    if (s.n.is_plain) co_return co_await source.acquire();
    co_return co_await journal::acquire(s.n.name, source);
}

/// The parts run while the script has something that the replay has to give back.
task<memory> run_holding(spot s) {
    generated_game& g = s.g;
    hold held;
    if (s.n.what == op::pause) held = s.held_scope().pause();
    if (s.n.what == op::scale) held = s.held_scope().scale(s.n.number % 5 * 0.5);
    if (s.n.what == op::block) held = g.door.block();
    if (s.n.what == op::acquire && s.n.number % 2 == 0) held = co_await acquire(s, g.door);
    if (s.n.what == op::acquire && s.n.number % 2 == 1) held = co_await acquire(s, g.seats);
    s.m = co_await run(s.part(0, s.m));
    if (s.n.number % 7 == 0) held.release();
    co_return co_await run(s.part(1, s.m));
}

/// The guard has its effect however the parts end.
task<memory> run_guarded(spot s) {
    const coframe::finally guard{[&] { journal::once("guard " + s.n.name, [&] { s.mark(); }); }};
    co_return co_await run_parts(s);
}

task<memory> run_subscriber(spot s) {
    coframe::subscription<int> heard;
    if (s.n.is_plain) heard = s.signal().subscribe();
    if (!s.n.is_plain) heard = co_await journal::subscribe(s.n.name, s.signal());
    for (std::size_t index = 0; index < s.n.parts.size(); ++index) {
        s.m = co_await run(s.part(index, s.m));
        const int value = co_await wait_for(s, [&]() -> const coframe::subscription<int>& { return heard; });
        s.m = mix(s.m, static_cast<memory>(value));
    }
    co_return s.m;
}

task<memory> run_with_child(spot s) {
    const coframe::saved_id child = journal::once(s.label(), [&] { return spawn_later_kind(s); });
    const coframe::finally guard{[&] { s.g.saves.cancel(child); }};
    if (s.n.number % 2 == 0) co_await wait_for(s, [&] { return s.g.saves.ended(child); });
    co_return co_await run_parts(s);
}

task<memory> run_in_own_scope(spot s) {
    const auto self = co_await coframe::this_script;
    const coframe::scope own = self.make_scope();
    own.set_speed(0.37 * (1 + s.n.number % 5));
    co_return co_await own.run(run_parts(s));
}

task<memory> run_choice(spot s) {
    const memory dice = journal::once(s.label(), [&] { return s.mark(); });
    co_return co_await run(s.part(dice % s.n.parts.size(), dice));
}

/// A step around a script that may have a loop of its own: around its task, or a function that makes it.
task<memory> run_nested(const spot& s) {
    const auto make = [s] {
        task<memory> body = run(s.part(0, s.m));
        return s.n.what == op::inner ? std::move(body) : s.g.saves.scope(s.path()).run(std::move(body));
    };
    if (s.n.what == op::elsewhere && s.n.is_plain && s.n.number % 2 == 0) return make();
    if (s.n.number % 3 == 0) return journal::step(s.label(), make());
    if (s.n.number % 3 == 1) return journal::step(s.label(), make);
    return journal::step(s.label(), [make](journal&) { return make(); });
}

task<memory> run(spot s) {
    if (s.n.what < op::wait) return run_effect(s);
    switch (s.n.what) {
    case op::nothing:
    case op::sequence: return run_parts(s);
    case op::choice: return run_choice(s);
    case op::all:
    case op::race:
    case op::alongside: return run_side_by_side(s);
    case op::timeout:
    case op::while_true: return run_limited(s);
    case op::skippable: return coframe::skippable(run_parts(s), s.g.horn);
    case op::attempt: return run_attempt(s);
    case op::outcome: return run_outcome(s);
    case op::inner:
    case op::elsewhere: return run_nested(s.apart());
    case op::own_scope: return run_in_own_scope(s);
    case op::pause:
    case op::scale:
    case op::acquire:
    case op::block: return run_holding(s);
    case op::guard: return run_guarded(s);
    case op::subscribe: return run_subscriber(s);
    case op::child: return run_with_child(s);
    case op::fiber: return on_fiber([s] { return run_parts(s); });
    case op::repeat:
    case op::endless:
    case op::machine: return run_loop(s.apart());
    case op::states: return run_chained_states(s);
    case op::credit: return coframe::with_credit(std::chrono::milliseconds(s.n.number % 16), run_parts(s));
    case op::laps: return run_laps(s);
    case op::checkpoint: return run_checkpoint(s);
    default: return run_wait(s);
    }
}

} // namespace

task<> run_script(spot s) {
    s.m = co_await run(s);
    journal::once("end", [&] { s.mark(); });
}

} // namespace whole_games
