#include "growth.hpp"

#include <chrono>
#include <deque>
#include <functional>
#include <memory>
#include <span>

// Each case does one thing n times in a crowd of n. Ten times the size should take about ten times as long.

namespace {

using namespace growth;
using namespace std::chrono_literals;
using coframe::frames;

task<> then(task<> wait, std::function<void()> action) {
    co_await std::move(wait);
    action();
}

task<> on_destruction(std::function<void()> action) {
    const coframe::finally guard{std::ref(action)};
    co_await coframe::never;
}

task<> nest(std::int64_t levels, std::int64_t& total) {
    if (levels > 0) co_await coframe::race(spin(total), nest(levels - 1, total));
    co_await coframe::never;
}

struct crowd_case {
    const char* name;
    void (*play)(crowd&);
};

constexpr crowd_case skips[]{
    {"skip_own_scopes",
     [](crowd& c) {
         c.scopes = make_scopes(c.all, c.n);
         for (const scope& each : c.scopes) {
             each.spawn(then(doze(1), [&] { each.skip(); }));
             each.spawn(doze(5));
         }
         c.time_tick(0);
     }},
    {"skip_scopes_in_one_turn",
     [](crowd& c) {
         c.spawn_apart([] { return doze(5); });
         c.scripts.spawn(then(doze(1), [&] {
             for (const scope& each : c.scopes) each.skip(), each.spawn(doze(5));
         }));
         c.time_tick(c.n);
     }},
    {"skip_again_and_again_in_one_turn",
     [](crowd& c) {
         c.scripts.spawn(then(doze(1), [&] { c.times([&] { c.all.skip(), c.all.spawn(doze(2)); }); }));
         c.time_tick(1);
     }},
    {"skip_wide_all",
     [](crowd& c) {
         std::vector<task<>> tasks;
         c.times([&](std::int64_t i) { tasks.push_back(doze(1 + i)); });
         c.all.spawn(coframe::all(std::move(tasks)));
         c.time(0, [&] { c.all.skip(24h); });
     }},
    {"skip_many_lengths",
     [](crowd& c) {
         c.spawn_apart([&] { return doze(++c.total); });
         c.time(0, [&] { c.all.skip(24h); });
     }},
    {"skip_beside_busy",
     [](crowd& c) {
         c.spawn([&] { return c.busy(); });
         c.scripts.tick();
         c.time_each(c.n, [&] { c.other.spawn(doze(3)), c.other.skip(); });
     }},
    {"skip_beside_ready",
     [](crowd& c) {
         c.spawn([&] { return coframe::as_task(c.bell); });
         c.bell.notify();
         c.time_each(c.n, [&] { c.other.spawn(doze(3)), c.other.skip(); });
     }},
    {"skip_around_paused",
     [](crowd& c) {
         c.spawn_apart([&] { return doze(++c.total); });
         for (const scope& each : c.scopes) c.holds.push_back(each.pause());
         c.all.spawn(doze(c.n));
         c.time(c.n, [&] { c.all.skip(24h); });
     }},
    {"skip_scenes_at_one_click",
     [](crowd& c) {
         c.spawn([&] { return coframe::skippable(doze(5), c.bell); });
         c.bell.notify();
         c.time_tick(0);
     }},
};

constexpr crowd_case lives[]{
    {"restart_one_scope_from_destructors",
     [](crowd& c) {
         c.spawn([&] { return on_destruction([&] { c.all.restart(coframe::never); }); });
         c.time(1, [&] { c.all.cancel(); });
     }},
    {"restart_own_scopes_from_destructors",
     [](crowd& c) {
         c.scopes = make_scopes(c.all, c.n);
         for (const scope& each : c.scopes) each.spawn(on_destruction([&] { each.restart(coframe::never); }));
         c.time(c.n, [&] { c.all.cancel(); });
     }},
    {"restart_many_scopes_from_one_inside",
     [](crowd& c) {
         c.spawn_apart(crowd::asleep);
         c.all.spawn(on_destruction([&] {
             for (const scope& each : c.scopes) each.restart(coframe::never);
         }));
         c.time(c.n, [&] { c.all.cancel(); });
     }},
    {"cancel_around_empty_scopes",
     [](crowd& c) {
         c.scopes = make_scopes(c.all, c.n);
         c.time_each(0, [&] { c.all.spawn(coframe::never), c.all.cancel(); });
     }},
    {"close_scopes_beside_busy",
     [](crowd& c) {
         c.spawn_apart([&] { return c.busy(); });
         c.scripts.tick();
         c.time(0, [&] { c.scopes.clear(); });
     }},
    {"fail_untold",
     [](crowd& c) {
         c.time(0, [&] {
             c.spawn([] { return [] { throw 0; }; });
             c.scripts.on_error([](const coframe::script_failure&) {});
         });
     }},
    {"wait_for_emptied",
     [](crowd& c) {
         c.spawn([] { return doze(1); });
         c.times([&] { c.other.spawn(c.all.emptied()); });
         c.time_tick(0);
     }},
    {"wait_for_each_emptied",
     [](crowd& c) {
         c.spawn_apart([] { return doze(1); });
         for (const scope& each : c.scopes) c.other.spawn(each.emptied());
         c.time_tick(0);
     }},
    {"wake_backwards",
     [](crowd& c) {
         std::vector<coframe::event<>> bells(static_cast<std::size_t>(c.n) + 1);
         for (auto each = bells.begin(); each + 1 != bells.end(); ++each) {
             c.all.spawn(then(coframe::as_task(each[1]), [each] { each->notify(); }));
             c.all.spawn(c.busy());
         }
         bells.back().notify();
         c.time_tick(c.n);
     }},
    {"tick_nested_races",
     [](crowd& c) {
         c.all.spawn(nest(c.n, c.total));
         c.time(1, [&] { c.scripts.tick(), c.scripts.tick(); });
     }},
    {"tick_wide_all_of_races",
     [](crowd& c) {
         std::vector<task<std::variant<std::monostate, std::monostate>>> tasks;
         c.times([&] { tasks.push_back(coframe::race(c.busy(), doze(2 + c.total++ % 3))); });
         c.all.spawn(coframe::all(std::move(tasks)));
         c.time(0, [&] { c.scripts.update(100ms); });
     }},
    {"add_observers",
     [](crowd& c) {
         std::deque<coframe::observer> watchers;
         c.time_each(0, [&] { c.scripts.observe(&watchers.emplace_back()); });
     }},
    {"observe_busy",
     [](crowd& c) {
         c.spawn([&] { return c.busy(); });
         c.scripts.tick();
         coframe::observer watcher;
         c.time_each(c.n, [&] { c.scripts.observe(&watcher), watcher.detach(); });
     }},
};

constexpr crowd_case times[]{
    {"pause_busy_between_ticks",
     [](crowd& c) {
         c.spawn([&] { return c.busy(); });
         c.scripts.tick();
         c.time_each(c.n, [&] { return c.all.pause(); });
     }},
    {"pause_ready_between_flushes",
     [](crowd& c) {
         c.spawn_paused([&] { return coframe::as_task(c.bell); });
         c.bell.notify();
         c.time_each(c.n, [&] { c.holds.back() = c.all.pause(), c.scripts.flush(); });
     }},
    {"pause_each_scope",
     [](crowd& c) {
         c.spawn_apart([&] { return c.busy(); });
         c.scripts.tick();
         c.scripts.spawn(then(doze(1), [&] {
             for (const scope& each : c.scopes) c.holds.push_back(each.pause());
         }));
         c.time(c.n, [&] { c.scripts.tick(), c.scripts.tick(), c.holds.clear(), c.scripts.tick(); });
     }},
    {"tick_paused",
     [](crowd& c) {
         c.spawn_paused([&] { return c.busy(); });
         c.time_each(c.n, [&] { c.scripts.tick(); });
     }},
    {"tick_at_speed_zero",
     [](crowd& c) {
         c.spawn([] { return doze(2); });
         c.all.set_speed(0);
         c.time_each(c.n, [&] { c.scripts.tick(); });
     }},
    {"flush_beside_busy",
     [](crowd& c) {
         c.spawn([&] { return c.busy(); });
         c.scripts.tick();
         c.time_each(c.n, [&] { c.other.spawn(c.bell), c.bell.notify(), c.scripts.flush(); });
     }},
    {"scale_sleepers",
     [](crowd& c) {
         c.spawn(crowd::asleep);
         c.time(c.n, [&] {
             c.times([&](std::int64_t i) { c.holds.push_back(c.all.scale(i % 2 == 0 ? 0.5 : 2)); });
             for (hold& each : c.holds) each.release();
         });
     }},
    {"advance_beside_sleepers",
     [](crowd& c) {
         c.spawn([&] { return doze(1'000'000 + c.total++); });
         c.time_each(c.n, [&] { c.scripts.advance(7ms); });
     }},
    {"advance_beside_idle_scopes",
     [](crowd& c) {
         c.spawn_apart(crowd::asleep);
         for (const scope& each : c.scopes) each.set_speed(0.5);
         c.time_each(c.n, [&] { c.scripts.advance(7ms); });
     }},
    {"advance_by_less_than_a_frame",
     [](crowd& c) {
         c.spawn([] { return doze(1); });
         c.time_each(c.n, [&] { c.scripts.advance(1ns); });
     }},
    {"advance_far",
     [](crowd& c) {
         c.spawn([&] { return doze(100'000'000'000 + c.total++); });
         c.time_each(c.n, [&] { c.scripts.advance(c.n * 1s); });
     }},
};

constexpr crowd_case signals[]{
    {"race_one_completion",
     [](crowd& c) {
         coframe::completion<> loaded;
         const coframe::completion_setter<> done = loaded.setter();
         c.time_each(0, [&] {
             auto command = coframe::as_command<bool>([&] { return coframe::race(loaded, frames(1)); });
             while (!command()) ++c.total;
         });
     }},
    {"tick_beside_completions",
     [](crowd& c) {
         std::vector<coframe::completion<>> loads(static_cast<std::size_t>(c.n));
         std::vector<coframe::completion_setter<>> setters;
         for (coframe::completion<>& each : loads) setters.push_back(each.setter()), c.all.spawn(each);
         c.time_each(0, [&] { setters.back().set(), setters.pop_back(), c.scripts.tick(); });
     }},
    {"snapshot_at_a_gate",
     [](crowd& c) {
         c.times([&] { c.holds.push_back(c.door.block("reason")); });
         c.spawn([&] { return coframe::as_task(c.door.opened()); });
         c.time(c.n, [&] { benchmark::DoNotOptimize(to_string(c.scripts.snapshot())); });
     }},
    {"send_past_paused",
     [](crowd& c) {
         c.spawn_paused([&] { return receive_for_ever(c.values, c.total); });
         c.other.spawn(receive_for_ever(c.values, c.total));
         c.time_each(c.n + 1, [&] { c.values.send(1), c.scripts.flush(); });
     }},
    {"unpause_each_receiver",
     [](crowd& c) {
         c.spawn_apart([&] { return c.values.receive(); });
         for (const scope& each : c.scopes) c.holds.push_back(each.pause());
         c.times([&] { c.values.send(1); });
         c.time_each(0, [&] { c.holds.pop_back(), c.scripts.flush(); });
     }},
    {"acquire_past_paused",
     [](crowd& c) {
         hold shut = c.door.block();
         c.spawn_paused([&] { return c.door.acquire(); });
         shut.release();
         c.time_each(
             c.n, [&] { c.other.spawn([&]() -> task<> { const hold turn = co_await c.door.acquire(); }); });
     }},
    {"open_beside_woken",
     [](crowd& c) {
         hold shut = c.door.block();
         c.spawn_paused([&] { return c.door.opened(); });
         shut.release();
         c.time_each(c.n, [&] { return c.door.block(); });
     }},
    {"notify_woken",
     [](crowd& c) {
         c.spawn([&] { return coframe::as_task(c.bell); });
         c.time_each(c.n, [&] { c.bell.notify(); });
     }},
    {"notify_past_paused",
     [](crowd& c) {
         coframe::event<> key{coframe::while_paused::ignore};
         c.spawn_paused([&] { return coframe::as_task(key); });
         c.time_each(c.n, [&] { key.notify(); });
     }},
    {"share_a_wide_semaphore",
     [](crowd& c) {
         coframe::semaphore seats{static_cast<int>(c.n / 2)};
         const auto sit = [&]() -> task<> {
             const hold seat = co_await seats.acquire();
             c.total += static_cast<std::int64_t>(seats.available());
             co_await coframe::next_frame;
         };
         c.time(0, [&] { c.spawn(std::cref(sit)), c.scripts.update(50ms); });
     }},
    {"wake_past_paused",
     [](crowd& c) {
         c.spawn_paused([&] { return c.queue.wait("paused"); });
         c.times([&] { c.other.spawn(c.queue.wait("awake")); });
         c.time_each(c.n, [&] { c.queue.wake_one(), c.scripts.flush(); });
     }},
    {"wake_only_paused",
     [](crowd& c) {
         c.spawn_paused([&] { return c.queue.wait("paused"); });
         c.time_each(c.n, [&] { c.total += static_cast<std::int64_t>(c.queue.size()), c.queue.wake_one(); });
     }},
    {"change_a_watched_state",
     [](crowd& c) {
         coframe::state_machine<std::int64_t> machine{-1};
         c.spawn([&] { return machine.changed(); });
         c.time_each(c.n, [&](std::int64_t i) { machine.go(i); });
     }},
    {"keep_values_for_a_crowd",
     [](crowd& c) {
         coframe::event<int> hit;
         c.spawn([&] { return coframe::as_task(hit); });
         c.other.spawn(coframe::repeated([&] { return coframe::as_task(hit); }));
         c.time(1, [&] { c.times([&] { hit.notify(1); }), c.scripts.tick(); });
     }},
    {"keep_values_beside_paused",
     [](crowd& c) {
         coframe::event<int> hit;
         c.spawn_paused([&] { return coframe::as_task(hit); });
         c.other.spawn(coframe::repeated([&] { return coframe::as_task(hit); }));
         c.time_each(c.n + 1, [&] { hit.notify(1), hit.notify(2), c.scripts.tick(); });
     }},
    {"change_a_paused_machine",
     [](crowd& c) {
         coframe::state_machine<std::int64_t> machine{-1};
         c.spawn_paused([&] {
             return machine.run([](std::int64_t) -> task<std::int64_t> {
                 co_await coframe::never;
                 co_return 0;
             });
         });
         c.time_each(c.n, [&](std::int64_t i) { machine.go(i), c.scripts.tick(); });
     }},
};

/// Calls `serve` in each of n pauses of the scope whose n waiters, in two scopes inside it, take turns in
/// line.
template <class Wait, class Serve>
void serve_in_pauses(crowd& c, Wait wait, Serve serve) {
    c.scopes = make_scopes(c.all, 2);
    c.times([&](std::int64_t i) { c.scopes[static_cast<std::size_t>(i % 2)].spawn(wait()); });
    c.time_each(0, [&] {
        hold paused = c.all.pause();
        serve();
        c.scripts.tick();
        paused.release();
        c.scripts.tick();
    });
}

constexpr crowd_case pauses[]{
    {"wake_in_each_pause",
     [](crowd& c) { serve_in_pauses(c, [&] { return c.queue.wait(); }, [&] { c.queue.wake_one(); }); }},
    {"send_in_each_pause",
     [](crowd& c) { serve_in_pauses(c, [&] { return c.values.receive(); }, [&] { c.values.send(1); }); }},
    {"free_a_slot_in_each_pause",
     [](crowd& c) {
         coframe::semaphore seat{1};
         hold taken = seat.try_acquire();
         const auto sit = [&]() -> task<> { taken = co_await seat.acquire(); };
         serve_in_pauses(c, [&] { return sit(); }, [&] { taken.release(); });
     }},
    {"budget_in_each_pause",
     [](crowd& c) {
         coframe::time_budget budget{0ms};
         serve_in_pauses(c, [&] { return coframe::as_task(budget); }, [] {});
     }},
};

constexpr crowd_case budgets[]{
    {"wait_behind_a_budget",
     [](crowd& c) {
         coframe::time_budget budget{1ms, [&] { return std::chrono::milliseconds{++c.total}; }};
         c.spawn([&] { return coframe::as_task(budget); });
         c.time_each(0, [&] { c.scripts.tick(); });
     }},
    {"budget_past_paused",
     [](crowd& c) {
         coframe::time_budget budget{0ms};
         c.other.spawn(budget);
         c.spawn_apart([&] { return coframe::as_task(budget); });
         c.holds.push_back(c.all.pause());
         c.times([&] { c.other.spawn(budget); });
         c.time_each(c.n, [&] { c.scripts.tick(); });
     }},
    {"skip_budget_beside_a_waiter",
     [](crowd& c) {
         coframe::time_budget budget{0ms};
         c.other.spawn(coframe::in_sequence(budget, budget));
         c.spawn([&] { return coframe::as_task(budget); });
         c.time(1, [&] { c.all.skip(24h); });
     }},
    {"skip_beside_budget_waiters",
     [](crowd& c) {
         coframe::time_budget budget{0ms};
         c.other.spawn(budget);
         c.spawn_apart([&] { return coframe::as_task(budget); });
         c.time_each(c.n, [&] { c.other.spawn(coframe::in_sequence(budget, budget)), c.other.skip(); });
     }},
};

task<> call_down(const scope& home, std::int64_t levels, const std::function<void()>& at_the_bottom) {
    co_await coframe::next_frame; // so that the spawns do not nest
    if (levels > 1)
        co_await home.run(call_down(home, levels - 1, at_the_bottom));
    else
        at_the_bottom();
}

/// One script whose n branches are made from the count so far.
template <class Make>
void spawn_wide(crowd& c, Make make) {
    std::vector<task<>> tasks;
    c.times([&](std::int64_t i) { tasks.push_back(make(i)); });
    c.all.spawn(coframe::all(std::move(tasks)));
}

constexpr crowd_case branches[]{
    {"meet_deadlines_in_one_tick",
     [](crowd& c) {
         spawn_wide(c, [&](std::int64_t i) { return coframe::in_sequence(frames(c.n - i), frames(1 + i)); });
         c.time(0, [&] { c.scripts.advance(c.n * 1s); });
     }},
    {"meet_deadlines_that_nearly_tie",
     [](crowd& c) {
         spawn_wide(c,
                    [&](std::int64_t i) { return coframe::in_sequence(1ms + (c.n - i) * 1ns, 100ns, 1ms); });
         c.time_tick(0);
     }},
    {"end_wide_animations_in_one_tick",
     [](crowd& c) {
         spawn_wide(c, [&](std::int64_t i) { return coframe::animate(frames(c.n - i), [](float) {}); });
         c.time(0, [&] { c.scripts.advance(c.n * 1s); });
     }},
    {"loop_beside_later_deadlines",
     [](crowd& c) {
         spawn_wide(c, [&](std::int64_t i) {
             return i == 0 ? coframe::repeated(static_cast<int>(c.n), [] { return frames(1); })
                           : doze(2 * c.n);
         });
         c.time(0, [&] { c.scripts.advance(c.n * 1s); });
     }},
    {"cancel_callers_from_the_last_callee",
     [](crowd& c) {
         const std::function<void()> cancel = [&] { c.all.cancel(); };
         c.all.spawn(call_down(c.all, c.n, cancel));
         c.time_each(0, [&] { c.scripts.tick(); });
     }},
    {"cancel_a_wide_caller_again_and_again",
     [](crowd& c) {
         spawn_wide(c, [&](std::int64_t i) {
             return c.other.run(i + 1 < c.n ? crowd::asleep()
                                            : then(doze(1), [&] { c.times([&] { c.all.cancel(); }); }));
         });
         c.time_tick(0);
     }},
    {"skip_scenes_that_block",
     [](crowd& c) {
         c.spawn([&] { return coframe::skippable(coframe::never, c.bell); });
         c.time(2 * c.n, [&] { c.bell.notify(), c.scripts.tick(), c.bell.notify(), c.scripts.tick(); });
     }},
};

void add(const crowd_case& each) {
    const auto run = [play = each.play](State& state) {
        for ([[maybe_unused]] auto iteration : state) {
            state.PauseTiming();
            play(*std::make_unique<crowd>(state));
            if (state.error_occurred()) break;
            state.ResumeTiming();
        }
    };
    benchmark::RegisterBenchmark((std::string{"growth/"} + each.name).c_str(), run)
        ->Arg(2000)
        ->Arg(20'000)
        ->Iterations(3)
        ->Unit(benchmark::kMicrosecond);
}

[[maybe_unused]] const bool registered = [] {
    for (const auto kind : std::initializer_list<std::span<const crowd_case>>{skips, lives, times, signals,
                                                                              pauses, budgets, branches})
        for (const crowd_case& each : kind) add(each);
    return true;
}();

} // namespace
