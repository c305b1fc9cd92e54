#include "scene.hpp"

#include <coframe/coframe.hpp>

using namespace std::chrono_literals;

namespace compare::with_coroutines {
namespace {

using coframe::task;

task<> say(world& w, const char* text) {
    w.note(text);
    co_await 500ms;
}

task<> strike(world& w, fighter& attacker, fighter& target, int damage) {
    w.note(attacker.name, " strikes");
    attacker.swinging = true;
    co_await coframe::frames(20);
    attacker.swinging = false;
    target.hurt(damage);
    w.note(target.name, " takes ", damage);
    co_await 500ms;
    target.damage_number = 0;
    co_await coframe::tween(target.shown_hp, target.hp, 500ms);
    w.note(target.name, " shows HP ", target.shown_hp);
}

task<order> choose(world& w) {
    w.note("Attack or spell?");
    while (!w.pressed(key::confirm)) {
        if (w.pressed(key::down)) w.move_cursor();
        co_await coframe::next_frame;
    }
    co_return w.cursor;
}

task<> chant(world& w) {
    w.glowing = true;
    const coframe::finally clean_up{[&] { w.stop_glowing(); }};
    co_await coframe::tween(w.charge, 120, 1s);
}

task<> lunge(world& w) {
    w.note("Slime lunges");
    co_await coframe::frames(w.lunge_frames());
}

task<> cast(world& w) {
    w.note("Hero chants");
    const auto first = co_await coframe::race(chant(w), lunge(w));
    if (first.index() == 0)
        co_await strike(w, w.hero, w.slime, 18);
    else
        co_await strike(w, w.slime, w.hero, 6);
}

task<> turn(world& w) {
    const order choice = co_await choose(w);
    if (choice == order::attack)
        co_await strike(w, w.hero, w.slime, 12);
    else
        co_await cast(w);
}

} // namespace

task<> step(world& w) {
    const auto locked = w.input.block("step");
    w.note("Hero", " leaves tile ", w.hero_x / tile);
    co_await coframe::tween(w.hero_x, w.hero_x + tile, 200ms);
}

task<> battle(world& w) {
    const auto locked = w.input.block("battle");
    co_await say(w, "A slime appears!");
    while (w.both_stand()) co_await turn(w);
    co_await say(w, w.hero.hp > 0 ? "Victory!" : "Defeat.");
}

} // namespace compare::with_coroutines
