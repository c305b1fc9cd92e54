#include "scene.hpp"

#include <coframe/coframe.hpp>
#include <coframe/fiber.hpp>

using namespace std::chrono_literals;

namespace compare::with_fibers {
namespace {

using coframe::fiber;
using coframe::this_fiber::wait;

void say(world& w, const char* text) {
    w.note(text);
    wait(500ms);
}

void strike(world& w, fighter& attacker, fighter& target, int damage) {
    w.note(attacker.name, " strikes");
    attacker.swinging = true;
    wait(coframe::frames(20));
    attacker.swinging = false;
    target.hurt(damage);
    w.note(target.name, " takes ", damage);
    wait(500ms);
    target.damage_number = 0;
    wait(coframe::tween(target.shown_hp, target.hp, 500ms));
    w.note(target.name, " shows HP ", target.shown_hp);
}

order choose(world& w) {
    w.note("Attack or spell?");
    while (!w.pressed(key::confirm)) {
        if (w.pressed(key::down)) w.move_cursor();
        wait(coframe::next_frame);
    }
    return w.cursor;
}

void chant(world& w) {
    w.glowing = true;
    const coframe::finally clean_up{[&] { w.stop_glowing(); }};
    wait(coframe::tween(w.charge, 120, 1s));
}

void lunge(world& w) {
    w.note("Slime lunges");
    wait(coframe::frames(w.lunge_frames()));
}

void cast(world& w) {
    w.note("Hero chants");
    const auto first = wait(coframe::race(fiber([&] { chant(w); }), fiber([&] { lunge(w); })));
    if (first.index() == 0)
        strike(w, w.hero, w.slime, 18);
    else
        strike(w, w.slime, w.hero, 6);
}

void turn(world& w) {
    const order choice = choose(w);
    if (choice == order::attack)
        strike(w, w.hero, w.slime, 12);
    else
        cast(w);
}

} // namespace

void step(world& w) {
    const auto locked = w.input.block("step");
    w.note("Hero", " leaves tile ", w.hero_x / tile);
    wait(coframe::tween(w.hero_x, w.hero_x + tile, 200ms));
}

void battle(world& w) {
    const auto locked = w.input.block("battle");
    say(w, "A slime appears!");
    while (w.both_stand()) turn(w);
    say(w, w.hero.hp > 0 ? "Victory!" : "Defeat.");
}

} // namespace compare::with_fibers
