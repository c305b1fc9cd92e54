#include "game_scripts.hpp"

namespace whole_games {
namespace {

using coframe::frames;
using coframe::hold;
using coframe::journal;
using coframe::task;

task<> tamper_later(generated_game& g) {
    co_await frames(3);
    ++g.w.hash;
}

task<> listen_past_a_checkpoint(generated_game& g) {
    const int number = journal::restore(0);
    const auto heard = g.bell.subscribe();
    journal::checkpoint(number + 1);
    co_await heard;
}

task<> finish_later(coframe::completion<int>& job) {
    const auto finish = job.setter();
    co_await frames(3);
    finish.set(1);
}

task<> await_a_completion() {
    coframe::completion<int> job;
    co_await coframe::all(finish_later(job), job);
}

task<int> step_up(spot s, int now) {
    co_await frames(2);
    s.m += static_cast<memory>(now);
    journal::once("state", [&] { s.mark(); });
    co_return now + 1;
}

task<> run_own_machine(spot s) {
    coframe::state_machine<int> own{0};
    const auto state = [s](int now) { return step_up(s, now); };
    co_await own.run(state);
}

task<> tween_a_local(spot s) {
    float local = 0;
    co_await coframe::tween(local, 5.0F, frames(2));
    co_await frames(3);
    s.m += static_cast<memory>(local);
    journal::once("use", [&] { s.mark(); });
}

task<> count_laps_in_a_local(spot s) {
    int count = 0;
    const auto round = [&] {
        return coframe::tween(s.g.w.places[0], static_cast<float>(++count), frames(2));
    };
    co_await coframe::repeated(round);
}

/// A save knows a channel that is not kept only once a saved script has received from it.
task<> use_unkept_channel(spot s) {
    coframe::channel<int> post;
    journal::once("post", [&] {
        post.send(1);
        post.send(s.g.w.frame);
    });
    for (int letters = 0; letters < 2; ++letters) {
        const std::optional<int> letter = co_await post.receive();
        s.m += static_cast<memory>(letter.value_or(0));
        co_await frames(2);
    }
    journal::once("read", [&] { s.mark(); });
}

task<> await_unknown_type(spot s) {
    struct parcel {
        std::vector<int> contents;
    };
    coframe::event<parcel> delivered;
    const auto deliver = [&]() -> task<> {
        co_await frames(1);
        journal::once("deliver", [&] { delivered.notify({{1, 2}}); });
    };
    const auto both = co_await coframe::all(delivered, deliver());
    co_await frames(2);
    s.m += std::get<0>(both).contents.size();
    journal::once("open", [&] { s.mark(); });
}

/// The slips that wait for something.
task<> careless_wait(const spot& s) {
    generated_game& g = s.g;
    switch (g.plan.options.broken) {
    case slip::adding_animate: return coframe::animate(frames(4), [&g](float t) { g.w.places[0] += t; });
    case slip::long_subscription: return journal::step("listen", listen_past_a_checkpoint(g));
    case slip::bare_completion: return await_a_completion();
    case slip::completion_in_step: return journal::step("job", await_a_completion());
    case slip::own_machine: return run_own_machine(s);
    case slip::tweened_local: return tween_a_local(s);
    case slip::local_of_laps: return count_laps_in_a_local(s);
    case slip::unkept_channel: return use_unkept_channel(s);
    case slip::unknown_type: return await_unknown_type(s);
    default: return coframe::as_task(frames(4));
    }
}

} // namespace

task<> run_slip(spot s) {
    generated_game& g = s.g;
    hold held;
    switch (g.plan.options.broken) {
    case slip::effect_outside: s.mark(); break;
    case slip::decision_outside: journal::once(g.w.flags[0] ? "heads" : "tails", [&] { s.mark(); }); break;
    case slip::plain_script: journal::once("plain", [&] { s.held_scope().spawn(tamper_later(g)); }); break;
    case slip::spawn_outside: g.saves.spawn("town", "script", 5, s.m); break;
    case slip::pause_outside: g.saves.set_paused("town", true); break;
    case slip::hold_taken_in_step: journal::once("take", [&] { held = s.held_scope().pause(); }); break;
    case slip::hold_on_closed_scope: held = g.saves.scope("camp").pause(); break;
    case slip::gate_taken_in_step: journal::once("take", [&] { held = g.door.block(); }); break;
    case slip::gate_ended_in_step:
        held = g.door.block();
        journal::once("let go", [&] { held.release(); });
        break;
    case slip::skip_outside: s.held_scope().skip(frames(s.n.number / 3 % 4)); break;
    case slip::cancel_outside: s.held_scope().cancel(); break;
    case slip::notify_outside: s.signal().notify(s.n.id); break;
    case slip::send_outside: g.post.is_closed() ? void() : g.post.send(s.n.id); break;
    case slip::speed_outside: s.held_scope().set_speed(0.5); break;
    case slip::seat_outside: held = g.seats.try_acquire(); break;
    case slip::go_outside: s.mood().go(s.n.id % 3); break;
    case slip::wake_outside: g.line.wake_one(); break;
    case slip::hold_ended_in_step:
        held = co_await g.door.acquire();
        journal::once("let go", [&] { held.release(); });
        break;
    default: break;
    }
    co_await careless_wait(s);
}

} // namespace whole_games
